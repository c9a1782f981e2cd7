"""The tax and the subtotal, as far as they agree with the total."""

from decimal import Decimal

from guards.evidence.invoice.answer import Answer, Doubt, distinct, unsettled
from guards.evidence.invoice.figures import HIGHEST_TAX_SHARE, Figure, money
from guards.evidence.invoice.ledger import CASH_ROUNDING, Ledger, Tax


def read_tax(ledger: Ledger, total: Figure | None) -> Answer:
    others = tuple(distinct(tax.option for tax in ledger.taxes))
    whole = [tax for tax in ledger.taxes if not tax.partial]
    if not whole:
        return Answer(doubt=_unread_tax(ledger, total))
    proved = [tax for tax in ledger.taxes if total and tax.value and _fits(ledger, tax, total)]
    # Of two sums that both fit, the one that is printed twice is the tax itself.
    proved.sort(
        key=lambda tax: (not tax.partial, sum(other.value == tax.value for other in ledger.taxes)), reverse=True
    )
    if proved:
        return Answer(proved[0].option, others, confirmed=True)
    summed = [line for line in ledger.lines_summed_in(total) if line.role == "tax"] if total else []
    value = sum((line.value for line in summed), Decimal(0))
    if total and 0 < abs(value) <= abs(total.value) * HIGHEST_TAX_SHARE:
        return Answer(summed[-1].option._replace(value=money(value)), others, confirmed=True)
    best = max(whole, key=lambda tax: bool(tax.value))
    if len({tax.value for tax in whole}) > 1:
        return Answer(
            best.option, others, doubt=unsettled("Several amounts could be the tax, and none fits the total.")
        )
    if not best.value:
        return Answer(best.option, others, also_right=(None,), confirmed=True)
    if total and abs(best.value) > abs(total.value) * HIGHEST_TAX_SHARE:
        return Answer(best.option, others, doubt=Doubt("arithmetic", "This tax is too large for the total."))
    lines = [line for line in ledger.of("tax") if line.value]
    if len(lines) > 1 and len({line.value for line in lines}) == 1 and len(whole) == 1:
        return Answer(
            best.option, others, doubt=unsettled("One tax may be printed twice here, and no sum shows if so.")
        )
    if len(whole) == 1 and all(line.loose for line in lines):
        return Answer(
            best.option, others, doubt=unsettled("This is not plainly marked as tax, and no sum confirms it.")
        )
    return Answer(best.option, others, confirmed=len(whole) > 1)


def read_subtotal(ledger: Ledger, total: Figure | None, tax: Answer) -> Answer:
    """Where several lines are a subtotal of sorts, any of them is right, and the one before tax is proposed."""
    taxed = Decimal(tax.value or 0)
    printed = [net for net in ledger.of("net") if not total or net.value or not total.value]
    if total and taxed:  # "Total net amount" is the total on a till, and the subtotal where tax is added to it
        earlier_nets = (f for f in ledger.of("total") if f.label.has("net") and f.start < total.start)
        printed += [f for f in earlier_nets if f.value < total.value and ledger.leads_to(f, total, taxed)]
    bare = [f for f in ledger.of("") if not ledger.at_till and not any(map(str.isalpha, _line(ledger, f)))]
    stages = [f for f in ledger.of("total", "base") + bare if total and taxed and f.value + taxed == total.value]
    exact = [net for net in printed + stages if total and abs(net.value + taxed - total.value) <= CASH_ROUNDING]
    bases = [whole.base for whole in ledger.taxes if whole.base and whole.value == taxed and total]
    bases = [base for base in bases if total and ledger.is_rounded(Decimal(base.value) + taxed, total)]
    plain = [net for net in printed if not net.loose]
    leading = [net for net in reversed(printed) if total and net.start < total.start and ledger.leads_to(net, total)]
    proved = [net.option for net in exact] + bases + [net.option for net in leading]
    options = distinct(proved + [net.option for net in reversed(plain)])
    # A single item's price is the net amount too, though nothing calls it a subtotal.
    implied = [money(f.value) for f in ledger.figures if total and taxed and f.value + taxed == total.value][:1]
    # So is a "Gross" or a "Food total" from which the later lines lead to the total.
    earlier = (f for f in ledger.of("total") if total and f.start < total.start and f.value != total.value)
    implied += [money(f.value) for f in earlier if total and ledger.leads_to(f, total)]
    if not options:
        return Answer(None, tuple(net.option for net in printed), tuple(implied))
    if not proved and len(options) > 1:
        return Answer(options[0], tuple(options), doubt=unsettled("Several amounts could be the subtotal."))
    # The subtotals of sections are no subtotal of the whole.
    right = proved + [net.option for net in plain if not proved or net.value >= Decimal(options[0].value)]
    also_right = (*(option.value for option in right), *implied, *([] if plain else [None]))
    return Answer(options[0], tuple(options), also_right, confirmed=bool(proved))


def _line(ledger: Ledger, figure: Figure) -> str:
    return ledger.sheet.label_of_row(figure.row).text


def _fits(ledger: Ledger, tax: Tax, total: Figure) -> bool:
    plausible = abs(tax.value) <= abs(total.value) * HIGHEST_TAX_SHARE
    return plausible and (ledger.adds_up(total, tax) or ledger.contains(total, tax))


def _unread_tax(ledger: Ledger, total: Figure | None) -> Doubt | None:
    """Signs of a tax that is printed under a name that is not known."""
    nets = [net for net in ledger.of("net") if total and net.start < total.start and net.value != total.value]
    steps = ledger.between(nets[-1], total) if nets and total else []
    if nets and total and nets[-1].label.has("tax") and not ledger.leads_to(nets[-1], total):
        return unsettled("The total is more than the amount before tax, but no tax was found.")
    if any(not step.role and step.value > 0 and "%" in _line(ledger, step) for step in steps):
        return unsettled("A percentage is added to the subtotal, and it may be a tax.")
    return None
