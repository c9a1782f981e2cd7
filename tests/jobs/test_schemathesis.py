import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from guards.kinds import NAMES
from reviewqueue.accounts.tokens import create_token
from reviewqueue.delivery import addresses
from reviewqueue.workflows.versions import create_starters

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_the_api_answers_as_documented(mode, transactional_db, ollama, monkeypatch):
    from reviewqueue.wsgi import application

    # Made-up callback hosts must never be looked up. Nothing is sent either: no worker runs here.
    monkeypatch.setattr(addresses, "resolve", lambda target, allowed: [])
    create_starters()
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    schema.config.update(headers={"Authorization": f"Bearer {create_token('fuzz')}"})

    @given(schema.as_strategy(generation_mode=mode), st.sampled_from(NAMES))
    @settings(max_examples=100, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    def call(case, slug):
        if "slug" in (case.path_parameters or ()):
            case.path_parameters["slug"] = slug
        if isinstance((case.query or {}).get("wait"), int | float):
            case.query["wait"] = 0.001
        case.call_and_validate(checks=CHECKS)

    call()
