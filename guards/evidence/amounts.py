"""Amounts of money in a text: 1,234.55, 1.234,55, 1 234,55, 1'234.55 and 1,20,000.00, with sign and currency."""

import re
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from guards.findings import Span
from guards.wordlists import load

_SPACES = " \xa0\u202f\u2009"
_NUMBER = re.compile(
    rf"""(?=[\d.,])(?<![\d])(?<!\d[.,/:])(?:
        [1-9]\d{{0,2}}(?:[{_SPACES}]\d{{3}}){{1,4}}(?:[.,]\d\d)?(?![.,]?\d)
      | \d{{1,15}}(?:[.,'’]\d{{1,6}}){{0,6}}
      | (?<![\w.])\.\d\d | (?<=[ ]{{2}}),\d\d
    )(?![.,/:]?\d|[ ]?%)""",
    re.VERBOSE | re.ASCII,
)
_GROUPED = re.compile(r"\d+|[1-9]\d{0,2}(?:(\D)\d{2,3}(?=\1))*\D\d{3}")
_MINUS = "-−–"


class Amount(NamedTuple):
    span: Span  # of the figures
    value: Decimal
    mark: str  # the currency's sign or code beside it
    formal: bool  # written as money is: with cents, groups of thousands or a currency
    spaced: bool  # "2 120.00" could also be a quantity and a price


def find_amounts(text: str) -> list[Amount]:
    """Every number that could be money, bare whole numbers included. Percentages are left out."""
    matches = list(_NUMBER.finditer(text))
    point = _decimal_mark(text, matches)
    found = []
    for match in matches:
        digits, (start, end) = match[0], match.span()
        value = _value(digits, point)
        if value is None:
            continue
        before, after = text[max(0, start - 12) : start], text[end : end + 12]
        lead = _mark_before().search(before) if before.rstrip(f"{_SPACES}.-−(").endswith(_marks()) else None
        trail = _mark_after().match(after)
        if digits.isdigit() and lead and after[:1].isalpha() and after[0].isascii():
            continue  # a code such as RM20X
        if lead:
            before = before[: lead.start()] + lead["sign"]
        elif before[-1:].isalpha() and before[-1].isascii() and digits.isdigit():
            continue  # part of a code
        if trail and not lead:
            after = after[trail.end() :]
        mark = lead["mark"] if lead else trail["mark"] if trail else ""
        if digits.isdigit() and mark in _wordlike_codes():
            mark = ""
        formal = _is_formal(digits, value, mark, point)
        spaced = " " in digits and "," not in digits and not lead
        found.append(Amount(Span(start, end), -value if _negative(before, after) else value, mark, formal, spaced))
    return found


def _is_formal(digits: str, value: Decimal, mark: str, point: str) -> bool:
    places = -int(value.as_tuple().exponent)
    if mark:
        return places <= 3  # more make it a rate
    grouped = places == 0 and not digits.isdigit() and " " not in digits
    return places == 2 or grouped or (places == 3 and point == "mills")


@cache
def _marks() -> tuple[str, ...]:
    data = load("currencies")
    marks = {*data["codes"].split(), *data["signs"], *map(str.upper, data["signs"])}
    return tuple(sorted(marks, key=lambda mark: (-len(mark), mark)))


def is_currency_mark(word: str) -> bool:
    return word in _marks()


def _mark_pattern() -> str:
    return "|".join(map(re.escape, _marks()))


@cache
def _wordlike_codes() -> set[str]:
    return set(load("currencies")["wordlike"].split()) & set(load("currencies")["codes"].split())


@cache
def _mark_before() -> re.Pattern[str]:
    return re.compile(
        rf"(?:(?<![A-Za-z])|(?![A-Za-z]))(?P<mark>{_mark_pattern()})\.?[{_SPACES}]{{0,3}}(?P<sign>[-−(]?)$"
    )


@cache
def _mark_after() -> re.Pattern[str]:
    # A sign with figures after it belongs to those.
    return re.compile(rf"[{_SPACES}]{{0,2}}(?P<mark>{_mark_pattern()})(?![A-Za-z]|\.?[ ]?\d)")


def _decimal_mark(text: str, matches: list[re.Match[str]]) -> str:
    """What the amounts with cents put before them, which decides whether 1.250 is over a thousand."""
    marks = [match[0][-3:-2] for match in matches]
    points, commas = marks.count("."), marks.count(",")
    if not points and any(code in text for code in load("currencies")["three_decimals"].split()):
        return "mills"
    return "." if points > commas else "," if commas > points else ""


def _value(digits: str, point: str) -> Decimal | None:
    if digits.isdigit():
        return Decimal(digits)
    cut = max(digits.rfind("."), digits.rfind(","))
    whole, mark, fraction = digits[:cut], digits[cut], digits[cut + 1 :]
    mixed = mark not in whole and not whole.isdigit()
    decimals = len(fraction) != 3 or mixed or whole == "0" or (mark == point or (point, mark) == ("mills", "."))
    if cut < 0 or not decimals or (mark in whole and len(fraction) == 3):
        whole, fraction = digits, ""
    if (whole and not _GROUPED.fullmatch(whole)) or (fraction and (mark in whole or not fraction.isdigit())):
        return None
    return Decimal(re.sub(r"\D", "", whole) + "." + fraction)


def _negative(before: str, after: str) -> bool:
    if before[-1:] == "(" and after[:1] == ")":
        return True
    if before and before[-1] in _MINUS:
        return not (before[-2:-1].isalnum() or before[-2:-1] == "-")  # not a range, a code or a ruled line
    # A dash with a space after it is a minus only at the start of a column: "Total - 40.00" is not negative.
    return bool(re.search(r"  [-−] $", before) or re.match(r"(?:-| ?CR\b)(?![-\w])", after))
