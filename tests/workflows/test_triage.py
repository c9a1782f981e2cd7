import numpy as np
import pytest

from guards import Guard
from reviewqueue.llm.client import MemoryStore
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.classifier import fit
from reviewqueue.workflows.kinds import Decision, Memory
from reviewqueue.workflows.kinds.triage import RECIPE
from reviewqueue.workflows.vectors import PIECE, unit
from tests import files

CATEGORIES = {"categories": {"jobs": "tell_hr", "press": "tell_pr"}}
EXAMPLES = [
    {"text": "application for the vacancy", "category": "jobs"},
    {"text": "journalist requests an interview", "category": "Press"},
]
NOTHING = Memory()


def task(body, settings=None, memory=NOTHING):
    return pipeline.make_task(Guard("triage", settings), {"subject": "", "body": body}, memory, MemoryStore())


def reasons(outcome):
    return {found.guard for found in outcome.verdict.errors}


def test_the_usual_categories_come_with_examples(ollama):
    # The scripted embeddings only count words, and so are less sure than real ones.
    outcome = pipeline.run(task("Where can I download past invoices?", {"threshold": 0.5}))
    assert outcome.verdict.passed
    assert outcome.verdict.output["action"] == "route_to_billing"
    assert (outcome.origins["action"], ollama.chats) == ("rule", [])


def test_own_categories_work_from_one_example_each(ollama):
    settings = {**CATEGORIES, "examples": EXAMPLES}
    outcome = pipeline.run(task("my application for your vacancy", settings))
    assert (outcome.verdict.passed, outcome.verdict.output["action"]) == (True, "tell_hr")
    assert outcome.proposal.context["nearest"][0]["text"] == EXAMPLES[0]["text"]
    assert "low_confidence" in reasons(pipeline.run(task("quite something else", settings)))


@pytest.mark.parametrize("examples", [[], EXAMPLES[:1]])
def test_a_category_without_examples_holds_every_message(ollama, examples):
    outcome = pipeline.run(task("my application for your vacancy", {**CATEGORIES, "examples": examples}))
    assert any(found.guard == "no_examples" and "“press”" in found.message for found in outcome.verdict.errors)


def test_a_confident_caller_is_contradicted(ollama):
    outcome = pipeline.check(task("Where is my refund?"), {"category": "spam", "confidence": 1})
    assert reasons(outcome) == {"contradicted"}


@pytest.mark.parametrize("body", ["Where is my refund?", "Wo ist meine Rechnung?"])
def test_a_decision_settles_the_same_message(ollama, body):
    first = task(body)
    result = RECIPE.settle({"category": "support", "confidence": 0.2})
    [lesson] = RECIPE.learn(Decision(first.guard, first.input, None, result, {}, NOTHING))
    outcome = pipeline.run(task(body.upper(), memory=Memory({lesson.key: lesson.data})))
    assert outcome.verdict.passed
    assert outcome.verdict.output == {"category": "support", "confidence": 1, "action": "route_to_support"}


def test_a_long_message_is_read_whole_and_an_endless_one_is_held(ollama):
    settings = {**CATEGORIES, "examples": EXAMPLES}
    pipeline.run(task("word " * 1000 + "finale", settings))
    assert max(map(len, ollama.embedded)) <= PIECE
    assert ollama.embedded[-1].endswith("finale")
    assert "too_long" in reasons(pipeline.run(task("word " * 20_000, settings)))


def test_an_email_file_is_a_message():
    input, _ = pipeline.read_file(Guard("triage"), files.email("Where is my refund?", "Refund"))
    assert (input["subject"], input["body"].strip()) == ("Refund", "Where is my refund?")


def test_an_imported_row_needs_a_known_category():
    assert RECIPE.lesson_from_row(Guard("triage"), {"text": "Hi", "category": " Spam"}).data["category"] == "spam"
    with pytest.raises(ValueError, match="“junk” is not one of the categories"):
        RECIPE.lesson_from_row(Guard("triage"), {"text": "Hi", "category": "junk"})


def test_examples_that_contradict_each_other_lower_the_confidence():
    random = np.random.default_rng(0)
    sides = np.arange(400) % 2
    vectors = unit(np.eye(32)[sides] + random.normal(0, 0.05, (400, 32)))
    noisy = np.where(random.random(400) < 0.3, 1 - sides, sides)
    clean, unsure = (
        fit(vectors, y, np.ones(400), 2, typical=True).probabilities(vectors[0])[0] for y in (sides, noisy)
    )
    assert clean > 0.95
    assert 0.55 < unsure < 0.8
