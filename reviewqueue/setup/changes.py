"""What differs between two versions' settings, line by line."""

from collections.abc import Iterator
from difflib import unified_diff
from itertools import islice
from typing import NamedTuple

from django import forms

from reviewqueue.setup.forms.generated import SettingsForm
from reviewqueue.workflows.kinds import Json

MAX_LINES = 300
SIGNS = {"+": "added", "-": "removed", " ": "kept", "@": "gap"}


class Change(NamedTuple):
    title: str
    lines: list[tuple[str, str]]  # what happened to the line, and its text


def changes(kind: str, before: Json, after: Json) -> Iterator[Change]:
    for old, new in zip(SettingsForm(kind, before), SettingsForm(kind, after), strict=True):
        if repr(old.initial) != repr(new.initial):
            diff = islice(unified_diff(_lines(old), _lines(new), n=2, lineterm=""), 3, None)  # past the headers
            lines = [(SIGNS[line[0]], "…" if line[0] == "@" else line[1:]) for line in diff]
            more = [("gap", f"and {len(lines) - MAX_LINES:,} more lines")] * (len(lines) > MAX_LINES)
            yield Change(str(new.label), lines[:MAX_LINES] + more or [("gap", "Only line breaks differ.")])


def _lines(field: forms.BoundField) -> list[str]:
    value = field.value()
    if isinstance(value, bool):
        return ["Yes" if value else "No"]
    return ("" if value is None else str(value)).splitlines() or ["(empty)"]
