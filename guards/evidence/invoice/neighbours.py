"""Roles that a label leaves open, and that the amounts around it settle."""

from itertools import groupby

from guards.evidence.invoice.figures import HIGHEST_TAX_SHARE, Figure
from guards.evidence.invoice.sheet import Label


def settle_roles(figures: list[Figure]) -> list[Figure]:
    return _with_change(_with_credits(_without_items(_without_tax_codes(_with_contained_tax(figures)))))


def _with_contained_tax(figures: list[Figure]) -> list[Figure]:
    """ "Total includes GST" and "Total, GST included" read alike; the size of the amount tells them apart."""
    sums = [f for f in figures if f.role in ("due", "net") or (f.role == "total" and not _is_bare_tax(f.label))]
    largest = max((abs(figure.value) for figure in sums), default=0)
    priced = [figure for figure in figures if figure.role or figure.amount.mark or not figure.label.unknown]
    largest = largest or max((abs(figure.value) for figure in priced), default=0)
    settled = []
    for figure in figures:
        label = figure.label
        if figure.role in ("tax", "total") and label.has("tax") and label.has("contained", "incl"):
            is_tax = abs(figure.value) < largest * HIGHEST_TAX_SHARE or not label.has("total", "amount", "incl")
            figure = figure._replace(role="tax" if is_tax else "total")
        elif figure.role == "tax" and label.has("total") and label.unknown and abs(figure.value) > largest / 2:
            figure = figure._replace(role="total")
        settled.append(figure)
    return settled


def _is_bare_tax(label: Label) -> bool:
    return label.has("tax") and not label.has("total", "grand", "amount")


def _without_tax_codes(figures: list[Figure]) -> list[Figure]:
    """Lines marked "GST" that add up to the whole bill are its items, each with its tax code."""
    sums = {figure.value for figure in figures if figure.role in ("total", "net") and figure.value}
    settled = []
    for (role, _), group in groupby(figures, key=lambda figure: (figure.role, figure.label.text)):
        lines = list(group)
        are_items = role == "tax" and len(lines) > 1 and sum(line.value for line in lines) in sums
        settled += [line._replace(role="") for line in lines] if are_items else lines
    return settled


def _without_items(figures: list[Figure]) -> list[Figure]:
    """Above the first sum, a "birthday card" or an "oil change" is something bought."""
    first_sum = next((figure.start for figure in figures if figure.role in ("total", "net")), 0)
    bought = ("paid", "change", "rounding")
    return [f._replace(role="") if f.start < first_sum and f.role in bought and f.label.unknown else f for f in figures]


def _with_credits(figures: list[Figure]) -> list[Figure]:
    """Credits above the total lower it. Below it, they pay a part of it."""
    last = max((figure.start for figure in figures if figure.role == "total"), default=None)
    return [f._replace(role="prepaid") if last and f.start > last and f.label.has("credited") else f for f in figures]


def _with_change(figures: list[Figure]) -> list[Figure]:
    """What a till gives back may be called a balance or a refund. It is the tender less the total."""
    return figures[:2] + [
        back._replace(role="change") if _is_given_back(total, tender, back) else back
        for total, tender, back in zip(figures, figures[1:], figures[2:], strict=False)
    ]


def _is_given_back(total: Figure, tender: Figure, back: Figure) -> bool:
    in_order = total.role in ("total", "due") and tender.role == "paid" and back.role in ("due", "")
    return in_order and back.value > 0 and tender.value - back.value == total.value
