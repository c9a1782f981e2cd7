"""Replies, leads and inspection notes, from an input to a verdict, against the scripted model."""

import json

import pytest

from guards import Guard
from reviewqueue.llm.client import MemoryStore, ModelUnavailable
from reviewqueue.workflows import asking, pipeline
from reviewqueue.workflows.kinds import Decision, Memory, get_recipe

HAPPY = {"text": "The risotto was perfect.", "rating": 5}
GOOD = "We're glad you enjoyed the risotto."
LEAD = {"text": "I'm the CTO. Lovely weather. We have a budget, 1,200 employees, and need it in 3 months."}
REPORT = {"issues": [{"id": 1, "check": "freshness", "actual": 95, "threshold": 60}, {"id": "B", "check": "odd"}]}
NOTE = "The loader may be stalled. Check its log."


def run(kind, input, settings=None, memory=None, rerun=0):
    task = pipeline.make_task(Guard(kind, settings), input, memory or Memory(), MemoryStore(), rerun=rerun)
    return pipeline.run(task)


def say(ollama, *lines):
    ollama.say(*map(json.dumps, lines))


def setbacks(outcome):
    return [finding.guard for finding in outcome.proposal.setbacks]


def learned(review, proposed, result, memory=None):
    guard, memory = Guard("review_reply"), memory or Memory()
    decision = Decision(guard, guard.read_input(review), {"reply": proposed}, {"reply": result}, {}, memory)
    return {lesson.key: lesson.data for lesson in get_recipe("review_reply").learn(decision)}


@pytest.mark.parametrize(
    "draft",
    [
        "Like the risotto.",
        "Like the risotto and would come back.",
        "Like the risotto was perfect.",
        "Like the risotto and the tiramisu.",
        "Like the tiramisu and the risotto.",
    ],
)
def test_a_reply_is_the_models_sentence_and_a_closing(ollama, draft):
    say(ollama, draft)
    outcome = run("review_reply", HAPPY)
    assert outcome.verdict.output["reply"] == f"{GOOD} We hope to see you again soon!"
    assert (outcome.origins, outcome.findings, len(ollama.chats)) == ({"reply": "model"}, [], 1)


def test_examples_and_answers_share_one_shorthand(ollama):
    say(ollama, "Like the pasta, sorry about the slow service.")
    outcome = run("review_reply", {"text": "Great pasta, but slow service.", "rating": 3})
    assert outcome.verdict.output["reply"].startswith("We're glad you enjoyed the pasta, and sorry about the slow")
    assert ollama.chats[0]["messages"][-2]["content"] == '"Like the friendly service, sorry about the blaring music."'


def test_shorthand_is_spelled_out_only_where_it_opens_the_sentence(ollama):
    say(ollama, "Like the Just Like Home pie.")
    outcome = run("review_reply", {"text": "The Just Like Home pie was perfect.", "rating": 5})
    assert outcome.verdict.output["reply"].startswith("We're glad you enjoyed the Just Like Home pie. ")


def test_a_retry_is_told_the_reasons_after_the_same_prefix(ollama):
    say(ollama, "Like the risotto with a voucher.", GOOD)
    outcome = run("review_reply", HAPPY)
    first, second = (chat["messages"] for chat in ollama.chats)
    assert first[:-1] == second[:-1]
    assert "“voucher” promises" in second[-1]["content"]
    assert (outcome.origins["reply"], outcome.proposal.fallback, setbacks(outcome)) == ("model", False, ["promise"])


@pytest.mark.parametrize(
    ("fault", "reasons"),
    [
        (None, ["type_change"] * 2),
        ("cut_off", ["cut_off"] * 2),
        ("down", ["model_unavailable"]),
        ("too_long", ["too_long"]),
    ],
)
def test_a_template_stands_in_and_says_why(ollama, fault, reasons):
    ollama.fault = fault
    outcome = run("review_reply", HAPPY)
    assert (outcome.origins["reply"], outcome.proposal.fallback, setbacks(outcome)) == ("template", True, reasons)
    assert outcome.verdict.passed


@pytest.mark.parametrize(
    ("text", "reasons"),
    [
        ("", []),
        ("👍", []),
        ("I slipped on the stairs and will call my lawyer.", ["sensitive"]),
        ("La comida es muy buena y el servicio excelente.", ["language"]),
        ("小笼包很好吃。", ["language"]),
        ("吃完就拉肚子。", ["sensitive", "language"]),
    ],
)
@pytest.mark.parametrize("rating", [1, 3, 5])
def test_some_reviews_never_reach_the_model(ollama, text, reasons, rating):
    outcome = run("review_reply", {"text": text, "rating": rating}, {"contact": "hello@example.com"})
    assert (ollama.chats, setbacks(outcome), outcome.origins["reply"]) == ([], reasons, "template")
    assert outcome.urgent == ("sensitive" in reasons)
    assert outcome.verdict.passed


@pytest.mark.parametrize("text", ["", "好"])
def test_every_template_and_closing_is_safe_to_post(text):
    wording = asking.wording("review_reply")["zh" if text else "en"]
    tables = [wording[name] for name in ("templates", "closings", "closings_with_contact")]
    lines = [line for table in tables for entry in table.values() if isinstance(entry, list) for line in entry]
    guard = Guard("review_reply", {"contact": "hello@example.com"})
    for line in lines:
        reply = {"reply": line.format(contact="hello@example.com")}
        assert guard.judge({"text": text, "rating": 3}, reply, {"origins": {"reply": "template"}}).findings == []


