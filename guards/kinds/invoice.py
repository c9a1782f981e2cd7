"""Invoices and receipts: every field must be on the document, in that role."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel, Field

from guards.checks.invoice import NAMES, check_fields
from guards.evidence.invoice.answer import distinct
from guards.evidence.invoice.figures import money
from guards.evidence.invoice.reading import Reading, read
from guards.evidence.invoice.values import MONEY_FIELDS
from guards.findings import Candidate, Span
from guards.kinds import MAX_TEXT, Case, CommonSettings, Kind

MOST_CANDIDATES = 9


class Settings(CommonSettings):
    date_order: Literal["DMY", "MDY"] | None = Field(
        None, title="Date order", description="How to read 03/04/2026. Unset: held unless the document shows it."
    )
    currency: str | None = Field(
        None, pattern="^[A-Z]{3}$", title="Usual currency", description="Such as EUR, for documents that do not say."
    )
    ask_model: Literal["when_needed", "always"] = Field(
        "when_needed", title="Ask the model", description="Only where code finds nothing, or about every field."
    )
    read_xml: bool = Field(
        True, title="Read e-invoice data", description="Use the XML inside a Factur-X or ZUGFeRD PDF."
    )


class Input(BaseModel):
    text: str = Field(max_length=MAX_TEXT)


_TEXT = {"type": ["string", "null"], "minLength": 1, "maxLength": 300}
_DATE = {"type": ["string", "null"], "format": "date"}
_MONEY = {
    "type": ["string", "number", "null"],
    "pattern": r"^-?[0-9]{1,15}(\.[0-9]{1,6})?$",
    "exclusiveMinimum": -(10**15),
    "exclusiveMaximum": 10**15,
}
_SHAPES: dict[str, dict[str, Any]] = {
    "invoice_date": _DATE,
    "due_date": _DATE,
    "currency": {"type": ["string", "null"], "pattern": "^[A-Z]{3}$"},
    **dict.fromkeys(MONEY_FIELDS, _MONEY),
}
FIELDS = {field: _SHAPES.get(field, _TEXT) | {"title": name.capitalize()} for field, name in NAMES.items()}
_ADDED = {"document_type": {"title": "Document type"}, "amount_due": {"title": "Amount due"}}
# What a person may put in their place, as the context's `corrections`.
CORRECTIONS: dict[str, dict[str, Any]] = {
    "document_type": _ADDED["document_type"] | {"enum": [None, "invoice", "receipt", "credit_note", "other"]},
    "amount_due": _ADDED["amount_due"] | _MONEY,
}
_SCHEMA = {"type": "object", "properties": FIELDS | _ADDED, "required": list(FIELDS)}


def reading_of(settings: Settings, input: Input, context: Mapping[str, Any]) -> Reading:
    return read(input.text, settings.date_order, settings.currency, context)


def _reading(case: Case[Settings, Input]) -> Reading:
    return reading_of(case.settings, case.input, case.context)


def _finish(case: Case[Settings, Input]) -> dict[str, Any]:
    """Money as decimal strings, and what keeps a credit note or a prepaid invoice from being paid in full."""
    reading, result = _reading(case), {field: case.proposal[field] for field in FIELDS}
    result |= {field: money(Decimal(str(result[field]))) for field in MONEY_FIELDS if result[field] is not None}
    kind = reading.title.kind or ("receipt" if reading.paid_in_full else "invoice")
    total, corrections = Decimal(result["total"] or 0), case.context.get("corrections", {})
    kind = corrections.get("document_type", "credit_note" if total < 0 and kind != "other" else kind)
    if "amount_due" in corrections:
        due = Decimal(str(corrections["amount_due"]))
    elif result["total"] is None:
        return result | {"document_type": kind, "amount_due": None}
    else:
        due = Decimal(0) if reading.paid_in_full else max(abs(total) - abs(reading.paid), Decimal(0))
    return result | {"document_type": kind, "amount_due": money(-abs(due) if kind == "credit_note" else due)}


def _evidence(case: Case[Settings, Input]) -> Iterator[Candidate]:
    for field, answer in _reading(case).answers.items():
        for option in distinct(answer.options)[:MOST_CANDIDATES]:
            yield Candidate(field, option.value, option.span or Span(0, 0), option.label)


KIND = Kind(
    settings=Settings,
    input=Input,
    schema=lambda settings: _SCHEMA,
    source=lambda input: input.text,
    checks=(lambda case: check_fields(_reading(case), case.proposal),),
    finish=_finish,
    evidence=_evidence,
)
