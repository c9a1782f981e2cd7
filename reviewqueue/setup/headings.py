"""Telling a table's headings from its titles, notes and items by their shape. In doubt, the file is refused."""

import re
from itertools import dropwhile
from typing import NamedTuple, NoReturn

from django.core.exceptions import ValidationError

# A number, amount, date or time, perhaps with a currency or a unit. A year may head a column.
_FIGURE = re.compile(r"(?!(19|20)\d\d$)([A-Z]{3} |\W{0,3})\d[\d\s.,:/'T+-]*(\W{0,2}|[^\W\d]{1,3})")
# A few words, and neither a sentence nor an address.
_LABEL = re.compile(r"(?:[^\s@]{1,20} ){0,2}[^\s@]{0,20}[^\s@.!?。！？]")
_PREAMBLE = re.compile(r"# |```|sep=")
_UNIT = re.compile(r"\(.*\)|\[.*\]", re.DOTALL)
_ADVICE = "The file needs one row of headings that names every column, with no title above it."


class Line(NamedTuple):
    """A row that is not empty."""

    number: int  # as a spreadsheet counts
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def has_figure(self) -> bool:
        return any(map(_FIGURE.fullmatch, self.cells))

    @property
    def is_labels(self) -> bool:
        return not self.has_figure and all(map(_LABEL.fullmatch, self.filled))


def without_preamble(lines: list[Line]) -> list[Line]:
    """Comments, a code fence and Excel's "sep=" are no headings, even of a single column."""
    return list(dropwhile(lambda line: len(line.cells) == 1 and _PREAMBLE.match(line.cells[0]), lines))


def guess_headings(lines: list[Line], *, may_be_prose: bool) -> Line:
    """Of a table whose columns could have any names. `may_be_prose`: its separators could be a sentence's commas."""
    width = max(len(line.filled) for line in lines[1:] or lines)
    # What is narrower than the table, or is set apart and has a figure ("Exported, 1.3.2026"), stands above it.
    place = next(
        place
        for place, line in enumerate(lines)
        if len(line.filled) >= width and not (line.has_figure and _is_title(lines, place))
    )
    first, above = lines[place], lines[:place]
    rivals = [line for line in above if may_be_prose or (len(line.filled) > 1 and not line.has_figure)]
    if first.has_figure:  # an item, so the headings leave a column unnamed, or there are none
        if not rivals:
            raise ValidationError(
                f"Row {first.number} holds a number or a date, so it is no row of headings. {_ADVICE}"
            )
        if len(rivals) > 1:
            _refuse(*rivals[-2:])
        return rivals[0]
    if rivals and not (_follows_gap(lines, place) or _heads_figures(first, lines[place + 1 :])):
        _refuse(rivals[-1], first)
    return first


def refuse_more_headings(headings: Line, below: list[Line], *, is_guess: bool) -> None:
    """A second row of headings or of units, or another table's headings, would be taken for an item."""
    blocks: list[list[Line]] = []
    for place, line in enumerate(below):
        if not place or _follows_gap(below, place):
            blocks.append([])
        blocks[-1].append(line)
    for first, *rest in blocks:
        is_apart = first is below[0] and first.number > headings.number + 1 and bool(rest)
        if is_guess:
            stands_out = _heads_figures(first, rest) or (
                first.is_labels and (is_apart or _heads_sentences(first, rest))
            )
        else:  # the known names leave less doubt
            stands_out = first.is_labels and _heads_figures(first, rest)
        if stands_out or all(map(_UNIT.fullmatch, first.filled)):
            _refuse(headings, first)


def refuse_note(below: list[Line]) -> None:
    """A lone cell that is set apart at the end of a full table, such as "Exported on 1 March"."""
    last = max((place for place in range(1, len(below)) if _follows_gap(below, place)), default=0)
    are_lone = [len(line.filled) == 1 for line in below]
    if last and all(are_lone[last:]) and not any(are_lone[:last]):
        raise ValidationError(
            f"Row {below[last].number} looks like a note below the table. "
            "Take it out of the file or, if it is an item, take out the empty row above it."
        )


def _is_title(lines: list[Line], place: int) -> bool:
    """Whether the first empty row from here on has words alone below it."""
    after_gap = (lines[later] for later in range(place + 1, len(lines)) if _follows_gap(lines, later))
    first = next(after_gap, None)
    return first is not None and first.is_labels and len(first.filled) >= len(lines[place].filled)


def _follows_gap(lines: list[Line], place: int) -> bool:
    return lines[place].number > lines[place - 1].number + 1


def _columns(line: Line, below: list[Line]) -> list[list[str]]:
    """The filled cells under each of its own."""
    places = [place for place, cell in enumerate(line.cells) if cell]
    return [[cell for row in below for cell in row.cells[place : place + 1] if cell] for place in places]


def _heads_figures(line: Line, below: list[Line]) -> bool:
    return not line.has_figure and any(
        column and all(map(_FIGURE.fullmatch, column)) for column in _columns(line, below)
    )


def _heads_sentences(line: Line, below: list[Line]) -> bool:
    return any(len(column) > 1 and not any(map(_LABEL.fullmatch, column)) for column in _columns(line, below))


def _refuse(upper: Line, lower: Line) -> NoReturn:
    raise ValidationError(
        f"Rows {upper.number} (“{upper.filled[0][:40]}”) and {lower.number} (“{lower.filled[0][:40]}”) both look "
        f"like headings. {_ADVICE} If row {lower.number} is an item, move it to the end."
    )
