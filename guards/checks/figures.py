"""Every number, date and time in a note must be one of its issue's own facts, in the same sense."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from guards import wordlists
from guards.checks.grounded_fields import leaves
from guards.evidence.dates import Reading, find_dates
from guards.evidence.numbers import SECONDS_IN, Number, find_numbers
from guards.evidence.words import phrases, words
from guards.findings import Span

_CLOCK = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)?(?![\d:])")
# K1, api-2, v1.4: digits that belong to a name.
_NAME = re.compile(r"(?<![\w.-])[a-z][a-z_]*+[.-]?\d[\w.-]*(?<![.-])", re.IGNORECASE | re.ASCII)


class Figures:
    """The figures among an issue's facts. A day of the month or the digit of a host name is no quantity."""

    def __init__(self, facts: Mapping[str, Any]) -> None:
        self._dates: set[Reading] = set()
        self._marks: set[str] = set(wordlists.load("figures")["terms"])  # names and times of day
        self._quantities: dict[Decimal, set[str]] = {}  # the units that each value has; "" for none
        self._texts: list[str] = []
        common = _unit(str(facts.get("unit", "")))
        is_share = _is_share(str(facts.get("check", "")))
        for path, value in leaves(dict(facts)):
            self._marks.update(name.lower() for name in _NAME.findall(path))
            if isinstance(value, bool) or value is None:
                continue
            text = value if isinstance(value, str) else format(Decimal(str(value)), "f")
            self._texts.append(text.lower())
            rest, dates, marks = _without_dates_and_marks(text)
            self._dates.update(reading for readings in dates.values() for reading in readings)
            self._marks.update(marks.values())
            for number in find_numbers(rest) if path != "id" else ():
                units = self._quantities.setdefault(number.value, set())
                units.add(unit := _measure(number) or _unit(path) or ("" if _has_own_unit(path) else common))
                if not unit and number.value > 1 and (is_share or _is_share(path)):
                    units.add("percent")
        self._marks.add(str(facts.get("id")).lower())

    def invented(self, text: str) -> list[Span]:
        rest, dates, marks = _without_dates_and_marks(text)
        found = [span for span, readings in dates.items() if not any(map(self._has_date, readings))]
        found += [span for span, mark in marks.items() if mark not in self._marks]
        found += [Span(n.start, n.unit_end) for n in find_numbers(rest) if not self._has_number(n, rest)]
        harmless = {match.end for match in phrases("figures", "not_vague").find(rest)}
        for match in phrases("figures", "vague").find(rest):
            if match.end not in harmless and not any(match.label in fact for fact in self._texts):
                found.append(match.span)
        return sorted(found)

    def _has_date(self, said: Reading) -> bool:
        return any(
            said.month == fact.month and said.year in (None, fact.year) and said.day in (None, fact.day)
            for fact in self._dates
        )

    def _has_number(self, number: Number, text: str) -> bool:
        units, unit = self._quantities.get(number.value, set()), _measure(number)
        if unit == "percent":
            return unit in units or "" in self._quantities.get(number.value / 100, ())
        if unit and unit != "money":
            return unit in units
        following = words(text[number.end : number.end + 12])[:1]
        if following and following[0].text in wordlists.load("figures")["counted"]:
            return "" in units and number.value == int(number.value)
        if number.value == 1 and number.in_words:  # "one source" is "a source"
            return True
        return bool(units) or "percent" in self._quantities.get(number.value * 100, ())


def _without_dates_and_marks(text: str) -> tuple[str, dict[Span, tuple[Reading, ...]], dict[Span, str]]:
    """The text with these blanked out, so that what remains of its numbers are quantities."""
    dates = {
        date.span: date.readings
        for date in find_dates(text, partial=True)
        if not text.endswith(" may", 0, date.span.end)  # "db-3 may be down"
    }
    rest = _blank(text, list(dates))
    marks = {Span(*clock.span()): f"{int(clock[1])}:{clock[2]}" for clock in _CLOCK.finditer(rest)}
    rest = _blank(rest, list(marks))
    names = {Span(*name.span()): name[0].lower() for name in _NAME.finditer(rest)}
    return _blank(rest, list(names)), dates, marks | names


def _blank(text: str, spans: list[Span]) -> str:
    characters = list(text)
    for span in spans:
        characters[span.start : span.end] = "|" * (span.end - span.start)
    return "".join(characters)


def _measure(number: Number) -> str:
    measures = (*SECONDS_IN, *wordlists.load("figures")["sizes"], "percent", "money", "times")
    return number.unit if number.unit in measures else ""


def _unit(name: str) -> str:
    """The unit in a name such as "minutes" or "lag_seconds"."""
    units = (_measure(find_numbers(f"1 {part}")[0]) for part in re.findall(r"[^\W\d_]+|%", name[:100]))
    return next((unit for unit in units if unit not in ("", "times", "money")), "")


def _has_own_unit(name: str) -> bool:
    """The issue's `unit` is that of its measure, not of a count or a ratio beside it."""
    return _is_share(name) or any(word.text in wordlists.load("figures")["counted"] for word in words(name))


def _is_share(name: str) -> bool:
    return any(word.text in wordlists.load("figures")["shares"] for word in words(name))
