"""The total: the one amount from which every other amount called a total can be explained."""

from dataclasses import replace
from decimal import Decimal

from guards.evidence.invoice.answer import Answer, Doubt, unsettled
from guards.evidence.invoice.figures import Figure
from guards.evidence.invoice.ledger import CASH_ROUNDING, Ledger, rounds_to

_MOST_RIVALS = 8


def read_total(ledger: Ledger) -> tuple[Answer, Figure | None]:
    claims = [figure for figure in ledger.of("total", "due") if figure.value or not figure.label.has("balance")]
    if any(figure.value for figure in claims):
        claims = [figure for figure in claims if figure.value or (figure.role == "total" and not figure.loose)]
    claims = (claims + _after_rounding(ledger, claims)) or _without_a_total_line(ledger)
    largest = sorted((figure for figure in ledger.figures if figure.amount.formal), key=lambda f: -abs(f.value))
    others = tuple(f.option for f in [*reversed(claims), *ledger.of("net", "paid", "amount"), *largest[:_MOST_RIVALS]])
    if not claims:
        return Answer(None, others, doubt=unsettled("No amount is marked as the total.")), None
    ranked = _ranked(ledger, claims)
    clear = [total for total in ranked if all(_explains(ledger, total, rival) for rival in _rivals(claims, total))]
    total = (clear or ranked)[0]
    confirmed = _proved(ledger, total)
    if clear:
        doubt = _may_be_a_balance(ledger, total) or _contradiction(ledger, total, confirmed)
    else:
        doubt = unsettled("Several amounts could be the total, and the sums do not show which.")
    answer = Answer(total.option, others, doubt=doubt, confirmed=confirmed)
    if not confirmed and not doubt and all(claim.loose for claim in claims if claim.value == total.value):
        answer = replace(
            answer, doubt=unsettled("This amount is not plainly marked as the total, and no sum confirms it.")
        )
    return answer, total


def _after_rounding(ledger: Ledger, claims: list[Figure]) -> list[Figure]:
    """The rounded total, whatever it is called."""
    steps = [step for step in ledger.of("rounding") if 0 < abs(step.value) < 1]
    if not steps:
        return []
    before = [claim.value for claim in claims if claim.start < steps[-1].start][-1:]
    rounded = {value + sign * steps[-1].value for value in before for sign in (1, -1)} - {c.value for c in claims}
    later = [figure for figure in ledger.figures if figure.start > steps[-1].start and figure.value in rounded]
    later = [figure for figure in later if figure.role != "paid"]
    return [figure._replace(role="total", loose=True) for figure in later[:1]]


def _without_a_total_line(ledger: Ledger) -> list[Figure]:
    """Small tills and card slips print only what was paid, or a bare "Amount"."""
    printed = [figure for figure in ledger.figures if figure.value in ledger.payments and figure.role != "change"]
    sums = {net.value + tax.value for net in ledger.of("net") for tax in ledger.taxes if tax.value and not tax.partial}
    printed += [figure for figure in ledger.figures if figure.value in sums]
    claims = printed[-1:] or ledger.of("amount") or ledger.of("net")[-1:]
    values = {figure.value for figure in ledger.figures if figure.value}
    return [claim._replace(loose=not _stands_for_total(claim, values)) for claim in claims]


def _stands_for_total(claim: Figure, values: set[Decimal]) -> bool:
    if len(values) == 1:
        return not claim.loose or claim.label.has("settled")
    return not claim.loose and claim.role == "amount" and claim.value == max(values, default=0)


def _ranked(ledger: Ledger, claims: list[Figure]) -> list[Figure]:
    """A figure for each value, likeliest first."""
    plainest = {
        claim.value: claim for claim in sorted(claims, key=lambda claim: (not claim.loose, claim.role == "total"))
    }

    def merit(figure: Figure) -> tuple[bool, ...]:
        paid = ledger.at_till and figure.value in ledger.payments
        final = figure.label.has("grand", "incl")
        return bool(figure.value), paid, figure.role == "total" and _computed(ledger, figure), not figure.loose, final

    return sorted(list(plainest.values())[::-1][:_MOST_RIVALS], key=lambda f: (merit(f), abs(f.value)), reverse=True)


def _rivals(claims: list[Figure], total: Figure) -> list[Figure]:
    return [claim for claim in claims if claim.value != total.value]


def _explains(ledger: Ledger, total: Figure, rival: Figure) -> bool:
    """Is it clear why `rival` is not the total, if `total` is?"""
    same = [figure for figure in ledger.of("total", "due", "paid") if figure.value == total.value][-4:] or [total]
    if rival.role == "due" and is_balance(ledger, total, rival):
        return True
    if _is_reduced_after_tax(ledger, total, rival):
        return False
    if any(rival.start < figure.start and ledger.leads_to(rival, figure) for figure in same if figure.role != "paid"):
        return True  # a stage on the way
    if ledger.at_till and total.value in ledger.payments and rival.value not in ledger.payments:
        return True
    if any(figure.start < rival.start and ledger.leads_to(figure, rival) for figure in same):
        return False
    is_part = abs(rival.value) < abs(total.value) and rival.role == "total" and not rival.label.has("grand")
    if not _computed(ledger, total):
        # "Total disbursements" above "Invoice total" is one of its sections.
        is_whole = total.role == "total" and total.label.has("grand", "invoice") and not total.loose
        return is_whole and is_part and rival.loose and rival.start < total.start and not _computed(ledger, rival)
    if any(abs(rival.value + tax.value - total.value) <= CASH_ROUNDING for tax in ledger.taxes if tax.value):
        return True
    if is_part and any(tax.value == rival.value and ledger.adds_up(total, tax) for tax in ledger.taxes):
        return True  # the total of the tax summary
    return (is_part or rival.loose) and not _computed(ledger, rival)


