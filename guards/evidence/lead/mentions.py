"""A mention of a fact, and the words around it that say how to take it."""

from bisect import bisect_right
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from guards.evidence.words import clauses, phrases
from guards.findings import Span

REACH = 120  # characters looked at on each side, which keeps reading linear in a text without punctuation


class Mention(NamedTuple):
    value: bool | int | None  # False: denied. None: spoken of, but the value cannot be worked out.
    span: Span
    sure: bool = True
    bounds: tuple[int, int] | None = None  # other values that are fair readings, as 8 to 9 weeks of two months

    def supports(self, value: float) -> bool:
        return self.bounds[0] <= value <= self.bounds[1] if self.bounds else value == self.value


class Statement(NamedTuple):
    """The part of a sentence that a span stands in."""

    before: str
    after: str

    @property
    def is_question(self) -> bool:
        return self.after.rstrip().endswith(("?", "？"))

    def signs(self, table: str) -> set[str]:
        return labels(table, self.before) | labels(table, self.after)


def labels(table: str, text: str) -> set[str]:
    return {match.label for match in phrases("leads", table).find(text)}


def statement_at(text: str, span: Span) -> Statement:
    cuts = _cuts(text)
    start = cuts[bisect_right(cuts, span.start) - 1]
    end = cuts[bisect_right(cuts, span.end - 1)]
    return Statement(text[max(start, span.start - REACH) : span.start], text[span.end : min(end, span.end + REACH)])


@lru_cache(maxsize=4)
def _cuts(text: str) -> list[int]:
    """Clauses, cut again at "and". A form's "Budget: none" stays whole."""
    starts = [this.start for last, this in pairwise(clauses(text)) if text[last.end - 1] not in ":："]
    return sorted({0, len(text), *starts, *(match.start for match in phrases("leads", "joiners").find(text))})
