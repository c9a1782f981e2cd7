"""How much of the total a document says is already settled."""

from decimal import Decimal

from guards.evidence.invoice.figures import Figure
from guards.evidence.invoice.ledger import Ledger
from guards.evidence.invoice.sheet import Sheet
from guards.evidence.invoice.totals import carried_over, is_balance


def amount_paid(ledger: Ledger, total: Figure, is_receipt: bool) -> Decimal:
    # An account summary shows a balance of nothing before it adds this bill.
    demanded = max((due.start for due in ledger.of("due") if due.value == total.value), default=-1)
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
    return total.value if not (later or settled) and _is_marked_paid(ledger.sheet) else sum(later, Decimal(0))


def _is_marked_paid(sheet: Sheet) -> bool:
    """In words that can mean nothing else, or by a "Paid" that is no column's heading and no label of a blank."""
    thanks = (sheet.label_of(sheet.cell_at(term.start)) for term in sheet.terms if "receipted" in term.tags)
    if any(not label.has("prepaid", "previous") for label in thanks):
        return True
    stamps = (term for term in sheet.terms if "stamp" in term.tags)
    cells = (cell for term in stamps if (cell := sheet.cell_at(term.start))[:2] == term[:2])
    return any(len(sheet.rows[cell.row]) < 3 and not sheet.beside(cell) for cell in cells)
