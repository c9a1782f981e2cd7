"""Words without an amount that say a whole invoice is paid: a stamp, a thank-you or a sentence."""

import re
from collections.abc import Iterator
from functools import cache

from guards.evidence.invoice.sheet import Cell, Sheet
from guards.evidence.invoice.words import fold
from guards.wordlists import load

_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(r"[.!?;](?: |$)")
_LONGEST = 200


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(fold(load("paid")[name]).split())


@cache
def _mention() -> re.Pattern[str]:
    outright = fold(load("paid")["outright"]).replace(", ", "|")
    return re.compile(rf"({outright})|\b(?:{'|'.join(_listed('paid'))})\b")


def says_paid(sheet: Sheet) -> bool | None:
    """None if a sentence may say so."""
    thanks = (sheet.label_of(sheet.cell_at(term.start)) for term in sheet.terms if "receipted" in term.tags)
    if any(not label.has("prepaid", "previous") for label in thanks) or _is_stamped(sheet):
        return True
    plain = set(_statements(sheet))
    return True in plain or (None if plain else False)


def _is_stamped(sheet: Sheet) -> bool:
    """By a "Paid" that is no column's heading and no label of a blank."""
    stamps = (term for term in sheet.terms if "stamp" in term.tags)
    cells = (cell for term in stamps if (cell := sheet.cell_at(term.start))[:2] == term[:2])
    return any(len(sheet.rows[cell.row]) < 3 and not sheet.beside(cell) for cell in cells)


def _statements(sheet: Sheet) -> Iterator[bool]:
    """For each sentence that says something was paid, whether that is plainly this invoice."""
    text = fold(sheet.masked)
    for match in _mention().finditer(text):
        cell = sheet.cell_at(match.start())
        if cell.row in sheet.money_rows or sheet.label_of(cell).has("previous", "fee", "tax", "days"):
            continue
        own = _SENTENCE_END.split(text[max(cell.start, match.start() - _LONGEST) : match.start()])
        rest = _SENTENCE_END.split(text[match.end() : min(cell.end, match.end() + _LONGEST)])[0]
        before, after = _WORD.findall(own[-1]), _WORD.findall(rest)
        is_hedged_above = len(own) == 1 and _hedged_above(sheet, text, cell)
        if not _listed("hedges").isdisjoint(before + after) or (is_hedged_above and sheet.text[cell.start].islower()):
            continue
        # After a capital, the line above may or may not be the start of this sentence.
        if match[1]:
            yield not is_hedged_above
        elif not before or (len(before) == 1 and sheet.label_of(cell).has("invoice")):
            is_heading = len(sheet.rows[cell.row]) > 2
            if after and after[0] in _listed("means") and rest.strip(" :_.") != after[0] and not is_heading:
                # Above the sums, "Paid by" may name who is to pay.
                yield cell.row > min(sheet.money_rows, default=0) and not is_hedged_above
        elif not _listed("verbs").isdisjoint(before):
            subject = before[: next((at for at, word in enumerate(before) if word in _listed("means")), None)]
            follows_plainly = not after or after[0] in _listed("means")
            yield follows_plainly and not is_hedged_above and set(subject) <= _listed("subjects") | _listed("verbs")


def _hedged_above(sheet: Sheet, text: str, cell: Cell) -> bool:
    """The line above leaves a sentence unfinished, with a condition or a denial in it."""
    above = next(sheet.column(cell, -1, 1), None)
    if not above or above.row in sheet.money_rows:
        return False
    unfinished = _SENTENCE_END.split(text[max(above.start, above.end - _LONGEST) : above.end])[-1]
    return not _listed("hedges").isdisjoint(_WORD.findall(unfinished))
