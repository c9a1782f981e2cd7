"""The invoice's own number, as against those of orders, accounts and customers."""

import re
from itertools import islice

from guards.evidence.invoice.answer import Answer, Doubt, distinct, unsettled
from guards.evidence.invoice.identifiers import Identifier, unlabelled_codes
from guards.evidence.invoice.sheet import Sheet
from guards.evidence.invoice.titles import Title
from guards.evidence.invoice.words import key

SEVERAL = Doubt("several_invoices", "This file seems to hold more than one invoice.")
_FOREIGN = (
    "other", "order", "customer", "buyer", "seller", "previous", "tax_id", "register", "contact", "bank", "address",
    "not_invoice", "total", "amount", "count", "paid", "due", "fee", "minor", "heading", "discount",
    "short_form",
)  # fmt: skip
_MOST_CODES = 60
_MONEY = re.compile(r"[\d. ]+[.,]\d\d")


def read_number(sheet: Sheet, identifiers: list[Identifier], title: Title, at_till: bool) -> Answer:
    ranked = [(rank, found) for found in identifiers if (rank := _rank(sheet, found, title)) is not None]
    ranked.sort(key=lambda pair: pair[0])
    claims = [found for rank, found in ranked if rank == ranked[0][0]]
    rest = [
        found.option for found in identifiers if not found.label.has("contact", "bank", "tax", "tax_id", "register")
    ]
    loose = list(islice(unlabelled_codes(sheet), _MOST_CODES))
    others = tuple(distinct([*(found.option for _, found in ranked), *rest, *loose]))
    if not claims:
        known = {found.value for found in identifiers if found.label.has(*_FOREIGN)}
        unexplained = any(option.value not in known for option in others)
        if title.kind in ("invoice", "credit_note") and unexplained and not at_till:
            return Answer(None, others, doubt=unsettled("No number is marked as the invoice's own."))
        return Answer(None, others)
    best, rank = claims[0], ranked[0][0]
    confirmed = sheet.text.count(best.value) > 1
    rivals = [found for found in claims if key(found.value) != key(best.value)]
    if any(key(found.label.text) == key(best.label.text) for found in rivals):
        return Answer(best.option, others, doubt=SEVERAL)
    if rivals:
        return Answer(best.option, others, doubt=unsettled("More than one number could be the invoice's own."))
    if rank == _UNSURE:
        return Answer(best.option, others, doubt=unsettled("This is not plainly marked as the invoice's number."))
    next_row = [cell for row in sheet.rows[best.cell.row + 1 : best.cell.row + 2] for cell in row]
    if len(best.value) < 3 and any(sheet.text[cell.start : cell.end].isdigit() for cell in next_row):
        return Answer(best.option, others, doubt=unsettled("The number may go on in the next line."))
    return Answer(best.option, others, also_right=(None,) if rank == _BARE else (), confirmed=confirmed)


_OWN, _NAMED, _RECEIPT_NUMBER, _RECEIPT, _DOCUMENT, _BARE, _UNSURE = range(7)


def _rank(sheet: Sheet, found: Identifier, title: Title) -> int | None:
    label = found.label
    if _MONEY.fullmatch(found.value) or sheet.label(found.span.end, found.span.end + 2).has("days"):
        return None
    leading = sheet.label(found.cell.start, found.span.start)
    if leading.has("register") and not label.has("invoice", "receipt", "credit"):
        return None  # a page of the company register
    if label.has(*_FOREIGN):
        # "Your invoice number" and "Payment receipt no." are its own; "Order/invoice no." may be.
        if not (label.has("invoice", "receipt") and label.has("number")) or label.has("other", "previous", "tax_id"):
            return None
        return _UNSURE if label.has("order", "not_invoice", "discount") else _DOCUMENT
    if label.has("tax") and not label.has("invoice", "receipt"):
        return None
    if label.has("credit") or (label.has("invoice") and title.kind != "credit_note"):
        if label.unknown > (2 if label.has("number") else 0):
            return _UNSURE
        return _OWN if label.has("number") and not label.unknown and not label.has("reference") else _NAMED
    if label.has("receipt") and label.has("number") and label.unknown == 1:
        return _DOCUMENT
    if label.unknown or (label.has("date") and not label.has("number")):
        return None
    if label.has("receipt"):
        return _RECEIPT_NUMBER if label.has("number") else _RECEIPT
    if label.has("document"):
        return _DOCUMENT
    if label.has("invoice"):
        return _BARE if title.row is not None and found.cell.row - title.row <= 3 else _UNSURE
    by_title = title.row is not None and -1 <= found.cell.row - title.row <= 4
    by_date = _heads_a_column_beside_the_date(sheet, found) or _stands_over_the_invoice_date(sheet, found)
    by_title = by_title or (title.row is not None and by_date)
    return _BARE if by_title and label.has("number") and not label.has("reference") and _alone(sheet, found) else None


def _heads_a_column_beside_the_date(sheet: Sheet, found: Identifier) -> bool:
    row = found.cell.row
    dated = any(sheet.label_of(cell).has("date") for cell in sheet.rows[row][:12])
    return dated and sheet.cell_at(found.span.start).row > row and row < min(sheet.money_rows, default=0)


def _stands_over_the_invoice_date(sheet: Sheet, found: Identifier) -> bool:
    below = (sheet.label_of(cell) for cell in sheet.column(found.cell, 1, 1) if cell.left == found.cell.left)
    return any(label.has("invoice") and label.has("date") for label in below)


def _alone(sheet: Sheet, found: Identifier) -> bool:
    """A bare "No." or "#" also numbers houses and items, but then other words share its cell."""
    cell = sheet.cell_at(found.span.start)
    before = sheet.label(found.cell.start, min(found.cell.end, found.span.start))
    after = sheet.label(found.span.end, cell.end)
    glued = not all(term.tags for term in sheet.terms_in(found.cell.start, min(found.cell.end, found.span.start)))
    is_item = cell.row in sheet.money_rows or sheet.label_of_row(found.cell.row).has("heading", "count")
    return not (before.unknown or after.unknown or after.has("address") or glued or is_item) and len(found.value) > 1
