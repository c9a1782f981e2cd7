"""The question for the model: a fixed opening, the lines that matter, and a list to fill from printed values."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from guards import plain_json
from guards.checks.invoice import NAMES
from guards.evidence.invoice.answer import Answer, Option, distinct
from reviewqueue.llm.client import Message
from reviewqueue.workflows.kinds import Task

_CHOICES = 4
_LONGEST_LABEL = 30
_TOKENS_A_FIELD = 40
_INSTRUCTIONS = (
    "Copy the fields asked for from the invoice into a JSON list, in order. Use null for what is not printed."
)
_EXAMPLE = {
    "vendor": ("Larch Tools Ltd", "Larch Tools Ltd"),
    "invoice_number": ("Invoice No: 88", "88"),
    "invoice_date": ("Date: 25/03/2024", "2024-03-25"),
    "due_date": ("", None),
    "currency": ("", "GBP"),
    "subtotal": ("Subtotal 50.00", "50.00"),
    "tax": ("VAT 20% 10.00", "10.00"),
    "total": ("Total £60.00", "60.00"),
    "tax_id": ("VAT No: GB42", "GB42"),
}


def ask(task: Task, answers: Mapping[str, Answer], fields: Sequence[str]) -> dict[str, Any] | str:
    """The model's value for each of `fields`, or its raw text if that is not the list asked for."""
    choices = {field: _choices(answers[field], len(fields) > 3) for field in fields}
    items = [
        {"enum": [*(option.value for option in choices[field]), *_blank(field, choices[field])]} for field in fields
    ]
    schema = {"type": "array", "prefixItems": items, "minItems": len(items), "maxItems": len(items)}
    excerpt = _excerpt(task.input.text, [option for options in choices.values() for option in options])
    messages = [*_opening(task, fields), {"role": "user", "content": excerpt}]
    call = task.models.chat(messages, max_tokens=_TOKENS_A_FIELD * len(fields), schema=schema)
    try:
        values = plain_json.loads(call.text)
    except plain_json.NotPlainJson:
        return call.text
    return (
        dict(zip(fields, values, strict=True)) if isinstance(values, list) and len(values) == len(fields) else call.text
    )


def _choices(answer: Answer, brief: bool) -> list[Option]:
    """A field that code has settled gets one rival, which keeps the question about all fields short."""
    if answer.doubt or not brief:
        return distinct(answer.options)[: _CHOICES if brief else 2 * _CHOICES]
    return distinct(answer.options)[:2] if answer.best else []


def _blank(field: str, choices: list[Option]) -> list[None]:
    return [] if choices and field in ("vendor", "invoice_date", "total") else [None]


def _opening(task: Task, fields: Sequence[str]) -> list[Message]:
    asked = ", ".join(NAMES[field] for field in fields)
    return [
        {"role": "system", "content": f"{_INSTRUCTIONS} {task.guard.settings.prompt}".strip() + f"\nFields: {asked}."},
        {"role": "user", "content": "\n".join(line for line, _ in _EXAMPLE.values() if line)},
        {"role": "assistant", "content": json.dumps([_EXAMPLE[field][1] for field in fields], separators=(",", ":"))},
    ]


def _excerpt(text: str, options: list[Option]) -> str:
    """Each value after its label, in the order of the document."""
    lines = []
    for option in sorted((option for option in options if option.span), key=lambda option: option.span or ()):
        start, end, _ = option.span or (0, 0, "")
        label = option.label[-_LONGEST_LABEL:]
        lines.append(re.sub(r"\s+", " ", f"{label} {text[start:end]}".strip()))
    return "\n".join(dict.fromkeys(lines))
