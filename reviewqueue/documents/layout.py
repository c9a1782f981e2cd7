"""Lays positioned words out as plain text in which columns line up."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from statistics import median
from typing import NamedTuple

from reviewqueue.documents.document import Document, Page, Word, check_length

# In heights of the text: phrases nearer than the first are one word, and nearer than the second one phrase.
TOUCHING = 0.08
SPACE = 0.5
MOST_COLUMNS = 30
WIDEST_PAGE = 300  # in characters, so that tiny print cannot pad every line without end


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def shared_width(self, other: "Box") -> float:
        return min(self.right, other.right) - max(self.left, other.left)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Printed(NamedTuple):
    """A word, and where it is on the upright page."""

    text: str
    box: Box
    sure: bool = True


@dataclass
class Phrase:
    """Words that follow each other on a line. `box` is where they would be if the page were not skewed."""

    words: list[Printed]
    box: Box
    column: int = 0

    def __len__(self) -> int:
        return sum(len(word.text) + 1 for word in self.words) - 1


@dataclass
class Sheet:
    """One page as a reader found it."""

    width: float
    height: float
    turn: int = 0
    phrases: list[Phrase] = field(default_factory=list)
    asides: list[Phrase] = field(default_factory=list)  # stamps and margin notes that run in another direction
    scanned: bool = False


@dataclass
class Row:
    """Phrases at one height on the page."""

    phrases: list[Phrase]
    level: Box

    def offset(self, other: "Row") -> float:
        """How far two rows are from being level, in heights of their text. 1 if they cannot share a line."""
        low, high = sorted((self.level.height, other.level.height))
        offset = abs(self.level.middle - other.level.middle) / min(1.2 * low, (low + high) / 2)
        if offset > 1 or high > 3 * low:
            return 1
        pairs = product(self.phrases[-MOST_COLUMNS:], other.phrases[-MOST_COLUMNS:])
        return 1 if any(ours.box.shared_width(theirs.box) > low for ours, theirs in pairs) else offset

    def take(self, other: "Row") -> None:
        self.phrases += other.phrases
        # A heading is level with several lines, so the smaller print says where this one is.
        if other.level.height < 0.7 * self.level.height:
            self.level = other.level


def lay_out(sheets: Iterable[Sheet]) -> Document:
    """The pages as one text, with an empty line between them."""
    parts: list[str] = []
    pages, words, unsure = [], [], []
    length, scanned = 0, False
    for number, sheet in enumerate(sheets):
        if number:
            parts.append("\n\n")
            length += 2
        start = length
        for gap, word in _spaced_words(sheet):
            parts += [gap, word.text]
            length += len(gap) + len(word.text)
            check_length(length)
            words.append(Word(length - len(word.text), length, number, *_fractions(word.box, sheet)))
            if not word.sure:
                unsure.append((length - len(word.text), length))
        pages.append(Page(start, length, round(sheet.width, 2), round(sheet.height, 2), sheet.turn))
        scanned |= sheet.scanned
    return Document("".join(parts), pages, words, scanned, unsure)


def _spaced_words(sheet: Sheet) -> Iterable[tuple[str, Printed]]:
    """Each word in reading order, with the white space that comes before it."""
    lines = [_join_neighbours(line, mend_words=not sheet.scanned) for line in _lines(sheet.phrases)]
    _assign_columns(lines, sheet.width)
    for number, line in enumerate(lines + [[aside] for aside in sheet.asides]):
        column = 0
        for phrase in line:
            gap = ("\n" if number and phrase is line[0] else "") + " " * (phrase.column - column)
            for word in phrase.words:
                yield gap, word
                gap = " "
            column = phrase.column + len(phrase)


def _lines(phrases: list[Phrase]) -> list[list[Phrase]]:
    """What is plainly level is joined first, so that a neighbouring block cannot part a label from its value."""
    lines = [Row([phrase], phrase.box) for phrase in phrases]
    for tolerance in (0.2, 0.5):
        rows, lines = sorted(lines, key=lambda row: row.level.middle), []
        for row in rows:
            nearest = min(lines[-3:], key=row.offset, default=None)
            if nearest and row.offset(nearest) < tolerance:
                nearest.take(row)
            else:
                lines.append(row)
    return [sorted(line.phrases, key=lambda phrase: phrase.box.left) for line in lines]


def _join_neighbours(line: list[Phrase], *, mend_words: bool) -> list[Phrase]:
    """A PDF may draw a phrase, or even a word, in several goes."""
    joined = line[:1]
    for phrase in line[1:]:
        last = joined[-1]
        gap = (phrase.box.left - last.box.right) / min(phrase.box.height, last.box.height)
        if not -SPACE < gap < SPACE:
            joined.append(phrase)
            continue
        if mend_words and abs(gap) < TOUCHING:
            halves = last.words.pop(), phrase.words.pop(0)
            text, box = "".join(half.text for half in halves), around(half.box for half in halves)
            last.words.append(Printed(text, box, all(half.sure for half in halves)))
        last.words += phrase.words
        last.box = around((last.box, phrase.box))
    return joined


def _assign_columns(lines: list[list[Phrase]], page_width: float) -> None:
    """From left to right, phrases that start together get one column: the first that is free on all their lines."""
    placed = sorted(((phrase, n) for n, line in enumerate(lines) for phrase in line), key=lambda x: x[0].box.left)
    if not placed:
        return
    letter = max(median(phrase.box.width / len(phrase) for phrase, _ in placed), page_width / WIDEST_PAGE)
    stacks: list[dict[int, Phrase]] = []
    lefts: list[float] = []
    for phrase, number in placed:
        if not stacks or phrase.box.left - lefts[-1] > letter or number in stacks[-1]:
            stacks.append({})
            lefts.append(phrase.box.left)
        stacks[-1][number] = phrase
    free = [0] * len(lines)
    for left, stack in zip(lefts, stacks, strict=True):
        column = max(round((left - lefts[0]) / letter), *(free[number] for number in stack))
        for number, phrase in stack.items():
            phrase.column = column
            free[number] = column + len(phrase) + 2


def _fractions(box: Box, sheet: Sheet) -> list[float]:
    sizes = (sheet.width, sheet.height) * 2
    return [round(min(max(edge / size, 0.0), 1.0), 4) for edge, size in zip(box, sizes, strict=True)]
