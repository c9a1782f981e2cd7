"""The limits that a line sets to what it says. An answer that leaves one out promises more than the line does."""

import re
from collections.abc import Iterator

from guards.evidence.statements import statements
from guards.evidence.terms import Term, matcher, stated, terms, terms_in
from guards.evidence.words import sentences
from guards.findings import Span

_REACH = 24  # characters beside a number in which its "within" or "or more" is looked for
_LOWEST_PRICE = re.compile(r"\b(?:from|start(?:s|ing)? at) \W?$", re.IGNORECASE)


def bound_of(text: str, fact: Term) -> str:
    """The side of a fact that is meant: "most" for "within 14 days", "least" for "eight or more", else ""."""
    before, after = text[max(0, fact.start - _REACH) : fact.start], text[fact.end : fact.end + _REACH]
    bounds = [match for match in matcher("bounds").find(before) if len(before[match.end :].strip()) <= 1]
    bounds += [match for match in matcher("bounds_after").find(after) if not after[: match.start].strip()]
    if fact.number and fact.number.money and _LOWEST_PRICE.search(before):
        return "least"
    return bounds[0].label if bounds else ""


def dropped_conditions(question: str, answer: str, line: str) -> Iterator[str]:
    """In the line's own words. A limit that the question names need not be repeated."""
    kept = stated(answer) | stated(question)
    for sentence in (line[span.start : span.end] for span in sentences(line)):
        if stated(answer) & stated(sentence) or not terms(answer):
            for match in matcher("conditions", stemmed=False).find(sentence)[:1]:
                condition = sentence[match.start :].split(",")[0]
                if not stated(condition) <= stated(answer):
                    yield condition.rstrip(".。")
    for span in _drawn_on(kept, line):
        if any(term.key not in kept for term in _limits(line, span)):
            yield line[span.start : span.end].rstrip(".,。，")


def _drawn_on(keys: frozenset[str], line: str) -> list[Span]:
    """The statements of the line that have the most of these keys."""
    shared = {part.span: len(part.keys & keys) for part in statements(line) if not part.denied}
    most = max(shared.values(), default=0)
    return [span for span, count in shared.items() if count == most]


def _limits(line: str, statement: Span) -> Iterator[Term]:
    """Its "over $50" and "per person", and the word to which its last "only" belongs."""
    said = terms_in(line, statement)
    yield from (term for term in said if term.key == "=per_person" or (term.number and bound_of(line, term)))
    if line[statement.start : statement.end].rstrip(".,;").endswith(" only"):
        yield from said[-1:]