def test_another_draft_differs(ollama):
    say(ollama, GOOD, GOOD)
    first, second = (run("review_reply", HAPPY, rerun=rerun).verdict.output for rerun in (0, 1))
    assert first != second
    assert [chat["options"]["temperature"] for chat in ollama.chats] == [0, 0.7]


def test_the_owners_instructions_free_the_first_draft_from_its_shape(ollama):
    say(ollama, "Risotto is our pride! Love from Anna")
    outcome = run("review_reply", HAPPY, {"prompt": "Sign as Anna."})
    assert outcome.verdict.output["reply"] == "Risotto is our pride! Love from Anna"
    assert "Sign as Anna." in ollama.chats[0]["messages"][0]["content"]
    assert ollama.chats[0]["format"] == {"type": "string"}


def test_an_approved_reply_becomes_an_example_whose_details_may_not_leak(ollama):
    own = "Gnocchi fans make our day. Ciao!"
    memory = Memory(learned({"text": "Great gnocchi.", "rating": 5}, "Glad.", own))
    say(ollama, "Risotto and gnocchi make our day. Ciao!", GOOD)
    outcome = run("review_reply", HAPPY, memory=memory)
    assert json.dumps(own) in [message["content"] for message in ollama.chats[0]["messages"]]
    assert setbacks(outcome) == ["invented_detail"]


def test_examples_are_stable_and_never_teach_a_promise():
    memory = Memory(learned(HAPPY, GOOD, GOOD))
    assert [example["reply"] for example in memory.lessons.values()] == [GOOD]
    assert learned(HAPPY, GOOD, GOOD, memory) == {}
    assert learned(HAPPY, GOOD, f"{GOOD} Have a voucher.", memory) == {}
    assert learned(HAPPY, GOOD, f"{GOOD} Ciao!", memory).keys() == memory.lessons.keys()


def test_the_model_copies_a_leads_facts_and_code_does_the_sums(ollama):
    say(ollama, "budget yes, role CTO, when 3 months, staff 1,200")
    outcome = run("lead", LEAD)
    assert list(outcome.verdict.output.values()) == [True, True, 13, 1200, 85, "hot"]
    assert list(outcome.origins.values()) == ["model"] * 4 + ["rule"] * 2
    assert "weather" not in ollama.chats[0]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("budget yes, role none, when 3 months, staff 1,200", "missed_fact"),
        ("budget yes, role CTO, when 1 week, staff 1,200", "type_change"),
    ],
)
def test_a_wrong_lead_is_held_and_not_retried(ollama, line, reason):
    say(ollama, line)
    assert [finding.guard for finding in run("lead", LEAD).verdict.errors] == [reason]
    assert len(ollama.chats) == 1


@pytest.mark.parametrize("text", ["I'm the CEO. Buy our backlinks within 2 weeks!", "Do you have a brochure?"])
def test_what_a_rule_settles_costs_no_model_call(ollama, text):
    outcome = run("lead", {"text": text})
    assert (outcome.verdict.passed, outcome.verdict.output["tier"], ollama.chats) == (True, "cold", [])


def test_a_chinese_lead_is_held_with_the_rules_reading(ollama):
    outcome = run("lead", {"text": "我是总经理，预算已经批准。"})
    assert ([f.guard for f in outcome.verdict.errors], outcome.verdict.output["score"]) == (["language"], 60)


def test_a_lead_waits_for_the_model(ollama):
    ollama.fault = "down"
    with pytest.raises(ModelUnavailable):
        run("lead", LEAD)


def test_an_edited_fact_is_scored_afresh():
    facts = {"has_budget": True, "is_decision_maker": True, "timeline_weeks": 13, "company_size": 1200}
    verdict = Guard("lead").judge(LEAD, get_recipe("lead").settle(facts | {"score": 25, "tier": "cold"}))
    assert (verdict.passed, verdict.output["score"]) == (True, 85)


def test_one_bad_note_falls_back_alone(ollama):
    say(ollama, "It may be three hours late. Check its log.", "It may hang. Restart it.", NOTE)
    outcome = run("inspection", REPORT)
    assert [(note["id"], note["origin"]) for note in outcome.verdict.output["notes"]] == [
        (1, "template"),
        ("B", "model"),
    ]
    assert "“three hours” is not among" in ollama.chats[1]["messages"][-1]["content"]
    assert (outcome.verdict.passed, outcome.proposal.fallback) == (True, True)
    assert [(f.guard, f.field) for f in outcome.findings] == [
        ("invented_number", "notes.1"),
        ("risky_advice", "notes.1"),
    ]


def test_with_the_model_down_the_report_comes_from_templates_at_once(ollama):
    ollama.fault = "down"
    own = {"cause": "Unknown.", "action": "Ask the team."}
    outcome = run("inspection", REPORT, {"templates": {"odd": own}})
    assert (setbacks(outcome), set(outcome.origins.values())) == (["model_unavailable"], {"template"})
    assert outcome.verdict.passed
    assert outcome.verdict.output["notes"][1] == {"id": "B", **own, "origin": "template"}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_note_template_passes_the_guards(ollama, language):
    ollama.fault = "down"
    checks = [known["names"][0] for known in asking.wording("inspection")["checks"]] + ["other"]
    outcome = run("inspection", {"issues": [{"id": c, "check": c} for c in checks]}, {"language": language})
    assert outcome.verdict.findings == []
    assert len({note["cause"] for note in outcome.verdict.output["notes"]}) == len(checks)


def test_an_empty_report_needs_no_model(ollama):
    outcome = run("inspection", {"issues": []})
    assert (outcome.verdict.passed, outcome.proposal.fallback, ollama.chats) == (True, False, [])
