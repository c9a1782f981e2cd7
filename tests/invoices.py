"""The invented invoices under tests/data/invoices, and short ways to read and judge one."""

import tomllib
from pathlib import Path

from guards import Guard
from guards.kinds.invoice import FIELDS, reading_of

DOCUMENTS = {
    name: document
    for path in sorted((Path(__file__).parent / "data" / "invoices").glob("*.toml"))
    for name, document in tomllib.loads(path.read_text(encoding="utf-8")).items()
}


def labelled(name):
    values = [None if value == "-" else value for value in DOCUMENTS[name]["fields"].split(" | ")]
    return dict(zip(FIELDS, values, strict=True))


def own_reading(text, settings=None, context=None):
    guard = Guard("invoice", settings)
    answers = reading_of(guard.settings, guard.read_input({"text": text}), context or {}).answers
    return {field: answer.value for field, answer in answers.items()}


def judged(text, settings=None, context=None, **changes):
    """The verdict on code's own reading, with `changes` made to it."""
    output = own_reading(text, settings, context) | changes
    return Guard("invoice", settings).judge({"text": text}, output, context)


def reasons(verdict):
    return [f"{found.guard} {found.field or ''}".strip() for found in verdict.errors]
