"""The separate things that a text says, each affirmed or denied."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from guards.evidence.terms import matcher, stated, terms, terms_in
from guards.evidence.words import clauses, negations, phrases, sentences
from guards.findings import Span

_AND = re.compile(r"\b(?:and|or|without)\b", re.IGNORECASE)
_OPENING = re.compile(
    r"\s*(?:(yes|是的)|no|不是|不行|不可以)\s*(?:[,.!，。！;:–—-]\s*(?:but\b\s*)?(?<!\w-)|$)", re.IGNORECASE
)


class Statement(NamedTuple):
    span: Span
    keys: frozenset[str]  # with those of `subject`
    subject: frozenset[str]  # the words before its verb; for "and costs $5", those of the statement before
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


def _goes_on(piece: str) -> bool:
    """ "And needs no card" says more of the subject before it."""
    return any(piece[: verb.start].lower().split() in (["and"], ["but"]) for verb in matcher("verbs").find(piece)[:1])


def _joined(text: str, stands_alone: Callable[[Span], bool]) -> list[Span]:
    """Cut at sentences and before "but"; at a comma or an "and" only between two pieces that can stand alone."""
    always = {span.start for span in sentences(text)} | {m.start for m in phrases("words", "clause_openers").find(text)}
    parts: list[Span] = []
    complete = False
    for piece in _pieces(text):
        alone = stands_alone(piece)
        # "Without" denies only what follows it: "allowed without flash" is allowed.
        opens = piece.start in always or text.startswith("without ", piece.start)
        if not parts or opens or (alone and (complete or _goes_on(text[piece.start : piece.end]))):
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


def _subject(part: str) -> frozenset[str]:
    ends = matcher("verbs").find(part) or matcher("links", "where").find(part)
    end = ends[0].start if ends else len(part)
    leading = takewhile(lambda term: term.start < end and not term.is_fact, terms(part))
    return frozenset(term.key for term in leading if term.role == "word")


def _read(text: str, spans: list[Span]) -> tuple[Statement, ...]:
    found: list[Statement] = []
    for span in spans:
        part = text[span.start : span.end]
        subject = found[-1].subject if found and _goes_on(part) else _subject(part)
        is_exception = found and part.lower().startswith("except")  # it says the opposite of what came before
        denied = not found[-1].denied if is_exception else is_denied(part)
        found.append(Statement(span, stated(part) | subject, subject, denied))
    return tuple(found)


@lru_cache(maxsize=12)
def statements(text: str) -> tuple[Statement, ...]:
    def says_something(span: Span) -> bool:
        piece = text[span.start : span.end]
        return bool(matcher("verbs").find(piece) or negations(piece))

    return _read(text, _joined(text, says_something))


def parallels(text: str) -> tuple[Statement, ...]:
    """As `statements`, and also cut where a verb is left out, as in "Yoga is on Mondays and spin on Fridays"."""

    def says_something(span: Span) -> bool:
        piece = text[span.start : span.end]
        return bool(matcher("verbs").find(piece) or (_subject(piece) and matcher("links", "where").find(piece)))

    return _read(text, _joined(text, says_something))


def fact_parts(text: str) -> list[Statement]:
    """The text cut so that each number or address stays with the words that it belongs to."""

    def has_fact(span: Span) -> bool:
        return any(term.is_fact for term in terms_in(text, span))

    return [part for part in _read(text, _joined(text, has_fact)) if has_fact(part.span)]
