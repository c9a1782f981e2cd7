"""Marks on a text, and the same marks as boxes on a page image.

Offsets count code points, where a browser counts UTF-16 units, so they are resolved here and never reach it.
"""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import mark_safe

from guards.findings import Span
from reviewqueue.documents.document import Word

MAX_MARKS = 2000


class Mark(NamedTuple):
    span: Span
    row: str = ""  # the id of its field's row
    number: int = 0  # the option that a click picks; 0 if it is none
    label: str = ""
    is_doubt: bool = False


class Box(NamedTuple):
    page: int
    edges: str  # left, top, right and bottom as fractions of the page
    attributes: str
    tags: str


def marked(text: str, marks: Sequence[Mark], *, tags: bool = False) -> str:
    """HTML whose text is exactly `text`. Where marks overlap, each stretch is one element that stands for all."""
    starting: dict[int, list[Mark]] = defaultdict(list)
    edges = {0, len(text)}
    for mark in marks[:MAX_MARKS]:
        start, end = (_edge(text, offset) for offset in mark.span[:2])
        starting[start].append(mark)
        edges |= {start, end}
    covering: list[Mark] = []
    parts = []
    for start, end in pairwise(sorted(edges)):
        covering = [mark for mark in (*covering, *starting[start]) if _edge(text, mark.span.end) > start]
        if covering:
            lead = _tags(starting[start]) if tags else ""
            parts.append(format_html("<mark {}>{}{}</mark>", _attributes(covering), lead, text[start:end]))
        else:
            parts.append(escape(text[start:end]))
    return mark_safe("".join(parts))


def _edge(text: str, offset: int) -> int:
    """Never inside a CRLF, whose halves a browser would show as two line ends."""
    offset = max(0, min(offset, len(text)))
    return offset + 1 if offset and text[offset - 1 : offset + 1] == "\r\n" else offset


def _attributes(marks: Sequence[Mark]) -> str:
    picks: dict[str, int] = {}
    for mark in marks:
        if mark.row and not picks.get(mark.row):
            picks[mark.row] = mark.number
    tone = "doubt" if any(mark.is_doubt for mark in marks) else "evidence"
    return format_html('class="{}" data-picks="{}"', tone, json.dumps(picks))


def _tags(marks: Iterable[Mark]) -> str:
    """Drawn by CSS from attributes, so that selecting the source never takes a tag along."""
    numbered = [(mark.row, mark.number, mark.label[:30]) for mark in marks if mark.number]
    tags = format_html_join("", '<i data-row="{}" data-number="{}" data-label="{}"></i>', numbered)
    return format_html('<span class="tags" aria-hidden="true">{}</span>', tags) if tags else ""


def boxes(words: Sequence[Word], marks: Sequence[Mark]) -> Iterator[Box]:
    """A box for each printed line that a span touches. `words` are in the order of the text."""
    by_span: dict[Span, list[Mark]] = defaultdict(list)
    for mark in marks[:MAX_MARKS]:
        by_span[mark.span].append(mark)
    # Longest first, so that a box inside another lies on top and can be clicked.
    for span, together in sorted(by_span.items(), key=lambda item: item[0].start - item[0].end):
        for number, line in enumerate(_lines(words, span)):
            edges = [min(word.left for word in line), min(word.top for word in line)]
            edges += [max(word.right for word in line), max(word.bottom for word in line)]
            spelled = " ".join(f"{edge:.4f}" for edge in edges)
            yield Box(line[0].page, spelled, _attributes(together), "" if number else _tags(together))


def _lines(words: Sequence[Word], span: Span) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for place in range(bisect_right(words, span.start, key=lambda word: word.end), len(words)):
        word = words[place]
        if word.start >= span.end:
            break
        # Of "No:5521" only the span is boxed. A single sign, as in "£40", is not worth a cut through its glyph.
        step = (word.right - word.left) / max(word.end - word.start, 1)
        left, right = (cut * step if cut > 1 else 0 for cut in (span.start - word.start, word.end - span.end))
        word = word._replace(left=word.left + left, right=word.right - right)
        last = lines[-1][-1] if lines else None
        if last and last.page == word.page and last.top < (word.top + word.bottom) / 2 < last.bottom:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def text_within(text: str, words: Iterable[Word], page: int, edges: Sequence[float]) -> str:
    """The words whose middle line a rectangle touches. A click is a rectangle with no size."""
    left, top, right, bottom = edges

    def is_inside(word: Word) -> bool:
        margin = (word.bottom - word.top) / 4
        return word.left <= right and word.right >= left and word.top + margin <= bottom and word.bottom - margin >= top

    found = [word for word in words if word.page == page and is_inside(word)]
    gaps = ["", *("" if before.end == word.start else " " for before, word in pairwise(found))]
    return "".join(gap + text[word.start : word.end] for gap, word in zip(gaps, found, strict=False))
