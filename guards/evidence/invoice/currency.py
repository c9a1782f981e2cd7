"""The currency, from the sign beside the total and, where a sign has several meanings, from the country."""

import unicodedata
from functools import cache

from guards.evidence.amounts import is_currency_mark
from guards.evidence.invoice.answer import Answer, Option, distinct, unsettled
from guards.evidence.invoice.figures import Figure
from guards.evidence.invoice.ledger import Ledger
from guards.evidence.invoice.sheet import Sheet
from guards.findings import Span
from guards.wordlists import load

Mark = tuple[str, Span]


def read_currency(ledger: Ledger, total: Figure | None, countries: set[str], usual: str | None) -> Answer:
    sheet = ledger.sheet
    local = sorted({load("countries")[country]["currency"] for country in countries})
    beside = [(amount.mark, amount.span) for amount in sheet.amounts if amount.mark]
    of_total = [(a.mark, a.span) for a in sheet.amounts if a.mark and total and a.value == total.value]
    named = _named(sheet)
    labelled = [mark for mark in named if total and sheet.cell_at(mark[1].start).row == total.row]
    everywhere = beside + named
    marks = of_total or labelled or beside or everywhere
    others = tuple(
        distinct(Option(code, span, mark) for mark, span in marks + everywhere for code in _meanings(mark)[:3])
    )
    if not marks and not (local or usual) and total and _has_unknown_sign(sheet, total):
        return Answer(doubt=unsettled("The sign before the total is of no currency that is known here."))
    if not marks:
        return _unmarked(local, usual)
    possible = [code for code in _meanings(marks[0][0]) if all(code in _meanings(mark) for mark, _ in marks)]
    if not possible:
        return Answer(others[0], others, doubt=unsettled("Amounts are given in more than one currency."))
    sign, span = marks[0]
    spelled_out = {meanings[0] for mark, _ in everywhere if len(meanings := _meanings(mark)) == 1}
    for narrower in (spelled_out, set(local)):
        if len(fitting := [code for code in possible if code in narrower]) == 1 or len(possible) == 1:
            # A seller in one dollar country may well bill a buyer abroad in another's dollars.
            abroad = narrower is not spelled_out and len(local) > 1 and fitting != possible[:1]
            doubt = unsettled(f"“{sign}” could be more than one currency here.") if abroad else None
            code = fitting[0] if fitting and not abroad else possible[0]
            return Answer(Option(code, span, sign), others, doubt=doubt)
        if fitting:
            doubt = unsettled(f"“{sign}” could be {' or '.join(fitting)} here.")
            return Answer(Option(usual if usual in fitting else fitting[0], span, sign), others, doubt=doubt)
    if sign == "$" and ledger.at_till and len(local) == 1:
        # Many tills print "$" whatever the country, and cash over a counter is the local money.
        return Answer(Option(local[0], span, sign), others)
    if usual in possible:
        return Answer(Option(usual, span, sign), others)
    certain = sign in load("currencies")["usually_first"]
    doubt = None if certain else unsettled(f"Nothing shows which currency “{sign}” stands for.")
    return Answer(Option(possible[0], span, sign), others, doubt=doubt)


def _has_unknown_sign(sheet: Sheet, total: Figure) -> bool:
    sign = sheet.text[total.start - 1 : total.start]
    return bool(sign) and ((sign.isascii() and sign.isalpha()) or unicodedata.category(sign) == "Sc")


def _unmarked(local: list[str], usual: str | None) -> Answer:
    options = tuple(Option(code, None) for code in dict.fromkeys([*local, *filter(None, [usual])]))
    if len(options) == 1:
        return Answer(options[0], also_right=(None,))
    if usual in local:
        return Answer(Option(usual, None), options, also_right=(None,))
    if usual:
        return Answer(
            options[0], options, doubt=unsettled("No currency is printed, and the country has another than usual.")
        )
    return Answer(None, options)


def _meanings(mark: str) -> list[str]:
    return _signs().get(mark.upper(), [mark])


@cache
def _signs() -> dict[str, list[str]]:
    return {sign.upper(): codes.split() for sign, codes in load("currencies")["signs"].items()}


def _named(sheet: Sheet) -> list[Mark]:
    """Currencies that stand apart from any amount, as in a column's heading."""
    wordlike = load("currencies")["wordlike"].split()
    terms = (term for term in sheet.terms if "currency" in term.tags and not sheet.in_code(term))
    words = ((sheet.text[term.start : term.end], Span(term.start, term.end)) for term in terms)
    return [(word, span) for word, span in words if is_currency_mark(word) and word not in wordlike]
