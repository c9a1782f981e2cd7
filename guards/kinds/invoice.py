"""Invoices and receipts: every field must be on the document, in that role."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from guards.findings import Finding
from guards.kinds import MAX_TEXT, Case, CommonSettings, Kind


class Settings(CommonSettings):
    date_order: Literal["DMY", "MDY"] | None = None
    currency: str | None = None
    ask_model: Literal["when_needed", "always"] = "when_needed"
    read_xml: bool = True


class Input(BaseModel):
    text: str = Field(max_length=MAX_TEXT)


TEXT = {"type": ["string", "null"], "minLength": 1, "maxLength": 300}
DATE = {"type": ["string", "null"], "format": "date"}
MONEY = {"type": ["string", "number", "null"], "pattern": r"^-?[0-9]{1,15}(\.[0-9]{1,6})?$"}
FIELDS = {
    "vendor": TEXT | {"title": "Seller"},
    "invoice_number": TEXT | {"title": "Invoice number"},
    "invoice_date": DATE | {"title": "Invoice date"},
    "due_date": DATE | {"title": "Due date"},
    "currency": {"type": ["string", "null"], "pattern": "^[A-Z]{3}$", "title": "Currency"},
    "subtotal": MONEY | {"title": "Subtotal"},
    "tax": MONEY | {"title": "Tax"},
    "total": MONEY | {"title": "Total"},
    "tax_id": TEXT | {"title": "Seller's tax id"},
}
ADDED = {
    "document_type": {"type": "string", "title": "Document type"},
    "amount_due": MONEY | {"title": "Amount due"},
}


def _total(case: Case[Settings, Input]) -> Any:
    if case.proposal["total"] is None or str(case.proposal["total"]) not in case.input.text:
        yield Finding("not_in_source", "total", "This total is not on the invoice.")


KIND = Kind(
    settings=Settings,
    input=Input,
    schema=lambda settings: {"type": "object", "properties": FIELDS | ADDED, "required": list(FIELDS)},
    source=lambda input: input.text,
    checks=(_total,),
    finish=lambda case: case.proposal | {"document_type": "invoice", "amount_due": case.proposal["total"]},
)
