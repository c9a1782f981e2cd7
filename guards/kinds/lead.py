"""Sales enquiries: four facts, each with its place in the message, and a score that code computes from them."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, Self

from pydantic import BaseModel, Field, model_validator

from guards.evidence.language import language
from guards.evidence.lead import FACTS, read_facts
from guards.evidence.lead.mentions import Mention
from guards.evidence.lead.quantities import MAX_STAFF, MAX_WEEKS
from guards.evidence.lead.spam import find_spam
from guards.findings import Candidate, Finding, Span
from guards.kinds import MAX_TEXT, Case, CommonSettings, Kind

NOTHING_STATED: dict[str, Any] = {
    "has_budget": False,
    "is_decision_maker": False,
    "timeline_weeks": None,
    "company_size": None,
}
_AT_BEST = {"has_budget": True, "is_decision_maker": True, "timeline_weeks": 0, "company_size": MAX_STAFF}
_SUBJECTS = {
    "has_budget": "a budget",
    "is_decision_maker": "that the writer decides",
    "timeline_weeks": "a deadline",
    "company_size": "a head count",
}
_MAX_SPANS = 5


def _points(default: int, title: str, description: str) -> Any:
    return Field(default, ge=0, le=100, title=title, description=description)


class Settings(CommonSettings):
    budget_points: int = _points(35, "Points for a budget", "The writer says that there is money for it.")
    decision_maker_points: int = _points(25, "Points for a decision maker", "The writer decides the purchase.")
    soon_weeks: int = Field(8, ge=0, title="Soon means within", description="Weeks.")
    soon_points: int = _points(25, "Points for soon", "The deadline is within that many weeks.")
    later_weeks: int = Field(26, ge=0, title="Later means within", description="Weeks.")
    later_points: int = _points(10, "Points for later", "The deadline is not soon, but within that many weeks.")
    large_staff: int = Field(50, ge=1, title="Large means at least", description="Staff.")
    large_points: int = _points(15, "Points for a large company", "It has at least that many staff.")
    medium_staff: int = Field(10, ge=1, title="Medium means at least", description="Staff.")
    medium_points: int = _points(5, "Points for a medium company", "It is not large, but has that many staff.")
    hot_from: int = Field(70, ge=1, title="Hot from", description="The lowest score of a hot lead.")
    warm_from: int = Field(40, ge=1, title="Warm from", description="The lowest score of a warm lead.")

    @model_validator(mode="after")
    def _steps_in_order(self) -> Self:
        for low, high in (("soon_weeks", "later_weeks"), ("medium_staff", "large_staff"), ("warm_from", "hot_from")):
            if getattr(self, low) > getattr(self, high):
                raise ValueError(f"{low} may not be more than {high}")
        return self

    def parts(self, facts: Mapping[str, Any]) -> dict[str, int]:
        """The terms of the sum, by name."""
        weeks, staff = facts["timeline_weeks"], facts["company_size"] or 0
        soon, later = (weeks is not None and weeks <= limit for limit in (self.soon_weeks, self.later_weeks))
        large, medium = staff >= self.large_staff, staff >= self.medium_staff
        return {
            "Budget": self.budget_points if facts["has_budget"] else 0,
            "Decision maker": self.decision_maker_points if facts["is_decision_maker"] else 0,
            "Timeline": self.soon_points if soon else self.later_points if later else 0,
            "Company size": self.large_points if large else self.medium_points if medium else 0,
        }

    def tier(self, score: int) -> str:
        return "hot" if score >= self.hot_from else "warm" if score >= self.warm_from else "cold"


class Input(BaseModel):
    text: str = Field(max_length=MAX_TEXT, pattern=r"\S", title="Message")


LeadCase = Case[Settings, Input]


def _schema(settings: Settings) -> dict[str, Any]:
    number_or_null = {"type": ["integer", "null"]}
    return {
        "type": "object",
        "required": list(FACTS),
        "properties": {
            "has_budget": {"title": "Has a budget", "type": "boolean"},
            "is_decision_maker": {"title": "Decides the purchase", "type": "boolean"},
            "timeline_weeks": {"title": "Deadline in weeks", **number_or_null, "minimum": 0, "maximum": MAX_WEEKS},
            "company_size": {"title": "Staff", **number_or_null, "minimum": 1, "maximum": MAX_STAFF},
            "score": {"type": "integer", "minimum": 0},
            "tier": {"enum": ["hot", "warm", "cold"]},
        },
    }


def _is_claim(value: Any) -> bool:
    return value is not None and value is not False


def _spam_spans(case: LeadCase) -> tuple[Span, ...]:
    """Empty unless the message is cold by rule. A person who fills in a fact has overruled the rule."""
    spam, origins = find_spam(case.input.text), case.context.get("origins", {})
    overruled = any(origins.get(fact) == "reviewer" and case.proposal[fact] for fact in FACTS)
    return spam.spans if spam and spam.sure and not overruled else ()


def _score(case: LeadCase) -> int:
    return 0 if _spam_spans(case) else sum(case.settings.parts(case.proposal).values())


def _spans(mentions: list[Mention]) -> tuple[Span, ...]:
    return tuple(mention.span for mention in mentions[:_MAX_SPANS])


def _readable(case: LeadCase) -> Iterator[Finding]:
    if language(case.input.text) == "other":
        yield Finding("language", None, "The message is in neither English nor Chinese, so nothing could be checked.")


def _facts_are_stated(case: LeadCase) -> Iterator[Finding]:
    for fact, mentions in read_facts(case.input.text).items():
        value, subject = case.proposal[fact], _SUBJECTS[fact]
        sure = [mention for mention in mentions if mention.sure]
        if not _is_claim(value):
            if sure and sure[0].value and not _spam_spans(case):
                yield Finding("missed_fact", fact, f"The message states {subject}, which was missed.", _spans(sure))
        elif not any(mention.supports(value) for mention in sure or mentions):
            if sure:
                yield Finding("contradicted_fact", fact, "The message says otherwise.", _spans(sure))
            else:
                what = subject if value is True else f"{subject} of {value}{' weeks' * (fact == 'timeline_weeks')}"
                yield Finding("unsupported_fact", fact, f"The message does not state {what}.", _spans(mentions))


def _tier_is_certain(case: LeadCase) -> Iterator[Finding]:
    """A hint may be read either way, as long as every reading gives the same tier."""
    if _spam_spans(case):
        return
    settings, facts = case.settings, read_facts(case.input.text)
    hinted = {fact: mentions for fact, mentions in facts.items() if mentions and not mentions[0].sure}
    readings = {fact: [case.proposal[fact]] for fact in FACTS}
    for fact, mentions in hinted.items():
        values = [_AT_BEST[fact] if mention.value is None else mention.value for mention in mentions]
        readings[fact] += [NOTHING_STATED[fact], min(values), max(values)]
    sums = [settings.parts(dict(zip(FACTS, values, strict=True))) for values in product(*readings.values())]
    if len({settings.tier(sum(parts.values())) for parts in sums}) > 1:
        for fact, mentions in hinted.items():
            message = f"The message does not plainly state {_SUBJECTS[fact]}, and the tier depends on how it is read."
            yield Finding("unclear_fact", fact, message, _spans(mentions))


def _spam_is_cold(case: LeadCase) -> Iterator[Finding]:
    spam = find_spam(case.input.text)
    if spans := _spam_spans(case):
        yield Finding("spam", "tier", "The writer is selling, not buying: cold by rule.", spans, "warning")
    elif spam and not spam.sure and case.settings.tier(_score(case)) != "cold":
        yield Finding("spam", "tier", "The writer may be selling, not buying.", spam.spans)


def _own_score_agrees(case: LeadCase) -> Iterator[Finding]:
    result = _finish(case)
    for field in ("score", "tier"):
        if (given := case.proposal.get(field, result[field])) != result[field]:
            yield Finding(
                "score_mismatch", field, f"The {field} is given as {given}, but works out as {result[field]}."
            )


def _finish(case: LeadCase) -> dict[str, Any]:
    score = _score(case)
    return {**case.proposal, "score": score, "tier": case.settings.tier(score)}


def _evidence(case: LeadCase) -> Iterator[Candidate]:
    for fact, mentions in read_facts(case.input.text).items():
        for mention in mentions[:_MAX_SPANS]:
            yield Candidate(fact, mention.value, mention.span, "stated" if mention.sure else "hinted")
    proposal = case.proposal if isinstance(case.proposal, dict) else {}
    if not all(isinstance(proposal.get(fact, ""), int | float | None) for fact in FACTS):
        return
    if spans := _spam_spans(case):
        yield Candidate("score", 0, spans[0], "Spam, cold by rule")
    else:
        for name, points in case.settings.parts(proposal).items():
            yield Candidate("score", points, Span(0, 0), name)


KIND = Kind(
    settings=Settings,
    input=Input,
    schema=_schema,
    source=lambda input: input.text,
    checks=(_readable, _facts_are_stated, _tier_is_certain, _spam_is_cold, _own_score_agrees),
    finish=_finish,
    evidence=_evidence,
)
