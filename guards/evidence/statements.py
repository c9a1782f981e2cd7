"""The separate things that a text says, each affirmed or denied."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from guards.evidence.terms import matcher, stated, terms_in
from guards.evidence.words import clauses, negations, phrases, sentences
from guards.findings import Span

_AND = re.compile(r"\b(?:and|or)\b", re.IGNORECASE)
_OPENING = re.compile(
    r"\s*(?:(yes|是的)|no|不是|不行|不可以)\s*(?:[,.!，。！;:–—-]\s*(?:but\b\s*)?(?<!\w-)|$)", re.IGNORECASE
)


class Statement(NamedTuple):
    span: Span
    keys: frozenset[str]
    denied: bool


class Opening(NamedTuple):
    yes: bool
    end: int


def opening(text: str) -> Opening | None:
    """The "Yes," or "No," that a text begins with."""
    match = _OPENING.match(text)
    return Opening(bool(match[1]), match.end()) if match else None


def _pieces(text: str) -> Iterator[Span]:
    skipped = first.end if (first := opening(text)) else 0
    for clause in clauses(text):
        start = max(clause.start, skipped)
        for cut in (*(match.start() for match in _AND.finditer(text, start, clause.end)), clause.end):
            if cut > start:
                yield Span(start, cut)
                start = cut


def _joined(text: str, stands_alone: Callable[[Span], bool]) -> list[Span]:
    """Cut at sentences and before "but"; at a comma or an "and" only between two pieces that can stand alone."""
    always = {span.start for span in sentences(text)} | {m.start for m in phrases("words", "clause_openers").find(text)}
    parts: list[Span] = []
    complete = False
    for piece in _pieces(text):
        alone = stands_alone(piece)
        if not parts or piece.start in always or (complete and alone):
            parts.append(piece)
            complete = alone
        else:
            parts[-1] = Span(parts[-1].start, piece.end)
            complete = complete or alone
    return parts


def is_denied(text: str) -> bool:
    free = [match for match in matcher("same").find(text) if match.label.endswith("free")]  # "no charge" denies nothing
    plain = sum(not any(m.start <= word.start < m.end for m in free[:20]) for word in negations(text))
    # "Closed" denies and "closes" does not, though they share a stem.
    listed = [m for m in matcher("denials").find(text) if m.label != "closed" or text[m.end - 1] in "dD"]
    return bool(plain) != bool(listed)


@lru_cache(maxsize=12)
def statements(text: str) -> tuple[Statement, ...]:
    def says_something(span: Span) -> bool:
        piece = text[span.start : span.end]
        return bool(matcher("verbs").find(piece) or negations(piece))

    found: list[Statement] = []
    for span in _joined(text, says_something):
        part = text[span.start : span.end]
        is_exception = found and part.lower().startswith("except")  # it says the opposite of what came before
        found.append(Statement(span, stated(part), not found[-1].denied if is_exception else is_denied(part)))
    return tuple(found)


def fact_parts(text: str) -> list[Span]:
    """The text cut so that each number or address stays with the words that it belongs to."""

    def has_fact(span: Span) -> bool:
        return any(term.is_fact for term in terms_in(text, span))

    return [span for span in _joined(text, has_fact) if has_fact(span)]
