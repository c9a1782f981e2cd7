"""Each incident goes in through the API, and must come out named on the page and in an alert."""

from datetime import timedelta

import pytest

from tests.insights.helpers import GOOD, MESSAGE, WEDNESDAY, at, go_live, listen, send, tick
from tests.jobs_helper import work_off


@pytest.fixture(autouse=True)
def _on_wednesday(db):
    listen()
    with at(WEDNESDAY):
        yield


def run(api, workflow, ollama, output, times):
    ollama.default = output
    for _ in range(times):
        assert api.post(f"workflows/{workflow.slug}/jobs", {"input": MESSAGE}).status_code == 202
    work_off()


def test_confidence_on_a_scale_of_100(api, make_workflow, ollama, drift_page):
    triage, alerts = make_workflow("triage"), []
    for number in range(300):
        send(api, triage, {"category": "billing", "confidence": 70 + number % 30}, {"body": "I was charged twice."})
        alerts += tick() if number % 100 == 0 else []
    [alert] = alerts + tick()
    assert "Range drift in “confidence”" in alert
    assert "from 0–1 to 0–100" in alert
    assert "Range drift in “confidence”: 300 jobs. The scale seems to have changed from 0–1 to 0–100." in drift_page()
    assert "70 71 72 73 74" in drift_page()
    assert api.get("drift").json()["rows"][0]["range_drift"] == 300


def test_free_text_categories_after_a_change_of_prompt(api, sorting, drift_page):
    for number in range(20):
        send(api, sorting, GOOD | {"confidence": 0.8 + number / 100})
    go_live(sorting, prompt="Describe the topic.")
    for number in range(41):
        send(api, sorting, GOOD | {"category": f"question about topic {number}"})
    said = (
        "Enum drift in “category”: 41 jobs. There are 41 different values: the model seems to write free text now. "
        "It began with version 2, which changed the instructions."
    )
    [alert] = tick()
    assert said in alert
    assert "topic" not in alert, "raw values stay out of messages"
    assert said in drift_page()
    assert '"question about topic 0"' in drift_page()


def test_a_new_key_shows_its_cost_and_alerts_no_one(api, sorting, ollama, drift_page):
    run(api, sorting, ollama, GOOD, 5)
    run(api, sorting, ollama, GOOD | {"reasoning": "The message speaks of a double charge on a card."}, 5)
    attempts = [job.attempt for job in sorting.jobs.order_by("created_at", "id")]
    usual, now = sorted({attempt.prompt_tokens + attempt.output_tokens for attempt in attempts})
    assert 0.1 < now / usual - 1 < 0.2
    said = (
        f"New key “reasoning”: 5 jobs. These jobs take {now} tokens each, {now / usual - 1:.0%} more than the {usual}"
    )
    assert said in drift_page()
    assert "None broke its contract" in drift_page()
    assert tick() == []


def test_a_new_key_from_the_callers_model_shows_its_length(api, sorting, drift_page):
    send(api, sorting, GOOD | {"why": "A double charge."})
    assert "New key “why”: 1 job. It makes the answer about 64% longer, or more." in drift_page()


def test_every_lead_scores_85(api, make_workflow, drift_page):
    lead, facts = make_workflow("lead"), {"has_budget": True, "is_decision_maker": True, "timeline_weeks": 4}
    for number in range(30):
        send(api, lead, facts | {"company_size": None}, {"text": f"Could you send me brochure {number}?"})
    said = "“score” has collapsed to one value: 85 in 30 of 30 jobs."
    [alert] = tick()
    assert said in alert
    assert said in drift_page()
    assert tick() == []


def test_a_renamed_key(api, sorting, drift_page):
    send(api, sorting, {"label": "billing", "confidence": 0.9})
    said = "Missing key in “category”: 1 job. It seems to have been renamed to “label”."
    assert said in tick()[0]
    assert said in drift_page()


def test_a_new_digest(api, sorting, ollama, drift_page, monkeypatch):
    monkeypatch.setattr("reviewqueue.llm.client._digest", lambda *_: ollama.digest[:12])
    run(api, sorting, ollama, GOOD, 8)
    ollama.digest = "b" * 64
    run(api, sorting, ollama, GOOD | {"confidence": "0.9"}, 4)
    assert (
        "Type change in “confidence”: 4 jobs. Numbers seem to come as text now. "
        "It began when the model changed, from digest aaaaaaaaaaaa to bbbbbbbbbbbb."
    ) in drift_page()


def test_a_version_is_not_blamed_for_what_began_long_after_it(api, sorting, drift_page):
    send(api, sorting, GOOD)
    go_live(sorting, prompt="Be brief.")
    for output in [GOOD] * 15 + [GOOD | {"category": "Billing"}] * 5:
        send(api, sorting, output)
    assert "5 jobs. The values are allowed ones in other letter case. It began on Wednesday." in drift_page()


def test_a_quiet_week_says_so_and_a_silent_one_is_noticed(api, sorting, drift_page):
    for number in range(20):
        send(api, sorting, GOOD | {"confidence": 0.8 + number / 100})
    assert "20 jobs, and 100% needed no person. None broke its contract. Nothing has changed" in drift_page()
    with at(WEDNESDAY + timedelta(days=9)):
        assert "No job came in, after 20 the week before." in drift_page()
        assert "20 jobs, and 100%" in drift_page(week="2026-03-29")
