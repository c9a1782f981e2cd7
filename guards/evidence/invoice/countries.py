"""Which countries and language a document shows."""

import re
from collections import Counter
from typing import NamedTuple

from guards.evidence.invoice.sheet import Sheet
from guards.wordlists import load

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


def language_of(sheet: Sheet) -> str:
    """By the labels that belong to one language alone. Empty unless one clearly leads."""
    counts: Counter[str] = Counter()
    for tags, times in Counter(term.tags for term in sheet.terms if term.end - term.start > 3).items():
        languages = [tag for tag in tags if tag.startswith("language:")]
        if len(languages) == 1:
            counts[languages[0].removeprefix("language:")] += times
    del counts["companies"]
    (first, most), (_, next_most) = [*counts.most_common(2), ("", 0), ("", 0)][:2]
    return first if most >= 2 and most >= 2 * next_most else ""


def _outside_items(sheet: Sheet, position: int) -> bool:
    return sheet.cell_at(position).row not in sheet.money_rows