def _is_reduced_after_tax(ledger: Ledger, due: Figure, total: Figure) -> bool:
    """A deduction from a total that has its tax may lower the price, or only what is left to pay."""
    if ledger.at_till or due.role != "due" or total.role != "total" or total.value - due.value < 1:
        return False
    nets = [net.value for net in ledger.of("net")]
    return any(total.value - tax.value in nets for tax in ledger.taxes if tax.value)


def is_balance(ledger: Ledger, total: Figure, due: Figure) -> bool:
    """What is due is the total less payments, perhaps with an earlier bill's balance."""
    if not due.value:
        return True
    remains = due.label.has("balance") and abs(due.value) < abs(total.value) and total.role == "total"
    if remains and _computed(ledger, total) and not ledger.leads_to(total, due):
        return True
    payments = [abs(figure.value) for figure in ledger.of("prepaid", "paid") if figure.value]
    carried = [Decimal(0), *(figure.value for figure in ledger.of("previous"))]
    deducted = {Decimal(0), *payments, sum(payments, Decimal(0))}
    return any(abs(total.value) + old - paid == abs(due.value) for old in carried for paid in deducted)


def carried_over(ledger: Ledger) -> bool:
    """An earlier bill's balance is on this one, and was not paid off."""
    payments = {abs(figure.value) for figure in ledger.of("prepaid", "paid")}
    balances = [old for old in ledger.of("previous") if old.value and old.label.has("balance", "due", "invoice")]
    return any(abs(old.value) not in payments for old in balances)


def _computed(ledger: Ledger, total: Figure) -> bool:
    if any(ledger.adds_up(total, tax) for tax in ledger.taxes if not tax.partial):
        return True
    return any(ledger.leads_to(net, total) for net in ledger.of("net") if net.start < total.start)


def _proved(ledger: Ledger, total: Figure) -> bool:
    paid = total.value in ledger.payments and (total.role != "paid" or bool(ledger.of("change")))
    same = [figure for figure in ledger.of("total", "due") if figure.value == total.value][:4] or [total]
    return (
        paid or _computed(ledger, total) or any(len(ledger.lines_summed_in(figure)) > figure.loose for figure in same)
    )


def _may_be_a_balance(ledger: Ledger, total: Figure) -> Doubt | None:
    stated = [figure for figure in ledger.of("total") if figure.value == total.value]
    if stated and _computed(ledger, total):
        return None
    if carried_over(ledger) and not (stated and total.label.has("grand")):
        return Doubt("balance", "This amount may include the balance of an earlier bill.")
    deposits = [figure for figure in ledger.of("prepaid") if (figure.value and not figure.loose) or figure.value < 0]
    payments = [paid for paid in ledger.of("paid") if paid.value and paid.start < total.start and total.role == "due"]
    settled_earlier = {abs(old.value) for old in ledger.of("previous")}
    taken_off = [
        figure
        for figure in deposits + payments
        if (not stated or figure.start < stated[0].start) and abs(figure.value) not in settled_earlier
    ]
    if taken_off and not any(tax.gross == total.value for tax in ledger.taxes):
        return Doubt("balance", "A payment is already taken off this amount, so it may not be the total.")
    return None


def _contradiction(ledger: Ledger, total: Figure, confirmed: bool) -> Doubt | None:
    paid_exactly = total.value in ledger.payments
    nets = [net for net in ledger.of("net") if net.start < total.start]
    steps = ledger.between(nets[-1], total) if nets else []
    backed = _computed(ledger, total) or any(ledger.contains(total, tax) for tax in ledger.taxes)
    if ledger.at_till and ledger.payments and not paid_exactly:
        rounded = any(rounds_to(total.value, paid) for paid in ledger.payments)
        # Rounding printed after the tender is the payment's, and leaves the total as it is.
        of_payment = any(step.start > ledger.of("paid")[0].start for step in ledger.of("rounding"))
        if rounded and not of_payment:
            return unsettled("What was paid is this total rounded, and either could be meant.")
        if not (backed or (confirmed and not ledger.of("change"))):
            return Doubt("arithmetic", "The money paid, less the change, is not this total.")
    if not confirmed and nets and not any(step.value and step.role in ("discount", "fee") for step in steps):
        return Doubt("arithmetic", "The subtotal and the tax do not add up to this total.")
    if not paid_exactly and _stops_short(ledger, total):
        return Doubt("arithmetic", "Tax is added after this amount, so it may not be the final total.")
    if not paid_exactly and not backed and _larger_follows(ledger, total):
        return unsettled("A larger amount is printed after this one, and nothing explains it.")
    return None if total.value else unsettled("The total is zero.")


def _larger_follows(ledger: Ledger, total: Figure) -> bool:
    later = (figure for figure in ledger.of("", "amount", "tax") if figure.start > total.start)
    return any(abs(figure.value) > abs(total.value) and figure.label.unknown < 4 for figure in later)


def _stops_short(ledger: Ledger, total: Figure) -> bool:
    """Some other printed amount is this one plus the tax, or the tax is reckoned on it and the last line is missing."""
    taxes = [tax for tax in ledger.taxes if tax.value and not tax.partial]
    with_tax = {total.value + tax.value for tax in taxes}
    if any(figure.value in with_tax and figure.start > total.start for figure in ledger.figures):
        return True
    within = any(ledger.adds_up(total, tax) or ledger.contains(total, tax) for tax in taxes)
    within = within or ledger.sheet.label_of_row(total.row).has("incl", "contained")
    return not within and any(total.role == "net" or ledger.is_base(total, tax) for tax in taxes)
