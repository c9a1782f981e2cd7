"""Find the line that answers a question, and quote it. The chat model is never asked: it cannot tell when none does."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

from guards import Guard, plain_json
from guards.checks.citation import opening_holds
from guards.checks.coverage import Line, repeats, wording
from guards.evidence.statements import opening
from guards.kinds import Case
from guards.kinds.faq import MAX_LINE, doubts
from reviewqueue.llm.client import TooLong
from reviewqueue.workflows.kinds import Decision, Json, Lesson, Proposal, Recipe, Task
from reviewqueue.workflows.knowledge import KNOWLEDGE
from reviewqueue.workflows.vectors import embed_whole

MAX_QUESTION = 10_000
NO_ANSWER = {"answer": "", "kb_line": None, "escalate": True}


def context_for(task: Task, output: Any = None) -> Json:
    question = task.input.question
    if len(question) > MAX_QUESTION:
        raise TooLong(f"The question is longer than {MAX_QUESTION:,} characters.")
    knowledge = KNOWLEDGE.of(task)
    if not knowledge.lines:
        return {"lines": [], "name": []}
    vector = embed_whole(task.models, [question])[0]
    return {"lines": knowledge.nearest(question, vector, also=_cited(output)), "name": knowledge.name}


def _cited(output: Any) -> Any:
    try:
        output = plain_json.parse(output) if isinstance(output, str) else output
    except plain_json.NotPlainJson:
        return None
    return output.get("kb_line") if isinstance(output, dict) else None


def propose(task: Task) -> Proposal:
    context, question = context_for(task), task.input.question
    case = Case(task.guard.settings, task.input, None, context)
    lines = [Line(near["line"], near["text"], near.get("question", "")) for near in context["lines"]]
    if taught := next((line for line in lines if repeats(question, line, context["name"])), None):
        return _answer(taught.text, taught, context)
    if line := next((line for line in lines if not any(doubts(case, line))), None):
        return _answer(_quotation(question, line.text, context["name"]), line, context)
    return Proposal(dict(NO_ANSWER), dict.fromkeys(NO_ANSWER, "rule"), context)


def _answer(text: str, line: Line, context: Json) -> Proposal:
    output = {"answer": text, "kb_line": line.number, "escalate": False}
    return Proposal(output, {"answer": "template", "kb_line": "rule", "escalate": "rule"}, context)


def _quotation(question: str, line: str, name: list[str]) -> str:
    """A line's "Yes," was written for some other question, and is left out where it would mislead on this one."""
    first = opening(line)
    if first is None or opening_holds(question, line, line, name):
        return line
    rest = line[first.end :]
    return rest[:1].upper() + rest[1:]


def settle(proposal: Json) -> Json:
    return {"kb_line": None, **proposal, "escalate": False}


def _lesson(line: str, question: str) -> Lesson:
    """A new answer to the same question takes the place of the old one."""
    key = hashlib.sha256(wording(question or line).encode()).hexdigest()[:32]
    if question:
        return Lesson(f"answer:{key}", {"line": line, "question": question}, f"{question[:200]} → {line}")
    return Lesson(f"line:{key}", {"line": line}, line)


def learn(decision: Decision) -> Iterator[Lesson]:
    answer, question = (decision.result.get("answer") or "").strip(), decision.input.question.strip()
    if decision.remember and answer and len(question) <= MAX_QUESTION:
        yield _lesson(answer, question)


def lesson_from_row(guard: Guard, row: Mapping[str, str]) -> Lesson:
    line, question = (" ".join(row.get(column, "").split()) for column in ("line", "question"))
    if not line:
        raise ValueError("the line is empty")
    if len(line) > MAX_LINE or len(question) > MAX_QUESTION:
        raise ValueError(f"the line is longer than {MAX_LINE:,} characters")
    return _lesson(line, question)


RECIPE = Recipe(
    title="FAQ answers",
    description="Answers questions by quoting your knowledge base, and asks a person when it is silent.",
    propose=propose,
    unaided=lambda task: Proposal(dict(NO_ANSWER), dict.fromkeys(NO_ANSWER, "rule")),
    context_for=context_for,
    headline=lambda input, output: input.question,
    lane="quick",
    settle=settle,
    learn=learn,
    remember_label="Add this answer to the knowledge base",
    lesson_columns=("line", "question"),
    lesson_from_row=lesson_from_row,
    watched=lambda settings: ("escalate",),
    starter_settings={
        "kb": [
            "Refunds are available within 14 days of purchase.",
            "The Starter plan costs $19 per month and the Pro plan costs $49 per month.",
            "Support is open Monday to Friday, 9am to 6pm, at help@example.com.",
            "The free trial lasts 30 days and needs no credit card.",
            "We accept payment by Visa, Mastercard and bank transfer.",
            "You can cancel your subscription at any time on the billing page.",
            "To reset your password, choose “Forgot password” on the sign-in page.",
            "Your data is stored in Frankfurt, Germany.",
        ]
    },
    samples=[
        {"question": "How long do I have to get a refund?"},
        {"question": "How much is the Pro plan?"},
        {"question": "Do you have a discounted annual plan?"},
        {"question": "Can I pay with PayPal?"},
    ],
)
