"""Records as CSV that is safe to open in a spreadsheet, or as JSON Lines that keep every value exactly."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from reviewqueue.workflows.kinds import Json

ROWS_PER_WRITE = 200
_NUMBER = re.compile(r"-\d+(\.\d+)?(e[+-]?\d+)?", re.ASCII)
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# A spreadsheet that expects semicolons starts a new cell at each, and at each line break, whatever the quotes say.
_INNER_FORMULA = re.compile(r"(?<=[;\t\r\n])(?=[ \"]*(?:=|[+\-@][^\s\d]))")


def json_lines(records: Iterable[Json]) -> Iterator[str]:
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    while text := "".join(islice(lines, ROWS_PER_WRITE)):
        yield text


def csv_lines(records: Iterable[Json], columns: Sequence[str], fields: Sequence[str]) -> Iterator[str]:
    """`columns` are the record's own; `fields` are its result's. With no fields, the result is one column."""
    names = [f"result.{name}" if name in (*columns, "metadata") else name for name in fields] or ["result"]
    yield "\ufeff" + _written([[*columns, *names, "metadata"]])  # the mark tells Excel that it is UTF-8
    rows = ([*(r[name] for name in columns), *_spread(r["result"], fields), r["metadata"]] for r in records)
    while text := _written(islice(rows, ROWS_PER_WRITE)):
        yield text


def _spread(result: Any, fields: Sequence[str]) -> list[Any]:
    if fields and isinstance(result, dict):
        return [result.get(name) for name in fields]
    return [result, *[None] * (len(fields) - 1)]


def _written(rows: Iterable[list[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    return text.getvalue()


def cell(value: Any) -> str:
    """An apostrophe makes a would-be formula text. A negative amount stays a number."""
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = f"'{text}"
    return _INNER_FORMULA.sub("'", text)
