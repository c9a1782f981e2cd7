import pytest
import schemathesis
from hypothesis import HealthCheck, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from guards.kinds import NAMES
from reviewqueue.accounts.tokens import create_token
from reviewqueue.delivery import addresses
from reviewqueue.workflows.versions import create_starters


@pytest.fixture
def api_schema(transactional_db, ollama, monkeypatch):
    from reviewqueue.wsgi import application

    # Made-up callback hosts must never be looked up. Nothing is sent either: no worker runs here.
    monkeypatch.setattr(addresses, "resolve", lambda target, allowed: [])
    create_starters()
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    schema.config.update(headers={"Authorization": f"Bearer {create_token('fuzz')}"})

    @schema.hook
    def map_path_parameters(context, parameters):
        if parameters and "slug" in parameters:
            parameters["slug"] = NAMES[len(str(parameters["slug"])) % len(NAMES)]
        return parameters

    return schema


schema = schemathesis.pytest.from_fixture("api_schema")


@schema.parametrize()
@settings(max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
def test_the_api_answers_as_documented(case):
    if case.query and "wait" in case.query:
        case.query["wait"] = 0.001
    case.call_and_validate(checks=[not_a_server_error, status_code_conformance, response_schema_conformance])
