"""Which countries and language a document shows."""

import re
from typing import NamedTuple

from guards.evidence.invoice.sheet import Sheet
from guards.wordlists import load

_DAY_FIRST = {f"language:{code}" for code in ("de", "fr", "es", "it", "nl", "pt")}
_TELLING = (
    "invoice",
    "receipt",
    "credit",
    "date",
    "due",
    "total",
    "amount",
    "sub",
    "net",
    "tax",
    "paid",
    "heading",
    "issued",
)
_US_STATES = (
    "AL AK AZ AR CA CO CT DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR PA "
    "RI SC SD TN TX UT VT VA WA WV WI WY"
)
_POSTCODES = re.compile(
    rf"(?<![\w-])(?=[A-Z,+])(?:(?P<US>(?<=[a-zA-Z,] )(?:{'|'.join(_US_STATES.split())}),? \d{{5}}(?:-\d{{4}})?)"
    r"|(?P<CA>[A-Z]\d[A-Z] \d[A-Z]\d)|(?P<GB>[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2})"
    r"|(?P<AU>(?:VIC|WA|SA|TAS|ACT|NT),? \d{4})(?=$|,|\s\s|\n))(?![\w.-])"
    r"|\+ ?(?P<phone>\d{2,3})(?=[ \d(.-]{7})"
)


class Mention(NamedTuple):
    country: str
    position: int


def find_countries(sheet: Sheet) -> list[Mention]:
    found = []
    for term in sheet.terms:
        for tag in term.tags:
            if tag.startswith("mark:") or (tag.startswith("place:") and _outside_items(sheet, term.start)):
                found.append(Mention(tag[-2:], term.start))
    phones = {country["phone"]: code for code, country in load("countries").items() if "phone" in country}
    for match in _POSTCODES.finditer(sheet.masked):
        digits = match["phone"]
        country = (phones.get(digits) or phones.get(digits[:2])) if digits else match.lastgroup
        if country and _outside_items(sheet, match.start()):
            found.append(Mention(country, match.start()))
    return found


def in_day_first_language(sheet: Sheet) -> bool:
    """More of its labels belong to a continental language alone than to English alone."""
    labels = (term for term in sheet.terms if term.end - term.start > 2 and not term.tags.isdisjoint(_TELLING))
    words = {sheet.text[term.start : term.end].lower(): term.tags for term in labels}
    sides = [("language:en" in tags, not tags.isdisjoint(_DAY_FIRST)) for tags in words.values()]
    return sides.count((False, True)) > max(1, sides.count((True, False)))


def _outside_items(sheet: Sheet, position: int) -> bool:
    return sheet.cell_at(position).row not in sheet.money_rows
