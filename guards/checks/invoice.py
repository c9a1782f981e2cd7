"""Is each proposed field what the document says, in that role?"""

from collections.abc import Iterator, Mapping
from typing import Any

from guards.evidence.invoice.answer import Answer, Option, distinct
from guards.evidence.invoice.reading import Reading
from guards.evidence.invoice.values import same
from guards.findings import Finding, Span

NAMES = {
    "vendor": "seller",
    "invoice_number": "invoice number",
    "invoice_date": "invoice date",
    "due_date": "due date",
    "currency": "currency",
    "subtotal": "subtotal",
    "tax": "tax",
    "total": "total",
    "tax_id": "seller's tax id",
}
_RIVALS_SHOWN = 3


def check_fields(reading: Reading, proposal: Mapping[str, Any]) -> Iterator[Finding]:
    if reading.title.kind == "other":
        spans = (reading.title.span,) if reading.title.span else ()
        yield Finding("not_an_invoice", None, "This document says that it is something other than an invoice.", spans)
    for field, answer in reading.answers.items():
        if answer.doubt:
            yield Finding(
                answer.doubt.guard, field, answer.doubt.message, _spans(*distinct(answer.options)[:_RIVALS_SHOWN])
            )
        elif not any(same(field, right, proposal[field]) for right in (answer.value, *answer.also_right)):
            yield _mismatch(field, answer, proposal[field])
        elif answer.warning:
            yield Finding(answer.warning.guard, field, answer.warning.message, _spans(*answer.options[:1]), "warning")


def _mismatch(field: str, answer: Answer, proposed: Any) -> Finding:
    name = NAMES[field]
    if proposed is None:
        return Finding(
            "left_out", field, f"The {name} is printed ({answer.value}) but was left out.", _spans(answer.best)
        )
    instead = f"The document gives “{answer.value}”." if answer.best else f"The document gives no {name}."
    printed = next((option for option in answer.options if same(field, option.value, proposed)), None)
    if printed and answer.warning:
        return Finding(
            answer.warning.guard, field, f"This {name} fails its check digit or is not the seller's.", _spans(printed)
        )
    if printed:
        message = f"This is on the document, but it is not the {name}. {instead}"
        return Finding("wrong_role", field, message, _spans(answer.best, printed))
    return Finding("not_in_source", field, f"This {name} is not on the document. {instead}", _spans(answer.best))


def _spans(*options: Option | None) -> tuple[Span, ...]:
    return tuple(dict.fromkeys(option.span for option in options if option and option.span))
