"""Telling someone who sells links from a buyer who speaks of them."""

from typing import NamedTuple

from guards.evidence.words import phrases
from guards.findings import Span


class Spam(NamedTuple):
    spans: tuple[Span, ...]
    sure: bool


def find_spam(text: str) -> Spam | None:
    """A topic such as SEO is never enough: the writer must be the one who offers it."""
    matches = phrases("leads", "spam").find(text)
    signs = {match.label for match in matches}
    spans = tuple(match.span for match in matches if match.label != "buyer")[:5]
    if "outright" in signs or ("topic" in signs and signs & {"pitch", "offer"}):
        if "buyer" not in signs:
            return Spam(spans, sure=True)
        if signs & {"pitch", "outright"}:
            return Spam(spans, sure=False)
    return None
