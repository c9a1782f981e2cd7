"""The question for the model: a fixed opening, the lines that matter, and a list to fill from printed values."""

import json
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from guards import plain_json
from guards.checks.invoice import NAMES
from guards.evidence.invoice.answer import Answer, Option, distinct
from guards.evidence.invoice.values import ALWAYS_PRINTED, MONEY_FIELDS
from reviewqueue.llm.client import Message
from reviewqueue.workflows.kinds import Task

_CHOICES_IN_DOUBT = 5
_LABEL_WORDS = 4
_TOKENS_A_FIELD = 60
_SHORTEST_CODE = 4
_CODES = ("invoice_number", "tax_id")
# Fields whose values could be taken for each other.
_ALIKE = (MONEY_FIELDS, ("invoice_date", "due_date"), _CODES)
_INSTRUCTIONS = "Copy the fields from the invoice into a JSON list, in order. Use null for what is not printed."
_EXAMPLE = {
    "vendor": ("Larch Tools Ltd", "Larch Tools Ltd"),
    "invoice_number": ("invoice no 88", "88"),
    "invoice_date": ("date 25/03/2024", "2024-03-25"),
    "due_date": ("due date 08/04/2024", "2024-04-08"),
    "currency": ("GBP", "GBP"),
    "subtotal": ("subtotal 50.00", "50.00"),
    "tax": ("vat 20% 10.00", "10.00"),
    "total": ("total 60.00", "60.00"),
    "tax_id": ("vat no GB42", "GB42"),
}


def ask(task: Task, answers: Mapping[str, Answer], fields: Sequence[str]) -> dict[str, Any] | str:
    """The model's value for each of `fields`, or its raw text if that is not the list asked for."""
    shown = {field: _worth_showing(answers[field]) for field in fields}
    in_full = {} if any(answers[field].doubt for field in _CODES) else _cut_codes(shown)  # in doubt, its looks help
    items = [{"enum": _choices(field, shown, answers[field])} for field in fields]
    schema = {"type": "array", "prefixItems": items, "minItems": len(items), "maxItems": len(items)}
    lines = (_line(task.input.text, field, option) for field, options in shown.items() for option in options)
    messages = [*_opening(task, fields), {"role": "user", "content": "\n".join(dict.fromkeys(lines)) or "-"}]
    call = task.models.chat(messages, max_tokens=_TOKENS_A_FIELD * len(fields), schema=schema)
    try:
        values = plain_json.loads(call.text)
    except plain_json.NotPlainJson:
        return call.text
    if not isinstance(values, list) or len(values) != len(fields):
        return call.text
    return {
        field: in_full.get(value, value) if field in _CODES and isinstance(value, str) else value
        for field, value in zip(fields, values, strict=True)
    }


def _cut_codes(shown: dict[str, list[Option]]) -> dict[str, str]:
    """Each digit costs a token, so codes are cut in `shown` to a start that tells them apart. Gives the way back."""
    fields = [field for field in _CODES if field in shown]
    codes = {option.value for field in fields for option in shown[field]}
    length = next(n for n in count(_SHORTEST_CODE) if len({code[:n] for code in codes}) == len(codes))
    for field in fields:
        shown[field] = [option._replace(value=option.value[:length]) for option in shown[field]]
    return {code[:length]: code for code in codes}


def _worth_showing(answer: Answer) -> list[Option]:
    if answer.doubt:
        return distinct(answer.options)[:_CHOICES_IN_DOUBT]
    return [answer.best] if answer.best else []


def _choices(field: str, shown: Mapping[str, list[Option]], answer: Answer) -> list[str | None]:
    """Any value shown that is of the field's type. Null is offered only where the field may well be absent."""
    alike = next((group for group in _ALIKE if field in group), ())
    values = [option.value for option in distinct(o for name in (field, *alike) for o in shown.get(name, ()))]
    if not shown[field]:
        return [None]
    return [*values] if field in ALWAYS_PRINTED or not answer.doubt else [*values, None]


def _opening(task: Task, fields: Sequence[str]) -> list[Message]:
    instructions = f"{_INSTRUCTIONS} {task.guard.settings.prompt}".strip()
    return [
        {"role": "system", "content": f"{instructions}\nFields: {', '.join(NAMES[field] for field in fields)}."},
        {"role": "user", "content": "\n".join(line for line, _ in _EXAMPLE.values())},
        {"role": "assistant", "content": json.dumps([_EXAMPLE[field][1] for field in fields], separators=(",", ":"))},
    ]


def _line(text: str, field: str, option: Option) -> str:
    """A value after its label, which is in small letters because capitals cost twice the tokens."""
    if field == "currency":
        return option.value
    printed = text[option.span.start : option.span.end] if option.span and field.endswith("_date") else option.value
    return " ".join([*option.label.lower().split()[-_LABEL_WORDS:], *printed.split()])
