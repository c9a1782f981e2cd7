"""A document as lines and columns, which says what label stands beside or above a value."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from guards.evidence.amounts import find_amounts
from guards.evidence.dates import find_dates
from guards.evidence.invoice.words import UNKNOWN, Tags, Term, find_terms, fold, plain
from guards.evidence.words import HAN
from guards.findings import Span

DATE_MASK = "\x01"
LONGEST_LABEL = 90
TIME = re.compile(r"\b\d\d? ?: ?[0-5]\d")
_CELL = re.compile(rf"(?:[{HAN}] {{2,12}}(?=[{HAN}](?![^\s:])))?\S+(?: \S+)*")
_RULED = re.compile(r"[-=_*~.:+\s]*")
_REST_OF_CODE = re.compile(r"[A-Z/_-]{0,20}\d")
_NARROW = 64
_MOST_COLUMNS = 30


class Label(NamedTuple):
    text: str = ""
    tags: Tags = UNKNOWN
    unknown: int = 0  # how many of its words are not in the vocabulary

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def speaks(self) -> bool:
        """More than a currency or a stray letter."""
        return bool(self.unknown) or _means_something(self.tags)


@lru_cache(maxsize=4096)
def _means_something(tags: Tags) -> bool:
    return any(":" not in tag and tag not in ("filler", "currency", "and") for tag in tags)


class Cell(NamedTuple):
    start: int
    end: int
    row: int  # among the lines that are not blank
    left: int
    right: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Sheet:
    def __init__(self, text: str) -> None:
        self.text = plain(text)
        self.dates = find_dates(self.text)
        self.masked = _masked(self.text, [date.span for date in self.dates])
        self.amounts = find_amounts(self.masked)
        self.terms = [term for term in find_terms(fold(self.masked)) if term.tags or not self.in_code(term)]
        self.tags = UNKNOWN.union(*{term.tags for term in self.terms})
        self.rows: list[list[Cell]] = []
        self.after_blank: set[int] = set()
        offset = 0
        for line in self.masked.split("\n"):
            spans = [match.span() for match in _CELL.finditer(line)]
            if spans and not _RULED.fullmatch(line):
                self.rows.append([Cell(offset + a, offset + b, len(self.rows), a, b) for a, b in spans])
            elif not spans:
                self.after_blank.add(len(self.rows))
            offset += len(line) + 1
        self.cells = [cell for row in self.rows for cell in row]
        self._labels: dict[Cell, Label] = {}
        self._cell_starts = [cell.start for cell in self.cells]
        self._term_starts = [term.start for term in self.terms]
        self.money_cells = {self.cell_at(amount.span.start): amount.value for amount in self.amounts if amount.formal}
        self.money_rows = {cell.row for cell in self.money_cells}

    def in_code(self, term: Term) -> bool:
        """The INV of "INV-0042" is no word."""
        if not self.text[term.start].isascii() or "number" in term.tags:
            return False
        return bool(_REST_OF_CODE.match(self.masked, term.end)) or self.masked[term.start - 1 : term.start].isdigit()

    @cached_property
    def is_narrow(self) -> bool:
        """As the roll of a till is, or a typed note with a long sentence or two."""
        wide = [row for row in self.rows if row[-1].right >= _NARROW]
        return len(wide) <= 2 and all(len(row) == 1 and not row[0].left for row in wide)

    def cell_at(self, position: int) -> Cell:
        return self.cells[max(0, bisect_right(self._cell_starts, position) - 1)]

    def terms_in(self, start: int, end: int) -> list[Term]:
        return self.terms[bisect_left(self._term_starts, start) : bisect_left(self._term_starts, end)]

    def label(self, start: int, end: int) -> Label:
        start = max(start, end - LONGEST_LABEL)
        tags, unknown = UNKNOWN, 0
        for term in self.terms_in(start, end):
            if term.tags:
                tags |= term.tags
            elif term.end - term.start > 1 or not self.text[term.start].isascii():
                unknown += 1
        return Label(" ".join(self.text[start:end].split()).strip(" :.-=*"), tags, unknown)

    def label_of(self, cell: Cell) -> Label:
        if cell not in self._labels:
            self._labels[cell] = self.label(cell.start, cell.end)
        return self._labels[cell]

    def label_of_row(self, row: int) -> Label:
        return self.label(self.rows[row][0].start, self.rows[row][-1].end)

    def label_before(self, position: int, floor: int = 0) -> Label:
        """The nearest words to the left on the same line, but none from before `floor`."""
        index = bisect_right(self._cell_starts, position) - 1
        row = self.cells[index].row
        for cell in reversed(self.cells[max(0, index - 4) : index + 1]):
            if cell.row != row or cell.end <= floor:
                break
            label = self.label(max(cell.start, floor), min(cell.end, position))
            is_quantity = label.has("count", "unit") and label.text[:1].isdigit() and not label.has("total")
            if label.speaks and not is_quantity:
                return label
        return Label()

    def beside(self, cell: Cell) -> Cell | None:
        index = bisect_right(self._cell_starts, cell.start)
        return next((other for other in self.cells[index : index + 1] if other.row == cell.row), None)

    def has_price(self, cell: Cell) -> bool:
        """It is an item or a sum, and not just on the same line as one in another column."""
        beside = self.beside(cell)
        return cell in self.money_cells or (beside in self.money_cells and not self.label_of(beside).speaks)

    def column(self, cell: Cell, step: int, reach: int) -> Iterator[Cell]:
        """The cells below (step 1) or above (step -1), within `reach` lines."""
        own = self.rows[cell.row]
        for row in range(cell.row + step, cell.row + step * (reach + 1), step):
            if not 0 <= row < len(self.rows) or max(len(own), len(self.rows[row])) > _MOST_COLUMNS:
                return
            cells = self.rows[row]
            nearest = max(cells, key=lambda other: min(other.right, cell.right) - max(other.left, cell.left))
            if row == cell.row + step and (paired := self.paired(cell, row)):
                yield paired
            elif min(nearest.right, cell.right) - max(nearest.left, cell.left) > -2:
                yield nearest

    def paired(self, cell: Cell, row: int) -> Cell | None:
        """Typed text may part its columns without lining them up; then they pair off in order."""
        own, other = self.rows[cell.row], self.rows[row]
        if not 1 < len(own) == len(other) <= _MOST_COLUMNS:
            return None
        gaps = (right.left - left.right for cells in (own, other) for left, right in pairwise(cells))
        return other[own.index(cell)] if max(gaps) <= 4 else None

    def above(self, cell: Cell) -> Cell | None:
        return next(self.column(cell, -1, 2), None)

    def below(self, cell: Cell) -> Cell | None:
        return next(self.column(cell, 1, 2), None)


def _masked(text: str, spans: list[Span]) -> str:
    """Dates blotted out, so that their figures and month names are not read a second time."""
    parts, done = [], 0
    for start, end, _ in spans:
        parts += [text[done:start], DATE_MASK * (end - start)]
        done = end
    return "".join([*parts, text[done:]])
