import json

import pytest

from guards import Guard
from reviewqueue.llm.client import MemoryStore
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Decision, Memory
from reviewqueue.workflows.kinds.faq import RECIPE

KB = ["Refunds are available within 14 days.", "", "No, but there is a sauna upstairs.", "Parking is free."]
NOTHING = Memory()


def task(question, guard=None, memory=NOTHING, store=None):
    guard = guard or Guard("faq", {"kb": KB})
    return pipeline.make_task(guard, {"question": question}, memory, MemoryStore() if store is None else store)


def taught(question, answer, remember=True):
    asked = task(question)
    result = RECIPE.settle({"answer": answer})
    lessons = RECIPE.learn(Decision(asked.guard, asked.input, None, result, {}, NOTHING, remember))
    return Memory({lesson.key: lesson.data for lesson in lessons})


def test_the_line_is_quoted_without_the_chat_model(ollama):
    outcome = pipeline.run(task("Is parking free?"))
    assert outcome.verdict.passed
    assert outcome.verdict.output == {"answer": "Parking is free.", "kb_line": 4, "escalate": False}
    assert outcome.origins["answer"] == "template"
    assert ollama.chats == []


def test_a_no_that_was_written_for_another_question_is_left_out(ollama):
    outcome = pipeline.run(task("Is there a sauna?"))
    assert (outcome.verdict.passed, outcome.verdict.output["answer"]) == (True, "There is a sauna upstairs.")


def test_silence_is_an_escalation_that_shows_the_nearest_lines(ollama):
    outcome = pipeline.run(task("Is bike parking free?"))
    assert outcome.verdict.output == {"answer": "", "kb_line": None, "escalate": True}
    assert "“bike”" in outcome.verdict.errors[0].message
    assert outcome.proposal.context["lines"][0]["line"] == 4


@pytest.mark.parametrize(("question", "kb"), [("Is parking free?", []), ("Is parking free? " * 1000, KB)])
def test_no_knowledge_or_an_endless_question_is_held(ollama, question, kb):
    assert not pipeline.run(task(question, Guard("faq", {"kb": kb}))).verdict.passed


@pytest.mark.parametrize(
    ("first", "again", "answered"),
    [
        ("Do you ship to Canada?", "do you ship to canada", True),
        ("Do you ship to Canada?", "Hi, can you deliver to Canada?", True),
        ("¿Tienen una sala para niños?", "¿Tienen una sala para niños?", True),
        ("Is parking free?", "Is parking free?", True),
        ("Do you ship to Canada?", "Do you ship to Mexico?", False),
        ("Do you ship to Canada?", "Do you ship from Canada?", False),
        ("Can I bring a large dog?", "Can I bring a dog?", False),
        ("Do you sell wine?", "Can I bring wine?", False),
    ],
)
def test_a_reviewers_answer_serves_the_same_question_only(ollama, first, again, answered):
    asked = task(again, memory=taught(first, "Not this year."))
    outcome = pipeline.run(asked)
    assert outcome.verdict.passed == answered
    assert outcome.verdict.output["answer"] == ("Not this year." if answered else "")
    stored = json.loads(json.dumps(outcome.proposal.context))
    assert asked.guard.judge(asked.input, outcome.proposal.output, stored) == outcome.verdict


def test_nothing_is_learned_unless_the_reviewer_asks():
    assert taught("Do you ship?", "No.", remember=False).lessons == {}


def test_a_caller_may_not_cite_a_line_that_a_reviewer_has_overruled(ollama):
    asked = task("Is parking free?", memory=taught("Is parking free?", "Not this year."))
    outcome = pipeline.check(asked, {"answer": KB[3], "kb_line": 4, "escalate": False})
    assert [found.guard for found in outcome.verdict.errors] == ["two_lines"]


def test_a_line_is_embedded_once_and_found_among_its_likes(ollama):
    guard, store = Guard("faq", {"kb": [f"Part {n} costs ${n % 7 + 1}." for n in range(1000, 1300)]}), MemoryStore()
    assert pipeline.run(task("How much is part 1217?", guard, store=store)).verdict.output["kb_line"] == 218
    lesson = RECIPE.lesson_from_row(guard, {"line": "Gift wrapping is free."})
    ollama.embedded.clear()
    outcome = pipeline.run(task("Is gift wrapping free?", guard, Memory({lesson.key: lesson.data}), store))
    assert (outcome.verdict.passed, outcome.verdict.output["kb_line"]) == (True, 301)
    assert ollama.embedded == ["Gift wrapping is free.", "Is gift wrapping free?"]
