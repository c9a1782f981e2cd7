"""An answer from a knowledge base. It cites its line, the line answers the question, and it says no more than the line.

The context, all of it optional: `lines`, the nearest lines, best first, each with `line`, `text`, `score` and, if a
reviewer wrote it, `question`; `name`, the keys of the business's own name; and `origins`, by field.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any

from pydantic import BaseModel, Field, StringConstraints, field_validator

from guards.checks.citation import unsupported
from guards.checks.coverage import Line, named, other_subjects, repeats, subject, unanswered, wording
from guards.evidence.kb_lines import disagree, is_hearsay
from guards.evidence.language import language
from guards.evidence.terms import answering, capitalised, own_name, stated
from guards.findings import Candidate, Finding
from guards.kinds import MAX_TEXT, Case, CommonSettings, Kind

MAX_LINES = 10_000
MAX_LINE = 10_000
# Below this score, shared words are a coincidence. The more else a line speaks of, the likelier that is.
MIN_SCORE = 0.28
PER_OTHER_SUBJECT = 0.05
USUALLY_ENOUGH = 0.6
# Beside guesses and stories, a line that sounds like a fact may be pasted from the same reviews, and must be closer.
PER_HEARSAY = 0.15
# Another line that answers too must be at least this much further from the question.
MIN_LEAD = 0.08

SCHEMA = {
    "type": "object",
    "required": ["answer", "kb_line", "escalate"],
    "properties": {
        "answer": {"type": ["string", "null"], "maxLength": MAX_LINE, "title": "Answer"},
        "kb_line": {"type": ["integer", "null"], "minimum": 1, "title": "Cited line"},
        "escalate": {"type": ["boolean", "null"], "title": "Needs a person"},
    },
    # Only an escalation may be empty, so that no approval can send an empty answer.
    "if": {"required": ["escalate"], "properties": {"escalate": {"const": False}}},
    "then": {"properties": {"answer": {"type": "string", "minLength": 1}}},
}


class Settings(CommonSettings):
    kb: list[Annotated[str, StringConstraints(max_length=MAX_LINE)]] = Field(
        [],
        max_length=MAX_LINES,
        title="Knowledge base",
        description="One fact to a line, in a full sentence that names its subject.",
    )

    @field_validator("kb", mode="before")
    @classmethod
    def _from_text(cls, kb: Any) -> Any:
        return [line.strip() for line in kb.splitlines() if line.strip()] if isinstance(kb, str) else kb

    @cached_property
    def name(self) -> list[str]:
        return own_name([capitalised(line) for line in self.kb])


class Input(BaseModel):
    question: str = Field(max_length=MAX_TEXT, pattern=r"\S", title="Question")


FaqCase = Case[Settings, Input]


def _name(case: FaqCase) -> list[str]:
    known = case.context.get("name")
    return case.settings.name if known is None else known


def _line(case: FaqCase, number: Any) -> Line | None:
    """The version's own line wins over the context's, so that a replay under other settings judges those."""
    if not isinstance(number, int | float) or number < 1:
        return None
    if number <= len(case.settings.kb):
        return Line(int(number), case.settings.kb[int(number) - 1])
    near = next((near for near in case.context.get("lines", ()) if near["line"] == number), None)
    return Line(near["line"], near["text"], near.get("question", "")) if near else None


def check_answer(case: FaqCase) -> Iterator[Finding]:
    question, answer, number = case.input.question, case.proposal["answer"] or "", case.proposal["kb_line"]
    line = _line(case, number)
    taught = line is not None and repeats(question, line, _name(case))
    if not taught and language(question) == "other":
        yield Finding("language", None, "The question is in a language that cannot be checked here.")
    if case.proposal["escalate"] is not False:
        yield _escalation(case)
    elif not any(char.isalnum() for char in answer):
        yield Finding("no_answer", "answer", "The answer is empty.")
    elif number is None and case.context.get("origins", {}).get("answer") == "reviewer":
        return  # a person's own answer is its own source
    elif number is None:
        message = "The answer cites no line. That the knowledge base is silent does not mean “no”."
        yield Finding("no_citation", "kb_line", message)
    elif line is None:
        yield Finding("no_citation", "kb_line", f"The knowledge base has no line {number}.")
    else:
        if not taught:
            yield from doubts(case, line)
        if not taught or wording(answer) != wording(line.text):
            yield from unsupported(question, answer, line, _name(case))


def _escalation(case: FaqCase) -> Finding:
    if case.proposal["escalate"] is None:
        return Finding("escalated", "escalate", "The answer does not say whether a person is needed.")
    nearest = next((_line(case, near["line"]) for near in case.context.get("lines", ())), None)
    doubt = next(doubts(case, nearest), None) if nearest else None
    if doubt is None:
        return Finding("escalated", "escalate", "No answer was found, so a person is needed.")
    return Finding("escalated", "escalate", f"No line is sure to answer this. {doubt.message}", doubt.spans)


def doubts(case: FaqCase, line: Line) -> Iterator[Finding]:
    """Why `line` may not be the answer: by its words, and then by the embedding scores, if there are any."""
    question, name = case.input.question, _name(case)
    if found := list(unanswered(question, line, name)):
        yield from found
        return
    scores = {near["line"]: near["score"] for near in case.context.get("lines", ())}
    if (score := scores.get(line.number)) is None:
        return
    english = language(question) == "en"  # in Chinese the scores mean little, and the words must do
    if english and score < _score_needed(case, line):
        yield Finding("not_covered", "kb_line", f"Line {line.number} shares words with the question, but little else.")
    for number, other_score in scores.items():
        other = _line(case, number)
        if other is None or wording(other.text) == wording(line.text):
            continue
        close = not english or other_score > score - MIN_LEAD or disagree(line.text, other.text)
        close = close and named(question, other) >= named(question, line)
        if repeats(question, other, name) or (close and not any(unanswered(question, other, name))):
            first, second = sorted((line.number, number))
            yield Finding("two_lines", "kb_line", f"Lines {first} and {second} could both be the answer.")
            return


def _score_needed(case: FaqCase, line: Line) -> float:
    others = other_subjects(case.input.question, line, _name(case))
    stories = sum(is_hearsay(near["text"]) for near in case.context["lines"] if "question" not in near)
    return min(USUALLY_ENOUGH, MIN_SCORE + PER_OTHER_SUBJECT * others) + PER_HEARSAY * stories


def evidence(case: FaqCase) -> Iterator[Candidate]:
    """The words of the question that the cited line speaks of."""
    line = _line(case, case.proposal.get("kb_line")) if isinstance(case.proposal, dict) else None
    if line:
        for term in subject(case.input.question, _name(case))[:50]:
            if answering(term.key) & (stated(line.text) | stated(line.question)):
                yield Candidate("kb_line", line.number, term.span)


KIND = Kind(
    settings=Settings,
    input=Input,
    schema=lambda settings: SCHEMA,
    source=lambda input: input.question,
    checks=(check_answer,),
    evidence=evidence,
)
