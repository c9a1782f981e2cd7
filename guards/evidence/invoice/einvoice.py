"""An e-invoice's own fields, held against the page that is printed with them."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from guards.evidence.invoice.answer import Answer, Doubt, Option
from guards.evidence.invoice.figures import money
from guards.evidence.invoice.names import is_named_in
from guards.evidence.invoice.numbering import SEVERAL
from guards.evidence.invoice.sheet import Sheet
from guards.evidence.invoice.titles import Title
from guards.evidence.invoice.values import MONEY_FIELDS, same
from guards.evidence.invoice.words import key

LABEL = "E-invoice data"
_ESSENTIAL = ("vendor", "invoice_number", "invoice_date", "total")
_DIFFERS = Doubt("xml_differs", "The data inside this file and its printed page say different things.")
_ABSENT = Doubt("xml_differs", "The data inside this file gives a value that is not on its printed page.")


def from_xml(
    xml: Mapping[str, Any], printed: Mapping[str, Answer], title: Title, page: Sheet | None
) -> tuple[dict[str, Answer], Title, Decimal]:
    """The answers, the title and the amount paid. `page` is None for a bare XML file."""
    answers = {field: _answer(field, xml.get(field), answer, page) for field, answer in printed.items()}
    kind = xml.get("document_type") or "invoice"
    if kind not in ("invoice", "credit_note") or (page and title.kind == "other"):
        kind = "other"
    elif page and title.kind == "credit_note":
        kind = title.kind
    total = Decimal(xml.get("total") or 0)
    return answers, title._replace(kind=kind), total - Decimal(xml.get("amount_due") or total)


def _answer(field: str, value: str | None, printed: Answer, page: Sheet | None) -> Answer:
    if value is None:
        if field in _ESSENTIAL:
            return Answer(printed.best, printed.others, doubt=Doubt("unsettled", "The e-invoice data leaves this out."))
        if page and not printed.doubt and not printed.warning:
            return replace(printed, also_right=(*printed.also_right, None))
        return Answer(None, printed.options)
    value = money(Decimal(value)) if field in MONEY_FIELDS else value
    matching = next((option for option in printed.options if _agree(field, option.value, value)), None)
    best = Option(value, matching.span if matching else None, LABEL)
    doubt = _against_page(field, value, printed, bool(matching) or _is_on(page, field, value)) if page else None
    return Answer(best, printed.options, doubt=doubt, confirmed=True)


def _against_page(field: str, value: str, printed: Answer, on_page: bool) -> Doubt | None:
    if printed.doubt == SEVERAL:
        return SEVERAL
    if field in _ESSENTIAL and not on_page:
        return _ABSENT
    if printed.doubt or not (printed.best and printed.best.span):
        return None
    # Which of several names, ids and subtotals is meant is the reader's guess; money and dates are not.
    if field in ("vendor", "subtotal", "tax_id") and on_page:
        return None
    agrees = any(right and _agree(field, right, value) for right in (printed.value, *printed.also_right))
    return None if agrees else _DIFFERS


def _agree(field: str, printed: str, value: str) -> bool:
    if field in MONEY_FIELDS:
        return abs(Decimal(printed)) == abs(Decimal(value))  # a credit note may be printed with either sign
    return same(field, printed, value)


def _is_on(page: Sheet, field: str, value: str) -> bool:
    if field in MONEY_FIELDS:
        return any(abs(amount.value) == abs(Decimal(value)) for amount in page.amounts)
    if field == "vendor":
        # A long name may be wrapped around its label.
        return is_named_in(page.text, value) or all(key(word) in key(page.text) for word in value.split()[:12])
    return key(value) in key(page.text)
