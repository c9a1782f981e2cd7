"""Tax summaries: rows of a base and its tax, told apart by arithmetic, since their headings vary too much."""

import re
from decimal import Decimal
from itertools import permutations
from typing import NamedTuple

from guards.evidence.amounts import Amount
from guards.evidence.invoice.figures import HIGHEST_TAX_SHARE, is_priced_by_quantity
from guards.evidence.invoice.roles import role_of
from guards.evidence.invoice.sheet import Sheet

_PERCENT = re.compile(r"(?<![\d.,])(\d\d?(?:[.,]\d{1,3})?) ?%", re.ASCII)
_HEADING_REACH = 3
_MOST_AMOUNTS = 7
_MOST_RATES = 30


class TaxRow(NamedTuple):
    row: int
    base: Amount | None
    tax: Amount
    gross: Decimal
    is_sum: bool

    @property
    def net(self) -> Decimal:
        return self.base.value if self.base else Decimal(0)


def rates_in(text: str) -> list[Decimal]:
    return [Decimal(rate.replace(",", ".")) for rate in _PERCENT.findall(text)]


def find_tax_tables(sheet: Sheet, rows: dict[int, list[Amount]]) -> list[list[TaxRow]]:
    """A row of sums counts as a table of its own."""
    tables: list[list[TaxRow]] = []
    printed = {amount.value for amount in sheet.amounts if amount.formal}
    for row, amounts in rows.items():
        if not 2 <= sum(amount.formal for amount in amounts) <= _MOST_AMOUNTS:
            continue
        goes_on = bool(tables) and _continues(sheet, tables[-1], row)
        label = sheet.label_before(next(amount for amount in amounts if amount.formal).span.start)
        if role_of(label) in ("count", "paid", "discount", "fee") or is_priced_by_quantity(amounts):
            continue
        makes_total = (
            label.has("total") and "tax" in sheet.tags and sum([a.value for a in amounts if a.formal][:2]) in printed
        )
        if not (goes_on or makes_total or _names_tax(sheet, row) or _under_tax_heading(sheet, row)):
            continue
        if pair := _base_and_tax(sheet, row, amounts):
            so_far = sum(found.tax.value for found in tables[-1]) if goes_on else None
            repeats = bool(so_far) and so_far == pair[1].value and not label.speaks
            found = TaxRow(row, *pair, is_sum=repeats or label.has("total"))
            if goes_on and not found.is_sum:
                tables[-1].append(found)
            else:
                tables.append([found])
    return tables


def _continues(sheet: Sheet, table: list[TaxRow], row: int) -> bool:
    last = table[-1]
    if last.is_sum or len(table) >= _MOST_RATES or row - last.row > _HEADING_REACH:
        return False
    return sheet.money_rows.isdisjoint(range(last.row + 1, row))


def _names_tax(sheet: Sheet, row: int) -> bool:
    """Both "incl" and "excl" in one cell are headings that have run together, as in "Netto MwSt Brutto"."""
    labels = map(sheet.label_of, sheet.rows[row])
    return any(label.has("tax") and label.has("incl") == label.has("excl") for label in labels)


def _heads_quantities(sheet: Sheet, row: int) -> bool:
    """With figures in it, as in "Items sold 3", a line is a field and no heading."""
    labels = [sheet.label_of(cell) for cell in sheet.rows[row]]
    return any(label.has("count") for label in labels) and not any(label.text[-1:].isdigit() for label in labels)


def _under_tax_heading(sheet: Sheet, row: int) -> bool:
    named = False
    for above in range(row - 1, max(-1, row - 1 - _HEADING_REACH), -1):
        if above in sheet.money_rows:
            break
        if _heads_quantities(sheet, above):
            return False  # the table of items
        named = named or _names_tax(sheet, above)
    return named


def _base_and_tax(sheet: Sheet, row: int, amounts: list[Amount]) -> tuple[Amount | None, Amount, Decimal] | None:
    """And the two together."""
    formal = [amount for amount in amounts if amount.formal]
    printed = rates_in(sheet.text[sheet.rows[row][0].start : sheet.rows[row][-1].end])[:3]
    pairs = [
        (base, tax)
        for base, tax in permutations(formal, 2)
        if base.value and 0 < tax.value / base.value <= HIGHEST_TAX_SHARE
    ]
    values = {amount.value for amount in formal}
    for base, tax in pairs:
        rates = printed or [amount.value for amount in amounts if amount not in (base, tax)]
        slack = Decimal("0.03") + abs(tax.value) / 200
        if any(abs(base.value * rate / 100 - tax.value) <= slack for rate in rates) and tax.span > base.span:
            return base, tax, base.value + tax.value
    for base, tax in pairs:
        if base.value + tax.value in values:
            return base, tax, base.value + tax.value
    for gross, tax in pairs:
        if any(abs(gross.value * rate / (100 + rate) - tax.value) <= Decimal("0.02") for rate in printed):
            return None, tax, gross.value
    if zero := next((amount for amount in reversed(formal) if not amount.value), None):
        base = max(formal, key=lambda amount: abs(amount.value))
        return (base, zero, base.value) if len(values) <= 2 else None
    return (*pairs[0], sum(values, Decimal(0))) if len(values) == 2 and pairs else None
