"""The seller's tax id: by its check digit where the scheme has one, else by its label."""

import re
from functools import lru_cache
from importlib import import_module
from typing import NamedTuple

from guards.evidence.invoice.answer import Answer, Doubt, Option, distinct, unsettled
from guards.evidence.invoice.countries import Mention
from guards.evidence.invoice.identifiers import Identifier
from guards.evidence.invoice.parties import Block
from guards.evidence.invoice.sheet import Cell, Label, Sheet
from guards.evidence.invoice.words import key
from guards.findings import Span
from guards.wordlists import load

_MOST_IDS = 40
_NEAR_ROWS = 8
_UNLABELLED = re.compile(
    r"\b(?:\d\d[A-Z]{5}\d{4}[A-Z][A-Z\d]Z[A-Z\d]|[A-Z]{1,3}\d{8,11}(?:B\d\d)?|\d{9}RT\d{4})\b", re.ASCII
)
_MISPRINTED = Doubt("check_digit", "The printed tax id fails its check digit, so it is left out.")


class TaxId(NamedTuple):
    option: Option
    label: Label
    cell: Cell
    valid: bool | None  # None if its scheme has no check digit


def compact(tax_id: str) -> str:
    return key(tax_id).upper()


def read_tax_id(
    sheet: Sheet, identifiers: list[Identifier], blocks: list[Block], seller: Answer, countries: list[Mention]
) -> Answer:
    found = _find(sheet, identifiers, " ".join(sorted({mention.country for mention in countries})))
    others = tuple(distinct(tax_id.option for tax_id in found))
    cells = {side: {c for block in blocks if block.side == side for c in block.cells} for side in ("seller", "buyer")}
    bought = {
        t.option.value for t in found if t.label.has("customer", "buyer") or t.cell in cells["buyer"] - cells["seller"]
    }
    claims = [tax_id for tax_id in found if tax_id.option.value not in bought]
    claims = [tax_id for tax_id in claims if tax_id.cell in cells["seller"] or tax_id.label.has("seller")] or claims
    main = [tax_id for tax_id in claims if not tax_id.label.has("local_id")] or claims
    if len({tax_id.option.value for tax_id in main}) > 1:
        main = _by_place(sheet, main, seller)
    if not main:
        return Answer(None, others)
    best = main[0]
    if len({tax_id.option.value for tax_id in main}) > 1 or _of_buyers_country(sheet, best, cells["buyer"], countries):
        return Answer(best.option, others, doubt=unsettled("It is not clear which tax id is the seller's."))
    local = [tax_id.option for tax_id in claims if tax_id.label.has("local_id") and tax_id.valid is not False]
    if best.valid is False:
        return Answer(None, others, tuple(option.value for option in local), warning=_MISPRINTED)
    repeated = sum(tax_id.option.value == best.option.value for tax_id in found) > 1
    return Answer(best.option, others, tuple(option.value for option in local), confirmed=bool(best.valid) or repeated)


def _find(sheet: Sheet, identifiers: list[Identifier], countries: str) -> list[TaxId]:
    found: list[TaxId] = []
    for identifier in identifiers:
        label, value = identifier.label, compact(identifier.value)
        if (
            len(found) >= _MOST_IDS
            or not label.has("tax_id", "tax")
            or label.has("invoice", "receipt", "total", "amount")
        ):
            continue
        if not 8 <= len(value) <= 20 or sum(map(str.isdigit, value)) < 5 or re.search(r"\d[.]\d\d$", identifier.value):
            continue
        word, _, rest = identifier.value.partition(" ")
        if word.isalpha() and _valid(compact(rest), ""):  # the last word of its label, as in "TVA CEE FR40..."
            span = identifier.span._replace(start=identifier.span.end - len(rest))
            identifier, value = identifier._replace(value=rest, span=span), compact(rest)
        option = Option(identifier.value.replace(" ", ""), identifier.span, label.text)
        found.append(TaxId(option, label, identifier.cell, _valid(value, key(label.text))))
    known = {tax_id.option.span.end for tax_id in found if tax_id.option.span}
    for match in _UNLABELLED.finditer(sheet.masked):
        if match.end() not in known and len(found) < _MOST_IDS and _valid(match[0], countries):
            label = sheet.label_before(match.start(), match.start() - 40)
            if label.has("tax", "tax_id") or not label.has("invoice", "number", "order", "reference"):
                option = Option(match[0], Span(*match.span()), label.text)
                found.append(TaxId(option, label, sheet.cell_at(match.start()), True))
    return found


@lru_cache(maxsize=1024)
def _valid(value: str, label: str) -> bool | None:
    for scheme in load("tax_ids")["schemes"]:
        if re.fullmatch(scheme["shape"], value) and re.search(scheme.get("label", ""), label):
            return bool(import_module(f"stdnum.{scheme['check']}").is_valid(value))
    return None


def _by_place(sheet: Sheet, claims: list[TaxId], seller: Answer) -> list[TaxId]:
    """An id in the small print at the foot is the issuer's; failing that, one right under the seller's name."""
    last_money = max(sheet.money_rows, default=len(sheet.rows))
    at_foot = [tax_id for tax_id in claims if tax_id.cell.row > last_money or tax_id.cell.row >= len(sheet.rows) - 4]
    if at_foot or not seller.best or not seller.best.span:
        return at_foot or claims
    name = sheet.cell_at(seller.best.span.start)
    under = [name, *sheet.column(name, 1, _NEAR_ROWS)]
    return [tax_id for tax_id in claims if tax_id.cell in under] or claims


def _of_buyers_country(sheet: Sheet, tax_id: TaxId, buyer: set[Cell], countries: list[Mention]) -> bool:
    """Some billing services print the customer's VAT number in the heading, with nothing to say whose it is."""
    prefix = tax_id.option.value[:2]
    of_buyer = {mention.country for mention in countries if sheet.cell_at(mention.position) in buyer}
    elsewhere = {mention.country for mention in countries if sheet.cell_at(mention.position) not in buyer}
    return prefix in of_buyer and bool(elsewhere) and prefix not in elsewhere
