"""The arithmetic of a document: which of its amounts follow from which."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from guards.evidence.invoice.answer import Option
from guards.evidence.invoice.figures import HIGHEST_TAX_SHARE, Figure, amounts_by_row, find_figures, money
from guards.evidence.invoice.neighbours import settle_roles
from guards.evidence.invoice.roles import Role
from guards.evidence.invoice.sheet import TIME, Sheet
from guards.evidence.invoice.tax_tables import find_tax_tables, rates_in

CENT = Decimal("0.01")
CASH_ROUNDING = Decimal("0.05")
MOST_FIGURES = 24  # of one role, that are weighed against each other
_MOST_STEPS = 7
_SIGNS: dict[Role, tuple[int, ...]] = {"tax": (1,), "fee": (1,), "discount": (-1,), "rounding": (1, -1), "": (1, -1)}


class Tax(NamedTuple):
    """One reading of the whole tax."""

    value: Decimal
    option: Option
    base: Option | None = None
    gross: Decimal | None = None
    partial: bool = False  # a part or a guess, which counts only if the sums prove it


class Ledger:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        rows = amounts_by_row(sheet)
        self.tables = find_tax_tables(sheet, rows)
        tax_rows = {row.row: row.tax for table in self.tables for row in table}
        self.figures = settle_roles(find_figures(sheet, rows, tax_rows))
        self._starts = [figure.start for figure in self.figures]
        self._by_role: dict[Role, list[Figure]] = defaultdict(list)
        for figure in self.figures:
            self._by_role[figure.role].append(figure)
        self.taxes = self._taxes()
        self.payments = self._payments()
        tenders = self.of("paid")
        gives_change = any(sheet.is_narrow or not back.loose for back in self.of("change"))
        self.in_cash = gives_change or any(paid.label.has("cash") for paid in tenders)
        slip = sheet.is_narrow and bool(TIME.search(sheet.masked))
        self.at_till = self.in_cash or ((("paid" in sheet.tags and "due" not in sheet.tags) or bool(tenders)) and slip)

    def of(self, *roles: Role) -> list[Figure]:
        return sorted((figure for role in roles for figure in self._by_role[role][-MOST_FIGURES:]), key=_start)

    def between(self, first: Figure, last: Figure) -> list[Figure]:
        low, high = bisect_right(self._starts, first.start), bisect_left(self._starts, last.start)
        return self.figures[max(low, high - MOST_FIGURES) : high]

    def leads_to(self, first: Figure, last: Figure, tax: Decimal | None = None) -> bool:
        """Do the taxes, fees, discounts and rounding printed between two amounts account for their difference?

        With `tax`, that much is added in place of the tax lines.
        """
        roles = set(_SIGNS) - ({"tax"} if tax is not None else set())
        if last.role == "due":
            roles.remove("")  # an unknown deduction from what is due may be a payment
        steps = [step for step in self.between(first, last) if step.role in roles and step.value][-_MOST_STEPS:]
        sums = {abs(first.value) + abs(tax or Decimal(0))}
        if tax is None:
            sums |= {abs(first.value) + abs(whole.value) for whole in self.taxes if not whole.partial}
        for step in steps:
            sums |= {known + sign * abs(step.value) for known in sums for sign in _SIGNS[step.role]}
        return any(rounds_to(known, abs(last.value)) for known in sums)

    def is_rounded(self, exact: Decimal, total: Figure) -> bool:
        """They differ by a few cents, or by the printed rounding."""
        gap = abs(exact - total.value)
        return gap <= CASH_ROUNDING or any(abs(step.value) == gap < 1 for step in self._by_role["rounding"][-2:])

    def adds_up(self, total: Figure, tax: Tax) -> bool:
        """Net plus this tax is this total."""
        if tax.gross is not None and self.is_rounded(tax.gross, total):
            return True
        nets = [net for net in self.of("net", "total", "base", "amount") if net.value and net is not total]
        if any(
            abs(net.value + tax.value - total.value) <= CENT
            for net in nets
            if tax.value or net.label.has("net", "sub", "excl")
        ):
            return True
        earlier = [net for net in nets if net.start < total.start and net.value != total.value][-3:]
        return any(self.leads_to(net, total, tax.value) for net in earlier)

    def contains(self, total: Figure, tax: Tax) -> bool:
        """This tax is the share of this total that its rate says. That fixes the total only to some cents."""
        shares = (total.value * rate / (100 + rate) for rate in rates_in(tax.option.label))
        return bool(tax.value) and any(abs(share - tax.value) <= 2 * CENT for share in shares)

    def is_base(self, figure: Figure, tax: Tax) -> bool:
        """This tax comes on top of this amount."""
        return _is_share(tax.value, figure.value, rates_in(tax.option.label)) or tax.gross == figure.value + tax.value

    def lines_summed_in(self, total: Figure) -> list[Figure]:
        """The lines just above, if they add up to it."""
        lines = []
        index, running, row = bisect_left(self._starts, total.start), Decimal(0), total.row
        for figure in reversed(self.figures[max(0, index - 4 * MOST_FIGURES) : index]):
            if figure.row != row and figure.role not in ("total", "due", "net", "count", "base", "paid"):
                row = figure.row
                running += -abs(figure.value) if figure.role == "discount" else figure.value
                lines.append(figure)
                if running == total.value:
                    return lines
        return []

    def _payments(self) -> set[Decimal]:
        """What was paid by the lines of tender and change."""
        paid = [abs(figure.value) for figure in self.of("paid") if figure.value]
        change = {abs(figure.value) for figure in self.of("change")} or {Decimal(0)}
        return {tendered - back for tendered in {*paid, sum(paid, Decimal(0))} for back in change if tendered > back}

    def _taxes(self) -> list[Tax]:
        ceiling = max((abs(figure.value) for figure in self.figures), default=0) * HIGHEST_TAX_SHARE
        lines = [line for line in self.of("tax") if not line.loose or abs(line.value) <= ceiling]
        lines = list({(line.label.text, line.value): line for line in lines}.values())
        sums = [line for line in lines if line.label.has("total")]
        parts = [line for line in lines if line not in sums]
        parts = [line for line in parts if not line.loose or line.value] or parts
        found = [Tax(line.value, line.option) for line in sums]
        if parts:
            value = sum((line.value for line in parts), Decimal(0))
            label = " + ".join(line.label.text for line in parts if line.value) or parts[0].label.text
            place = next((line for line in parts if line.value), parts[0]).amount.span
            found.append(Tax(value, Option(money(value), place, label[:80])))
        for table in self.tables[-MOST_FIGURES:]:
            value, net = sum((row.tax.value for row in table), Decimal(0)), sum((row.net for row in table), Decimal(0))
            main = max(table, key=lambda row: (abs(row.tax.value), abs(row.net)))
            option = Option(money(value), main.tax.span, "Tax summary")
            base = Option(money(net), main.base.span, option.label) if main.base and net == main.net else None
            gross = sum((row.gross for row in table), Decimal(0))
            found.append(Tax(value, option, base, gross))
            # India's central and state tax are equal halves in two columns.
            guessed = all(tax.value != 2 * value for tax in found if not tax.gross)
            found.append(Tax(2 * value, option._replace(value=money(2 * value)), base, gross + value, guessed))
        found += [Tax(line.value, line.option, partial=True) for line in parts if len(parts) > 1]
        return found or self._taxes_by_rate()

    def _taxes_by_rate(self) -> list[Tax]:
        """A summary that has lost its columns: a base, then a printed rate of it, which together are a total above."""
        rates = set(rates_in(self.sheet.masked)[-MOST_FIGURES:]) if "tax" in self.sheet.tags else set()
        return [
            Tax(tax.value, tax.option, base.option, base.value + tax.value)
            for base, tax in pairwise(self.of("", "amount", "base"))
            if tax.value
            and _is_share(tax.value, base.value, rates)
            and any(f.start < base.start and rounds_to(base.value + tax.value, f.value) for f in self.of("total"))
        ]


def rounds_to(exact: Decimal, printed: Decimal) -> bool:
    """Equal, or rounded to the coins in use."""
    return exact == printed or (abs(exact - printed) < CASH_ROUNDING and printed % CASH_ROUNDING == 0)


def _is_share(tax: Decimal, base: Decimal, rates: Iterable[Decimal]) -> bool:
    return any(abs(base * rate / 100 - tax) <= CENT for rate in rates)


def _start(figure: Figure) -> int:
    return figure.start
