"""Where a JSON value stands in a text, however the text spells it."""

import re
from collections import defaultdict
from decimal import Decimal
from functools import cached_property

from guards.evidence.amounts import find_amounts
from guards.evidence.contacts import Contact, find_contacts
from guards.evidence.dates import find_dates
from guards.evidence.numbers import find_numbers
from guards.evidence.terms import clock_times
from guards.evidence.words import Word, words
from guards.findings import Span

_DECIMAL = re.compile(r"-?(?:0|[1-9]\d{0,30})(?:\.\d{1,30})?")
_DIGIT = re.compile(r"\d")
_MAY_BE_TYPED = re.compile(r"[\d.@年]")  # as any number, date, address or time has
_MINUS = re.compile(r"(?:(?<![\w%])[-−]|minus )[$€£¥₹]?$")
_SCALED = re.compile(r"[km]\b| ?(?:thousand|[mb]illion|lakh|crore|万|亿)", re.IGNORECASE)
_SIGNS = re.compile(r"[$€£¥₹%]|(?<=\w)[+#]")
_RUNS_ON = re.compile(r"[-/_]?[0-9]|[A-Za-z]")
_RUNS_BACK = re.compile(r"(?:[0-9][-/_]?|[A-Za-z])$")


class Values:
    """Each reading of the text is made once, and only if a value needs it."""

    def __init__(self, text: str) -> None:
        self.text = text

    def find(self, value: str | float) -> Span | None:
        if not isinstance(value, str):
            return self._numbers.get(Decimal(str(value)))
        value = value.strip()
        if not _MAY_BE_TYPED.search(value):
            return self._phrase(value)
        if _DECIMAL.fullmatch(value):
            return self._numbers.get(Decimal(value)) or (None if value[0] == "-" else self._phone(value))
        contacts = find_contacts(value)
        if contacts and contacts[0].end - contacts[0].start == len(value):
            same = self._contact(contacts[0])
            return same or (self._phrase(value) if contacts[0].kind == "phone" else None)
        if (clock := next(clock_times(value), None)) and clock.span == Span(0, len(value)):
            return self._times.get(clock.key)
        dates = find_dates(value)
        if dates and dates[0].span == Span(0, len(value)):
            days = {reading.iso for reading in dates[0].readings}
            if len(days) == 1 and (span := self._dates.get(days.pop())):
                return span
        return self._phrase(value)

    @cached_property
    def _dates(self) -> dict[str, Span]:
        """A date that can be read in two ways proves neither."""
        dates = reversed(find_dates(self.text))
        return {date.readings[0].iso: date.span for date in dates if len({r.iso for r in date.readings}) == 1}

    @cached_property
    def _times(self) -> dict[str, Span]:
        return {time.key: time.span for time in clock_times(self.text)}

    @cached_property
    def _contacts(self) -> dict[str, list[Contact]]:
        by_ending = defaultdict(list)
        for contact in find_contacts(self.text):
            by_ending[contact.value[-7:] if contact.kind == "phone" else contact.value].append(contact)
        return by_ending

    def _contact(self, wanted: Contact) -> Span | None:
        alike = self._contacts.get(wanted.value[-7:] if wanted.kind == "phone" else wanted.value, ())
        return next((Span(found.start, found.end) for found in alike if found.same_as(wanted)), None)

    def _phone(self, digits: str) -> Span | None:
        return self._contact(Contact("phone", digits, 0, 0))

    @cached_property
    def _numbers(self) -> dict[Decimal, Span]:
        """The 15 of a date is no quantity, and neither is the 234 of 1.234,50."""
        text = self.text
        dates, amounts = (find_dates(text), find_amounts(text)) if _DIGIT.search(text) else ([], [])
        taken = {place for date in dates for place in range(date.span.start, date.span.end)}
        found: dict[Decimal, Span] = {}
        for amount in amounts:
            start, end, _ = amount.span
            if amount.formal and not text[start:end].isdigit() and start not in taken and not _SCALED.match(text, end):
                found.setdefault(amount.value, amount.span)
                taken.update(() if amount.spaced else range(start, end))
        for number in find_numbers(text):
            if number.start not in taken:
                negative = _MINUS.search(text, max(0, number.start - 8), number.start)
                value = -number.value if negative else number.value
                for reading in (value, value / 100) if number.percent else (value,):
                    found.setdefault(reading, Span(number.start, number.end))
        return found

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for index, word in enumerate(words(self.text)):
            places[word.stem].append(index)
        return places

    def _phrase(self, value: str) -> Span | None:
        wanted, every = words(value), words(self.text)
        if not wanted:
            start = self.text.find(value)
            return Span(start, start + len(value)) if value and start >= 0 else None
        offset, rarest = min(enumerate(wanted), key=lambda pair: len(self._places.get(pair[1].stem, ())))
        for place in self._places.get(rarest.stem, ()):
            run = every[max(0, place - offset) : place - offset + len(wanted)]
            if len(run) == len(wanted) and all(self._same(*pair, value) for pair in zip(wanted, run, strict=True)):
                span = Span(run[0].start, run[-1].end)
                around = self.text[max(0, span.start - 4) : span.end + 4]
                if not self._is_cut(span, wanted) and all(sign in around for sign in _SIGNS.findall(value)):
                    return span
        return None

    def _same(self, wanted: Word, found: Word, value: str) -> bool:
        """A common noun may differ in number (desk, desks); a name may not (William, Williams)."""
        if wanted.text in (found.text, found.text.removesuffix("'s")):
            return True
        common = value[wanted.start].islower() or self.text[found.start].islower()
        return common and wanted.stem == found.stem and max(wanted.text, found.text, key=len).endswith("s")

    def _is_cut(self, span: Span, wanted: tuple[Word, ...]) -> bool:
        """A-12 is not in A-12-7 or in A-12B."""
        if wanted[-1].text[-1].isdigit() and _RUNS_ON.match(self.text, span.end):
            return True
        return wanted[0].text[0].isdigit() and bool(_RUNS_BACK.search(self.text, max(0, span.start - 2), span.start))
