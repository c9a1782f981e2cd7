"""How much of the total a document says is already settled."""

from decimal import Decimal

from guards.evidence.invoice.figures import Figure
from guards.evidence.invoice.ledger import Ledger
from guards.evidence.invoice.paid_notes import says_paid
from guards.evidence.invoice.totals import carried_over, is_balance


def amount_paid(ledger: Ledger, total: Figure, is_receipt: bool) -> Decimal | None:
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
    if is_receipt or ledger.at_till or any(figure.value == total.value for figure in settled):
        return total.value
    if ledger.of("previous"):
        return Decimal(0)
    later = {abs(figure.value) for figure in ledger.of("prepaid") + settled if figure.start > total.start}
    if later or settled:
        return sum(later, Decimal(0))
    return {True: total.value, False: Decimal(0), None: None}[says_paid(ledger.sheet)]


def _is_new_charge(ledger: Ledger, total: Figure) -> bool:
    return total.label.has("grand") and "previous" in ledger.sheet.tags
