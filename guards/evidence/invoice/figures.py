"""Each amount on a document, with the role that its label gives it."""

import re
from decimal import Decimal
from itertools import combinations, groupby, takewhile
from typing import NamedTuple

from guards.evidence.amounts import Amount
from guards.evidence.invoice.answer import Option
from guards.evidence.invoice.roles import Role, role_of
from guards.evidence.invoice.sheet import DATE_MASK, Cell, Label, Sheet
from guards.evidence.invoice.stacks import stacked_labels

HIGHEST_TAX_SHARE = Decimal("0.35")
WIDEST_ROW = 12
_HOLDS_A_VALUE = re.compile(rf"{DATE_MASK}|\d{{3}}")
_MASKED_CARD = re.compile(r"[*xX•]{2}[ -]?$")
_HEADED = ("total", "due", "net", "tax", "prepaid", "amount")


class Figure(NamedTuple):
    amount: Amount
    label: Label
    role: Role
    row: int
    loose: bool  # the label has words that are not understood, or might belong to another amount

    @property
    def value(self) -> Decimal:
        return self.amount.value

    @property
    def start(self) -> int:
        return self.amount.span.start

    @property
    def option(self) -> Option:
        return Option(money(self.value), self.amount.span, self.label.text)


def money(value: Decimal) -> str:
    """With cents, and more places only where they hold something."""
    cents = round(value, 2)
    return f"{(cents if cents == value else value.normalize()) + 0:f}"


def amounts_by_row(sheet: Sheet) -> dict[int, list[Amount]]:
    priced = (amount for amount in sheet.amounts if not _is_quantity(sheet, amount))
    grouped = groupby(priced, key=lambda amount: sheet.cell_at(amount.span.start).row)
    return {row: list(amounts)[-WIDEST_ROW:] for row, amounts in grouped}


def _is_quantity(sheet: Sheet, amount: Amount) -> bool:
    end = amount.span.end
    if not amount.formal or amount.mark or sheet.text[end : end + 1] != " ":
        return False
    return any(not term.tags.isdisjoint(("count", "unit")) for term in sheet.terms_in(end, end + 2))


def find_figures(sheet: Sheet, rows: dict[int, list[Amount]], tax_rows: dict[int, Amount]) -> list[Figure]:
    """`tax_rows` are the rows of tax tables, each with its tax."""
    figures: list[Figure] = []
    stacked = stacked_labels(sheet)
    for row, amounts in rows.items():
        formal = [amount for amount in amounts if amount.formal]
        if row in stacked and formal:
            figures.append(Figure(formal[0], stacked[row], role_of(stacked[row]), row, True))
            continue
        runs = _runs(sheet, formal) if formal else _whole_number(sheet, row, amounts[-1])
        for label, run in runs:
            role = role_of(label)
            if role == "tax" and is_priced_by_quantity(amounts):
                role = ""  # an item with its tax code
            if role == "tax" and label.has("base") and len(run) == 1 and _follows_closely(sheet, run[0]):
                role = "base"  # "VAT 20% on 80.00"
            if _is_suggested_tip(sheet, row, role, figures[-1:]):
                role = "count"
            if role == "total" and _brackets_its_tax(sheet, label, run):
                figures.append(Figure(run.pop(0), label._replace(tags=frozenset({"tax"})), "tax", row, False))
            headed = [] if role else _under_headings(sheet, row, run)
            if row in tax_rows:
                headed = [figure._replace(role="base") if figure.role == "tax" else figure for figure in headed]
            figures += headed or [_figure(sheet, label, role, row, run, tax_rows.get(row))]
    return figures


def is_priced_by_quantity(amounts: list[Amount]) -> bool:
    """The row ends in a count, a price and their product, and has no other money."""
    if len(amounts) < 3 or any(amount.formal for amount in amounts[:-2]):
        return False
    count, price, product = (amount.value for amount in amounts[-3:])
    return count > 1 and price != 0 and count * price == product


def _brackets_its_tax(sheet: Sheet, label: Label, run: list[Amount]) -> bool:
    """As in "Total (incl. VAT of 2.00) 12.00"."""
    return len(run) == 2 and label.has("tax") and ")" in sheet.text[run[0].span.end : run[1].span.start]


def _is_suggested_tip(sheet: Sheet, row: int, role: Role, before: list[Figure]) -> bool:
    """As in "18%: tip 14.40, total 101.50", or any percentage under "Suggested gratuity"."""
    if role == "tax" or "%" not in sheet.label_of_row(row).text:
        return False
    if role == "total" and any(figure.row == row and figure.role in ("fee", "") for figure in before):
        return True
    return any(sheet.label_of_row(above).has("suggested") for above in range(max(0, row - 4), row + 1))


