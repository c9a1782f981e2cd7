"""Reading a CSV file as people save it: any common separator, title rows, empty rows, headings in any case."""

import csv
import io
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from importlib import resources
from itertools import islice, zip_longest
from typing import NamedTuple

import webencodings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

MAX_BYTES = 20 * 1024 * 1024
SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # rows that are not empty
OTHER_NAMES = tomllib.loads(resources.files(__package__).joinpath("column_names.toml").read_text(encoding="utf-8"))
_TOTAL = re.compile(r"((sub|grand )?totals?|sum):?", re.IGNORECASE)
csv.field_size_limit(MAX_BYTES)

Cells = tuple[int, list[str]]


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
    headers = [found for separator in SEPARATORS if (found := _find_header(text, separator, columns, required))]
    if not headers:
        wanted = " and ".join(f"“{columns[name]}”" for name in required) or "the columns"
        raise ValidationError(f"The file needs a row of headings at its top that names {wanted}.")
    header = max(headers, key=lambda header: _fit(text, header))
    names = [_plain(heading) for heading in header.headings if heading]
    if len(set(names)) < len(names):
        raise ValidationError(f"Row {header.number}: two columns have the same heading.")
    rows = list(islice(_rows(text, header), limit + 1))
    if not 0 < len(rows) <= limit:
        raise ValidationError(
            f"The file has more than {limit:,} rows." if rows else "There is nothing below the headings."
        )
    if _TOTAL.fullmatch(next(filter(None, [*rows[-1].others.values(), *rows[-1].cells.values()]), "")):
        raise ValidationError(f"Row {rows[-1].number} looks like a total of the others. Take it out of the file.")
    return rows


def refuse_rows(faults: Mapping[int, str]) -> None:
    if faults:
        named = [f"Row {number}: {fault}" for number, fault in islice(faults.items(), 20)]
        raise ValidationError([*named, f"Nothing was added, because of {len(faults):,} such row(s)."])


def _cells(text: str, separator: str, *, strict: bool = False) -> Iterator[Cells]:
    number = 0
    try:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
        for number, cells in enumerate(reader, 1):
            cells = [cell.strip() for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if "".join(cells).strip("-=_`"):  # a ruled line is an empty row, too
                yield number, cells
    except csv.Error:
        raise ValidationError(f"Row {number + 1}: a quotation mark is not closed, or text follows it.") from None


def _find_header(text: str, separator: str, columns: Mapping[str, str], required: Collection[str]) -> Header | None:
    """The first row that names most of the columns: a title such as “Question” may name one, too."""
    top = islice(_cells(text, separator), HEADER_WITHIN)
    headers = [Header(separator, number, cells, _places(cells, columns)) for number, cells in top]
    if not columns:
        wide = [header for header in headers if len(header.headings) > 1]
        return next(iter(wide if len(wide) > len(headers) // 2 else headers), None)
    named = [header for header in headers if header.places and set(required) <= set(header.places.values())]
    return max(named, key=lambda header: len(header.places), default=None)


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


def _rows(text: str, header: Header) -> Iterator[Row]:
    for number, cells in _cells(text, header.separator, strict=True):
        if number <= header.number or cells == header.headings:
            continue
        if len(cells) > len(header.headings):
            raise ValidationError(
                f"Row {number} has more cells than row {header.number} has headings. "
                "Name every column, and put text that holds the separator in quotation marks."
            )
        row = Row(number, {}, {})
        for place, (heading, cell) in enumerate(zip_longest(header.headings, cells, fillvalue="")):
            if place in header.places:
                row.cells[header.places[place]] = cell
            elif cell:
                row.others[heading or f"column {place + 1}"] = cell
        yield row
