"""How much of the total a document says is already settled."""

import re
from decimal import Decimal

from guards.evidence.invoice.figures import Figure
from guards.evidence.invoice.ledger import Ledger
from guards.evidence.invoice.paid_notes import says_paid
from guards.evidence.invoice.sheet import Sheet
from guards.evidence.invoice.totals import carried_over, is_balance

_CARD_NUMBER = re.compile(r"(?:[*xX•.]{3}|ending(?: in| with)?|Endziffern?)[ -]?\d{4}\b")


def amount_paid(ledger: Ledger, total: Figure, is_receipt: bool, has_due_date: bool) -> Decimal | None:
    """None if the words leave it open."""
    # An account summary shows a balance of nothing before it adds this bill.
    demands = ledger.of("due") + [new for new in ledger.of("total") if _is_new_charge(ledger, new)]
    demanded = max((demand.start for demand in demands if demand.value == total.value), default=-1)
    dues = [due for due in ledger.of("due") if due.start > demanded and abs(due.value) < abs(total.value)]
    dues = [due for due in dues if is_balance(ledger, total, due)]
    if dues and not carried_over(ledger) and not ledger.of("change"):
        return total.value - dues[-1].value
    # "Payment 100.00" may as well be the slip to pay with, so the word must say that it is done.
    settled = [figure for figure in ledger.of("paid") if figure.label.has("settled") or figure.value < 0]
    if (is_receipt and not has_due_date) or ledger.at_till or any(figure.value == total.value for figure in settled):
        return total.value
    if ledger.of("previous"):
        return Decimal(0)
    later = {abs(figure.value) for figure in ledger.of("prepaid") + settled if figure.start > total.start}
    if later or settled:
        return sum(later, Decimal(0))
    said = says_paid(ledger.sheet)
    cards = _rows_with_a_card(ledger.sheet) if not has_due_date and demanded < 0 else set()
    if said or (cards and _lists_the_charge(ledger, total, cards)):
        return total.value
    return None if said is None or cards else Decimal(0)


def _lists_the_charge(ledger: Ledger, total: Figure, cards: set[int]) -> bool:
    """In a table of payments below the total: a date, the card and the whole amount."""
    sheet = ledger.sheet
    dated = cards & {sheet.cell_at(date.span.start).row for date in sheet.dates}
    rows = {row for row in dated if row > total.row and len(sheet.rows[row]) > 2}
    return any(figure.row in rows and figure.value == total.value for figure in ledger.figures)


def _rows_with_a_card(sheet: Sheet) -> set[int]:
    """A bill that names the buyer's card and demands nothing has most likely been charged to it."""
    rows = {sheet.cell_at(match.start()).row for match in _CARD_NUMBER.finditer(sheet.masked)}
    return {row for row in rows if any(sheet.label_of(cell).has("paid") for cell in sheet.rows[row][:12])}


def _is_new_charge(ledger: Ledger, total: Figure) -> bool:
    return total.label.has("grand") and "previous" in ledger.sheet.tags
