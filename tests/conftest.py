import json

import environ
import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from reviewqueue import celery, config
from reviewqueue.accounts.models import Grant, Role
from reviewqueue.accounts.tokens import create_token
from reviewqueue.local import postgres, redis
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.versions import create_workflow
from tests.receiver import Receiver
from tests.scripted_ollama import ScriptedOllama


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """A private PostgreSQL and Redis, started for the first test that needs a database."""
    with postgres.running(config.home()) as database_url, redis.running(config.home()) as redis_url:
        found = environ.Env.db_url_config(database_url)
        settings.DATABASES["default"]["OPTIONS"].update(found.pop("OPTIONS", {}))
        settings.DATABASES["default"].update(found)
        settings.REDIS_URL = redis_url
        celery.app.conf.broker_url = redis_url
        yield
        connection.close_pool()


@pytest.fixture(autouse=True)
def _keep_the_test_transaction(request, monkeypatch):
    """Slow steps hand their connection back to the pool, which would end the transaction that wraps a test."""
    if "db" in request.fixturenames and not {"transactional_db", "live_server"} & set(request.fixturenames):
        monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)


@pytest.fixture
def ollama(monkeypatch):
    server = ScriptedOllama()
    monkeypatch.setenv("OLLAMA_HOST", server.url)
    monkeypatch.setattr(pipeline, "ensure_in_background", lambda model: None)
    yield server
    server.fault = None
    server.stop()


@pytest.fixture
def receiver():
    server = Receiver()
    yield server
    server.stop()


@pytest.fixture
def make_workflow(db):
    def make(kind="invoice", settings=None, slug=None, **columns):
        workflow = create_workflow(slug or kind, kind, settings or {})
        for name, value in columns.items():
            setattr(workflow, name, value)
        workflow.save()
        return workflow

    return make


@pytest.fixture
def make_user(db):
    """With no workflow, an outsider."""

    def make(name, workflow=None, role=Role.REVIEWER, superuser=False):
        user = User.objects.create_user(name, password="correct horse battery", is_superuser=superuser)
        if workflow:
            Grant.objects.create(user=user, workflow=workflow, role=role)
        return user

    return make


class Api:
    def __init__(self, token):
        self.client = Client(headers={"Authorization": f"Bearer {token}"})

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def post(self, path, body, **headers):
        data = body if isinstance(body, str | bytes) else json.dumps(body)
        return self.client.post(f"/api/v1/{path}", data, "application/json", headers=headers)


@pytest.fixture
def api(db):
    return Api(create_token("tests"))


@pytest.fixture(autouse=True)
def _no_chance_audits(monkeypatch):
    """Only `audit_share: 1` samples a job in tests."""
    monkeypatch.setattr("reviewqueue.insights.audit.draw", lambda: 0.999)


def pytest_sessionstart():
    if settings.SETTINGS_MODULE != "tests.settings":
        pytest.exit(f"With {settings.SETTINGS_MODULE}, the tests would use a real installation's data.")
