"""Reading a CSV file as people save it: any common separator, title rows, empty rows, headings in any case."""

import csv
import io
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from importlib import resources
from itertools import groupby, islice, zip_longest
from typing import NamedTuple

import webencodings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from reviewqueue.setup.headings import Line, guess_headings, refuse_more_headings, refuse_note, without_preamble

MAX_BYTES = 20 * 1024 * 1024
SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # rows that are not empty
OTHER_NAMES = tomllib.loads(resources.files(__package__).joinpath("column_names.toml").read_text(encoding="utf-8"))
_TOTAL = re.compile(r"((sub|grand )?totals?|sum):?", re.IGNORECASE)
csv.field_size_limit(MAX_BYTES)


class Row(NamedTuple):
    number: int  # as a spreadsheet counts
    cells: dict[str, str]  # by the column's name
    others: dict[str, str]  # the filled cells of other columns, by heading


class Header(NamedTuple):
    separator: str
    number: int
    headings: list[str]
    places: dict[int, str]  # where each known column is


def read_text(file: UploadedFile) -> str:
    if (file.size or 0) > MAX_BYTES:
        raise ValidationError(f"This file is larger than {MAX_BYTES // 1024**2} MB.")
    try:
        text = webencodings.decode(file.read(), "utf-8", errors="strict")[0]
    except UnicodeError:
        raise ValidationError("This is not text in UTF-8. In a spreadsheet, save it as “CSV UTF-8”.") from None
    if "\x00" in text:
        raise ValidationError("This is not a text file: it holds NUL characters.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_table(text: str, columns: Mapping[str, str], required: Collection[str], limit: int) -> list[Row]:
    """`columns` are titles by name. With none, every column is among a row's `others`. Raises ValidationError."""
    header = _named_header(text, columns, required) if columns else _guessed_header(text)
    names = [_plain(heading) for heading in header.headings if heading]
    if len(set(names)) < len(names):
        raise ValidationError(f"Row {header.number}: two columns have the same heading.")
    below = list(islice(_below(text, header), limit + 1))
    if not 0 < len(below) <= limit:
        raise ValidationError(
            f"The file has more than {limit:,} rows." if below else "There is nothing below the headings."
        )
    refuse_more_headings(Line(header.number, header.headings), below, is_guess=not columns)
    rows = [_row(line, header) for line in below]
    if _TOTAL.fullmatch(next(filter(None, [*rows[-1].others.values(), *rows[-1].cells.values()]), "")):
        raise ValidationError(f"Row {rows[-1].number} looks like a total of the others. Take it out of the file.")
    refuse_note(below)
    return rows


def refuse_rows(faults: Mapping[int, str]) -> None:
    if faults:
        named = [f"Row {number}: {fault}" for number, fault in islice(faults.items(), 20)]
        raise ValidationError([*named, f"Nothing was added, because of {len(faults):,} such row(s)."])


def _cells(text: str, separator: str, *, strict: bool = False) -> Iterator[Line]:
    number = 0
    try:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
        for number, cells in enumerate(reader, 1):
            cells = [cell.strip() for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if "".join(cells).strip("-=_`"):  # a ruled line is an empty row, too
                yield Line(number, cells)
    except csv.Error:
        raise ValidationError(f"Row {number + 1}: a quotation mark is not closed, or text follows it.") from None


def _top(text: str, separator: str) -> list[Line]:
    return list(islice(_cells(text, separator), HEADER_WITHIN))


def _named_header(text: str, columns: Mapping[str, str], required: Collection[str]) -> Header:
    headers = [found for separator in SEPARATORS if (found := _find_header(text, separator, columns, required))]
    if not headers:
        wanted = " and ".join(f"“{columns[name]}”" for name in required) or "the columns"
        raise ValidationError(f"The file needs a row of headings at its top that names {wanted}.")
    return max(headers, key=lambda header: _fit(text, header))


def _find_header(text: str, separator: str, columns: Mapping[str, str], required: Collection[str]) -> Header | None:
    """The first row that names most of the columns: a title such as “Question” may name one, too."""
    headers = [Header(separator, number, cells, _places(cells, columns)) for number, cells in _top(text, separator)]
    named = [header for header in headers if header.places and set(required) <= set(header.places.values())]
    return max(named, key=lambda header: len(header.places), default=None)


def _guessed_header(text: str) -> Header:
    tops = {separator: without_preamble(_top(text, separator)) for separator in SEPARATORS}
    if not all(tops.values()):
        raise ValidationError("This file is empty.")
    separator = max(reversed(tops), key=lambda separator: _evenness(tops[separator]))  # in a tie, commas are text
    are_cut = [len(line.cells) > 1 for line in tops[separator]]
    may_be_prose = 2 * text.count(f"{separator} ") > text.count(separator)
    is_table = 2 * sum(are_cut) > len(are_cut) if may_be_prose else are_cut[0] or sum(are_cut) > 1
    if not is_table:
        return _single_column(text, tops)
    return Header(separator, *guess_headings(tops[separator], may_be_prose=may_be_prose), {})


def _single_column(text: str, tops: Mapping[str, list[Line]]) -> Header:
    """The right separator cuts no row, though every row may end with it."""
    separator = min(tops, key=lambda one: (2 * text.count(f"{one}\n") <= len(tops[one]), text.count(one)))
    return Header(separator, *guess_headings(tops[separator], may_be_prose=False), {})


def _evenness(lines: list[Line]) -> tuple[int, int]:
    """How many rows on end a separator cuts: at all, and to the same length."""

    def longest_run(shapes: list[int]) -> int:
        return max((len(list(same)) for shape, same in groupby(shapes) if shape), default=0)

    cuts = [len(line.cells) - 1 for line in lines]
    return longest_run([min(cut, 1) for cut in cuts]), longest_run(cuts)


def _places(headings: list[str], columns: Mapping[str, str]) -> dict[int, str]:
    plain = [_plain(heading) for heading in headings]
    places: dict[int, str] = {}
    for name, title in columns.items():
        if spelling := next((s for s in map(_plain, [name, title, *OTHER_NAMES.get(name, ())]) if s in plain), None):
            places.setdefault(plain.index(spelling), name)
    return places


def _plain(heading: str) -> str:
    return re.sub(r"[\s_-]+", "", heading).casefold().rstrip(":")


def _fit(text: str, header: Header) -> tuple[int, int, bool]:
    """With a single column, the right separator is one that cuts no row in two."""
    below = (cells for number, cells in _cells(text, header.separator) if number > header.number)
    return len(header.places), len(header.headings), all(len(cells) <= len(header.headings) for cells in below)


def _below(text: str, header: Header) -> Iterator[Line]:
    lines = _cells(text, header.separator, strict=True)
    return (line for line in lines if line.number > header.number and line.cells != header.headings)


def _row(line: Line, header: Header) -> Row:
    if len(line.cells) > len(header.headings):
        raise ValidationError(
            f"Row {line.number} has more cells than row {header.number} has headings. "
            "Name every column, and put text that holds the separator in quotation marks."
        )
    row = Row(line.number, {}, {})
    for place, (heading, cell) in enumerate(zip_longest(header.headings, line.cells, fillvalue="")):
        if place in header.places:
            row.cells[header.places[place]] = cell
        elif cell:
            row.others[heading or f"column {place + 1}"] = cell
    return row
