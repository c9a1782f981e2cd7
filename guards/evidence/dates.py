"""Dates in a text, each with every way in which it can be read."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from guards.findings import Span
from guards.wordlists import load

YEARS = range(1950, 2100)
_LEAP_YEAR = 2000


class Reading(NamedTuple):
    """`order` is DMY, MDY or YMD for a date in figures, and empty if a word names the month."""

    year: int | None
    month: int
    day: int | None
    order: str = ""

    @property
    def iso(self) -> str:
        """2026-10-15, or for a partial date --10-15 or 2026-10."""
        day = f"-{self.day:02}" if self.day else ""
        return f"{self.year or '-'}-{self.month:02}{day}"


class PrintedDate(NamedTuple):
    span: Span
    readings: tuple[Reading, ...]  # more than one if the spelling leaves the order open


def find_dates(text: str, *, partial: bool = False) -> list[PrintedDate]:
    """In order of appearance. With `partial`, also "October 15" and "October 2026"."""
    found = []
    for match in _pattern(partial).finditer(text):
        if readings := tuple(reading for reading in _readings(match) if _exists(reading)):
            found.append(PrintedDate(Span(*match.span()), readings))
    return found


@cache
def _months() -> dict[str, int]:
    languages = load("months").values()
    return {name: number for year in languages for number, names in enumerate(year, 1) for name in names.split()}


@cache
def _pattern(partial: bool) -> re.Pattern[str]:
    month = "(?:" + "|".join(sorted(_months(), key=len, reverse=True)) + r")(?![^\W\d])"
    day = r"\d\d?(?:st|nd|rd|th|er|º|°)?"
    gap = r"(?:[ \xa0]{0,2}[-./,]?[ \xa0]{0,2}|[ ](?:of|de|del)[ ])"
    # Two figures after a month are no year if they begin a time or an amount.
    year = r"(?:(?:19|20)\d\d(?![\d]|[.,]\d\d\b)|['’]?\d\d(?!\d|[:.,]\d|[ ]?[ap]m\b))"
    # Not in the middle of other figures, except as the second date of a range.
    figures = r"(?=\d\d?\D|\d{4}\D)(?<!\d)(?:(?<!\d[-.,/])|(?<=\d\d[./]\d\d-)|(?<=[./]\d{4}-))"
    mark = r"[ ]?[-./][ ]?"
    word = r"(?<![^\W\d])(?=[adefgjlmnos][^\W\d]{2,9}(?:[-./, \xa0]{0,5}| of | del? )\d)"
    spellings = [
        rf"{figures}(?P<figures>\d\d?{mark}\d\d?{mark}\d{{4}}|\d{{4}}{mark}\d\d?{mark}\d\d?"
        # With a short year it is easily part of a code, so it must stand free and have no gaps.
        r"|(?<![a-z])(?<![a-z][-/])\d\d?(?P<mark>[-./])\d\d?(?P=mark)\d\d(?!(?P=mark)\d))(?!\d|/\d)",
        r"(?<!\d)(?P<chinese>\d{4} {0,3}年 {0,3}\d\d? {0,3}月 {0,3}\d\d?(?!\d)(?: {0,3}[日号])?)",
        rf"{figures}(?P<year_first>\d{{4}}[-/ ]{month}[-/ ]\d\d?)(?![\d:,.]?\d)",
        rf"{figures}(?<!\d:)(?P<day_first>{day}"
        rf"(?:{gap}{month}\.?{gap}(?:19|20)\d\d(?!\d)|\.?[-/ ]?{month}\.?[-/ ]?{year}))",
        rf"{word}(?P<month_first>{month}{gap}{day}(?:(?:[ ]?[-./,][ ]{{0,2}}|[ ]{{1,2}})(?:19|20)\d\d(?!\d)"
        rf"|(?:[-/]|,[ ]){year}))",
    ]
    if partial:
        spellings += [
            rf"{word}(?P<no_day>{month}{gap}(?:19|20)\d\d)(?!\d)",
            rf"{figures}{day}{gap}{month}",
            rf"{word}{month}\.?[ ]{day}(?!\w|[:.,]\d)",
            r"(?<!\d)\d\d?月\d\d?[日号]",
        ]
    # The opening test spares trying every spelling at every character.
    return re.compile(rf"(?:(?<!\d)(?=\d)|{word})(?:{'|'.join(spellings)})", re.IGNORECASE)


def _readings(match: re.Match[str]) -> Iterator[Reading]:
    digits = re.findall(r"\d+", match[0])
    numbers = [int(part) for part in digits]
    words = re.findall(r"[^\W\d]+", match[0].lower())
    # An ordinal's ending may be stuck to the month, as in 3rdMay.
    month = next((_months()[name] for word in words for name in (word, word[2:]) if name in _months()), 0)
    if match["figures"]:
        yield from _in_figures(digits)
    elif match["chinese"]:
        yield Reading(numbers[0], numbers[1], numbers[2])
    elif match["year_first"]:
        yield Reading(numbers[0], month, numbers[1])
    elif match["day_first"] or match["month_first"]:
        if len(numbers) == 2:
            yield Reading(_full_year(numbers[1]), month, numbers[0])
    elif match.lastgroup == "no_day":
        yield Reading(numbers[0], month, None)
    elif month or len(numbers) == 2:
        yield Reading(None, month or numbers[0], numbers[-1])


def _in_figures(digits: list[str]) -> Iterator[Reading]:
    first, middle, last = map(int, digits)
    if len(digits[0]) == 4 and len(digits[2]) <= 2:
        yield Reading(first, middle, last, "YMD")
    elif len(digits[0]) <= 2 and len(digits[2]) > 1:
        yield Reading(_full_year(last), middle, first, "DMY")
        yield Reading(_full_year(last), first, middle, "MDY")


def _full_year(year: int) -> int:
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _exists(reading: Reading) -> bool:
    try:
        date(reading.year or _LEAP_YEAR, reading.month, 1 if reading.day is None else reading.day)
    except ValueError:
        return False
    return reading.year is None or reading.year in YEARS