def _follows_closely(sheet: Sheet, amount: Amount) -> bool:
    last_words = sheet.terms_in(sheet.cell_at(amount.span.start).start, amount.span.start)[-2:]
    return any("base" in term.tags for term in last_words)


def _runs(sheet: Sheet, amounts: list[Amount]) -> list[tuple[Label, list[Amount]]]:
    runs: list[tuple[Label, list[Amount]]] = []
    floor = 0
    for amount in amounts:
        label = sheet.label_before(amount.span.start, floor)
        if label.speaks or not runs:
            runs.append((label, []))
        runs[-1][1].append(amount)
        floor = amount.span.end
    return runs


def _whole_number(sheet: Sheet, row: int, amount: Amount) -> list[tuple[Label, list[Amount]]]:
    """A number without cents or currency is money only at the end of a line that plainly says so."""
    digits = sheet.text[amount.span.start : amount.span.end]
    if sheet.text[amount.span.end : sheet.rows[row][-1].end].strip("/-,.") or len(digits) > 9 or digits[0] == "0":
        return []
    if _MASKED_CARD.search(sheet.text[max(0, amount.span.start - 4) : amount.span.start]):
        return []
    label = sheet.label_before(amount.span.start)
    if label.unknown or label.has("number", "register", "tax_id", "date", "other", "days") or not role_of(label):
        return []
    if label.has("net") and not label.has("total", "amount", "due"):
        return []  # "Net 30"
    in_cents = len(sheet.money_rows) > 2
    return [] if in_cents and role_of(label) not in ("total", "due", "net") else [(label, [amount])]


def _figure(sheet: Sheet, label: Label, role: Role, row: int, run: list[Amount], tax: Amount | None) -> Figure:
    loose = bool(label.unknown) or run[-1].spaced or (not run[-1].formal and bool(sheet.money_rows))
    if len({amount.value for amount in run}) == 1:
        return Figure(run[-1], label, role, row, loose)
    if role in ("total", "due"):
        for first, second in combinations(run[:-1], 2):
            if first.value + second.value == run[-1].value and first.value:
                return Figure(run[-1], label, role, row, loose)
    if role == "total" and len(run) == 2 and tax == run[0]:
        return Figure(run[1], label, role, row, True)  # a base would stand before its tax
    if tax in run:
        return Figure(tax, label, "base", row, True)  # the table speaks for it
    # Of two currencies side by side, the first is the one billed.
    headings = (sheet.label_of(cell) for cell in sheet.column(sheet.cell_at(run[0].span.start), -1, 8))
    converted = len(run) == 2 and (
        run[0].mark != run[1].mark or any(h.has("currency") and not h.speaks for h in headings)
    )
    return Figure(run[0] if converted else run[-1], label, role, row, True)


def _under_headings(sheet: Sheet, row: int, run: list[Amount]) -> list[Figure]:
    """Amounts with their label above them, and the sums at the foot of such columns."""
    found = []
    for amount in run:
        own = sheet.cell_at(amount.span.start)
        if sheet.label_of(own).speaks:
            continue
        parts = []
        for cell in sheet.column(own, -1, 6):
            if cell in sheet.money_cells:
                parts.append(sheet.money_cells[cell])
                continue
            label = sheet.label_of(cell)
            near = row - cell.row <= len(parts) + 3
            adds_up = not parts or sum(parts) == amount.value
            alone = len(sheet.rows[cell.row]) == 1 and row == cell.row + 1 and not label.unknown
            headed = role_of(label) in _HEADED or (alone and role_of(label) in ("paid", "change"))
            if near and adds_up and headed and _is_heading(sheet, cell):
                more = not parts and sheet.below(own) in sheet.money_cells and len(sheet.rows[cell.row]) > 1
                role = "base" if more else role_of(label)
                found.append(Figure(amount, label, role, row, bool(label.unknown) or amount.spaced))
            break
    has_one_heading = len({figure.value for figure in found}) > 1 and len({figure.label for figure in found}) == 1
    return [] if has_one_heading else found


def _is_heading(sheet: Sheet, cell: Cell) -> bool:
    """Neither over the table of items, nor with an amount of its own beside it."""
    if sheet.beside(cell) in sheet.money_cells or _HOLDS_A_VALUE.search(sheet.masked, cell.start, cell.end):
        return False
    above = takewhile(lambda row: row not in sheet.money_rows, range(cell.row - 1, max(-1, cell.row - 4), -1))
    rows = [*above, cell.row, *({cell.row + 1} - sheet.money_rows)]
    labels = (sheet.label_of(other) for row in rows for other in sheet.rows[row][:WIDEST_ROW])
    return not any(label.has("heading", "count") and not label.text[-1:].isdigit() for label in labels)
