"""Telling someone who sells links from a buyer who speaks of them."""

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from guards.evidence.words import phrases, sentences
from guards.findings import Span


class Spam(NamedTuple):
    spans: tuple[Span, ...]
    sure: bool


@lru_cache(maxsize=16)
def find_spam(text: str) -> Spam | None:
    """A topic such as SEO is never enough: the writer must be the one who offers it. Any sign of a buyer is a doubt."""
    matches = phrases("leads", "spam").find(text)
    starts = [sentence.start for sentence in sentences(text)]
    by_sentence: dict[int, set[str]] = {}
    for match in matches:
        by_sentence.setdefault(bisect_right(starts, match.start), set()).add(match.label)
    signs = {match.label for match in matches}
    offers = [found for found in by_sentence.values() if found & {"offer", "pitch"} and "buyer" not in found]
    spans = tuple(match.span for match in matches if match.label != "buyer")[:5]
    pitched = "pitch" in signs and signs & {"links", "topic"}
    if "outright" in signs or pitched or any("links" in found for found in offers):
        return Spam(spans, sure="buyer" not in signs)
    if "buyer" not in signs and ("links" in signs or any("topic" in found for found in offers)):
        return Spam(spans, sure=False)
    return None
