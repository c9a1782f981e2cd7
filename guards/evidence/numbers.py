"""Numbers in digits and in English or Chinese words, each with its span and the unit that follows."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from guards import wordlists

_WORDS = wordlists.load("numbers")
_ENGLISH, _CHINESE = _WORDS["english"], _WORDS["chinese"]
_SCALES = _ENGLISH["scales"] | _CHINESE["scales"] | _WORDS["suffixes"]
_UNITS = {spelling: unit for unit, spellings in _WORDS["units"].items() for spelling in spellings}
SECONDS_IN = {unit: Decimal(str(seconds)) for unit, seconds in _WORDS["seconds_in"].items()}
_HALF = Decimal("0.5")


class Number(NamedTuple):
    """`start` to `end` is the number alone, without a sign; `unit_end` takes in a known unit after it."""

    value: Decimal  # 12.5 for 12.5%, 20000 for 20k
    start: int
    end: int
    unit: str  # a key of `units` in numbers.toml; else the next word in lower case; else ""
    unit_end: int
    in_words: bool

    @property
    def percent(self) -> bool:
        return self.unit == "percent"

    @property
    def money(self) -> bool:
        return self.unit == "money"

    @property
    def seconds(self) -> Decimal | None:
        return self.value * SECONDS_IN[self.unit] if self.unit in SECONDS_IN else None


def _any_of(spellings: Iterable[str]) -> str:
    """Longest first. A spelling that ends in a Latin letter may not run on into a longer word."""
    ordered = sorted(spellings, key=len, reverse=True)
    return "|".join(re.escape(s) + ("(?![a-z])" if s[-1].isascii() and s[-1].isalpha() else "") for s in ordered)


class _Patterns(NamedTuple):
    number: re.Pattern[str]
    unit: re.Pattern[str]
    currency: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    word = _any_of([*_ENGLISH["small"], *_ENGLISH["scales"]])
    digit, scale = "".join(_CHINESE["digits"]), "".join(_CHINESE["scales"])
    grouped = r"\d{1,3}(?:,\d{2,3}){0,8},\d{3}(?!\d)"
    number = rf"""
        (?P<digits>(?:{grouped}|\d+)(?:\.\d+)?|(?<![\w.])\.\d+)
            (?:(?P<suffix>{_any_of([*_WORDS["suffixes"], "m"])})
              |[ ]?(?P<scale>{_any_of(_ENGLISH["scales"])}|[{scale}]{{1,2}}(?!分)))?
      | (?<![a-z])(?P<english>(?:{word})(?:[ -](?:{word})){{0,12}})
      | (?<![a-z])(?P<article>{_any_of(_ENGLISH["before_time"])})(?=[ -](?!{word}))
      | (?P<idiom>(?!十分[钟鐘之]|一点[{digit}])(?:{_any_of(_CHINESE["idioms"])}))
      | (?P<per_hundred>百分之(?=[{digit}{scale}]))?
            (?P<chinese>[{digit}{scale}]{{1,24}}(?:点[{digit}]{{1,8}}(?![{scale}刻]))?|半)
    """
    return _Patterns(
        re.compile(number, re.IGNORECASE | re.VERBOSE),
        re.compile(
            rf"(?P<half>[ -]and[ -]a[ -]half|个半)?[+多余]?[ \xa0-]?"
            rf"(?:(?P<unit>{_any_of(_UNITS)})|(?P<word>[a-z]{{1,30}}))?",
            re.IGNORECASE,
        ),
        re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, _WORDS['currency_prefixes']))}) ?$", re.IGNORECASE),
    )


def find_numbers(text: str) -> list[Number]:
    """In order. Digits inside a name (K1, utf8) are no number; a date or a time gives one per part."""
    found: list[Number] = []
    position = 0
    while match := _patterns().number.search(text, position):
        position = match.end()
        if number := _read(text, match):
            position = max(position, number.unit_end)
            if found and _continues(found[-1], number):
                first = found.pop()
                number = number._replace(value=first.value + number.value, start=first.start)
            found.append(number)
    return found


def _continues(first: Number, second: Number) -> bool:
    """As in "a hundred and twenty"."""
    joined = first.in_words and second.in_words and second.start - first.end == 5 and first.unit == "and"
    return joined and first.value >= 100 > second.value and first.value % 100 == 0


def _read(text: str, match: re.Match[str]) -> Number | None:
    if match["idiom"]:
        return None
    start, end = match.span()
    after = _patterns().unit.match(text, end)
    assert after  # every part of it is optional
    known = _UNITS.get((after["unit"] or "").lower(), "")
    if known == "money" and after["unit"] in "$€£" and text[after.end() : after.end() + 1].isdigit():
        known = ""  # the sign belongs to the next number
    if match["per_hundred"]:
        known = "percent"
    priced = _follows_currency(text, start)
    if match["digits"]:
        value = _in_digits(text, match, money=priced or known == "money")
    elif match["chinese"]:
        value = _in_chinese(text, match, known)
    else:
        value = _in_english(text, match, known, (after["word"] or "").lower())
    if value is None:
        return None
    unit = "money" if priced else known or (after["word"] or "").lower()
    unit_end = after.end() if known and after["unit"] and not priced else end
    if (match["suffix"] or "").lower() == "m" and unit != "money":
        end, unit = match.end("digits"), "m"  # metres, minutes or millions
    return Number(value + _HALF if after["half"] else value, start, end, unit, unit_end, not match["digits"])


def _follows_currency(text: str, start: int) -> bool:
    before = text[max(0, start - 6) : start]
    sign = before.removesuffix(" ")[-1:]
    if sign and unicodedata.category(sign) == "Sc":
        return True
    return bool(_patterns().currency.search(before))


def _in_digits(text: str, match: re.Match[str], money: bool) -> Decimal | None:
    before = text[match.start() - 1 : match.start()]
    if before.isascii() and (before.isalpha() or before == "_") and not money:
        return None
    value = Decimal(match["digits"].replace(",", "")[:60])
    scale = (match["suffix"] or match["scale"] or "").lower()
    if scale == "m":
        return value * _SCALES["million"] if money else value
    for part in [scale] if scale in _SCALES else scale:
        value *= _SCALES.get(part, 1)
    return value


def _in_english(text: str, match: re.Match[str], unit: str, next_word: str) -> Decimal | None:
    if article := match["article"]:
        following = text[match.end() + 1 : match.end() + 8].lower()
        # "A second" is mostly an ordinal, and "an s" is a letter.
        is_time = unit in SECONDS_IN and unit != "second" and following.startswith(unit[:3])
        return Decimal(str(_ENGLISH["before_time"].get(article.lower(), 1))) if is_time else None
    words = re.split("[ -]", match["english"].lower())
    if words == ["one"] and not unit:
        before = text[max(0, match.start() - 12) : match.start()].lower().replace("-", " ").split()[-1:]
        if not next_word or next_word in _ENGLISH["not_after_one"] or set(before) & set(_ENGLISH["not_before_one"]):
            return None
    total = current = 0
    for word in words:
        scale = _SCALES.get(word)
        if scale is None:
            current += _ENGLISH["small"].get(word, 0)
        elif scale < 1000:
            current = max(current, 1) * scale
        else:
            total, current = total + max(current, 1) * scale, 0
    return Decimal(total + current)


def _in_chinese(text: str, match: re.Match[str], unit: str) -> Decimal | None:
    numerals, following = match["chinese"], text[match.end() : match.end() + 2]
    if numerals == "半":
        return _HALF if unit in SECONDS_IN else None
    if len(numerals) == 1 and not unit:
        counted = following[:1] and following[0] in _CHINESE["counters"] and numerals not in "一零"
        if not (counted or following[:1] == "人" or following in ("个人", "个半")):
            return None
    whole, _, fraction = numerals.partition("点")
    digits, scales = _CHINESE["digits"], _CHINESE["scales"]
    if not any(numeral in scales for numeral in whole):  # digit by digit, as years are; 两三 is "two or three"
        whole = whole[-1] if len(whole) == 2 else whole
        return Decimal(".".join("".join(str(digits[numeral]) for numeral in part) for part in (whole, fraction)))
    total = section = digit = 0
    for numeral in whole:
        if numeral in digits:
            digit = digits[numeral]
        elif scales[numeral] < 10_000:
            section, digit = section + (digit or 1) * scales[numeral], 0
        else:
            total, section, digit = total + ((section + digit) or 1) * scales[numeral], 0, 0
    if digit and whole[-2] in scales:  # 一百二 is 120
        digit *= scales[whole[-2]] // 10
    return Decimal(f"{total + section + digit}.{''.join(str(digits[numeral]) for numeral in fraction)}")
