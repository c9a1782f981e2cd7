"""A whole document, read into an answer for each field."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from guards.evidence.invoice.answer import Answer, Doubt
from guards.evidence.invoice.countries import find_countries
from guards.evidence.invoice.currency import read_currency
from guards.evidence.invoice.dating import read_dates
from guards.evidence.invoice.einvoice import from_xml
from guards.evidence.invoice.identifiers import find_identifiers
from guards.evidence.invoice.ledger import Ledger
from guards.evidence.invoice.numbering import read_number
from guards.evidence.invoice.parties import find_blocks
from guards.evidence.invoice.payment import amount_paid
from guards.evidence.invoice.rules import follow
from guards.evidence.invoice.seller import read_seller
from guards.evidence.invoice.sheet import Sheet
from guards.evidence.invoice.tax_ids import read_tax_id
from guards.evidence.invoice.taxes import read_subtotal, read_tax
from guards.evidence.invoice.titles import Title, read_title
from guards.evidence.invoice.totals import read_total
from guards.evidence.invoice.values import MONEY_FIELDS

_CONTEXT = ("pages", "scanned", "unsure", "einvoice", "rules")
_BLURRED = Doubt("unsure_scan", "The scan is hard to read here, and nothing else on it confirms this value.")
_MAY_BE_PAID = Doubt("balance", "This may be paid already, in part or in full. Check the amount due.")


@dataclass(frozen=True)
class Reading:
    answers: Mapping[str, Answer]
    title: Title
    paid: Decimal  # how much of the total is already settled

    @property
    def paid_in_full(self) -> bool:
        return bool(self.paid) and self.paid == Decimal(self.answers["total"].value or 0)


def read(text: str, date_order: str | None, currency: str | None, context: Mapping[str, Any]) -> Reading:
    """Proposing, judging and highlighting all ask for the same reading, so the last few are kept."""
    return _read(
        text, date_order, currency, json.dumps({name: context[name] for name in _CONTEXT if context.get(name)})
    )


@lru_cache(maxsize=8)
def _read(text: str, date_order: str | None, currency: str | None, known: str) -> Reading:
    context = json.loads(known)
    sheet = Sheet(text)
    ledger, title, blocks = Ledger(sheet), read_title(sheet), find_blocks(sheet)
    identifiers, mentions = find_identifiers(sheet), find_countries(sheet)
    countries = {mention.country for mention in mentions}
    seller = read_seller(sheet, blocks, [end for _, end in context.get("pages", ())], ledger.at_till)
    issued, due = read_dates(sheet, title, countries, date_order, ledger.at_till)
    total, figure = read_total(ledger)
    tax = read_tax(ledger, figure)
    answers = {
        "vendor": seller,
        "invoice_number": read_number(sheet, identifiers, title, ledger.at_till),
        "invoice_date": issued,
        "due_date": due,
        "currency": read_currency(ledger, figure, countries, currency),
        "subtotal": read_subtotal(ledger, figure, tax),
        "tax": tax,
        "total": total,
        "tax_id": read_tax_id(sheet, identifiers, blocks, seller, mentions),
    }
    paid = amount_paid(ledger, figure, title.kind == "receipt", bool(due.best)) if figure else Decimal(0)
    if paid is None:
        paid, answers["total"] = Decimal(0), replace(total, doubt=total.doubt or _MAY_BE_PAID)
    if xml := context.get("einvoice"):
        return Reading(*from_xml(xml, answers, title, sheet if context.get("pages") else None))
    for rule in context.get("rules", ()):
        answers[rule["field"]] = follow(rule, answers[rule["field"]], sheet)
    unsure = context.get("unsure", ())
    answers = {
        name: _as_scanned(name, answer, unsure, context.get("scanned", False)) for name, answer in answers.items()
    }
    return Reading(answers, title, paid)


def _as_scanned(name: str, answer: Answer, unsure: list[list[int]], scanned: bool) -> Answer:
    if answer.doubt:
        return answer
    if scanned and answer.warning:
        return replace(answer, doubt=answer.warning, warning=None)  # likelier misread than misprinted
    if answer.confirmed or not answer.best or not (span := answer.best.span) or name == "currency":
        return answer
    # A misread digit can be confident, so a scanned amount always needs its sum.
    if (scanned and name in MONEY_FIELDS) or any(start < span.end and span.start < end for start, end in unsure):
        return replace(answer, doubt=_BLURRED)
    return answer
