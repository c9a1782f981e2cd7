"""Which lengths of time are a deadline, and which numbers a head count."""

import math
import re
from collections.abc import Iterator
from functools import cache

from guards import wordlists
from guards.evidence.dates import find_dates
from guards.evidence.lead.mentions import Mention, statement_at
from guards.evidence.numbers import SECONDS_IN, Number, find_numbers
from guards.evidence.words import Phrases, negations, phrases, words
from guards.findings import Span

MAX_WEEKS = 5_000
MAX_STAFF = 10_000_000
_RANGE = re.compile(r" ?(?:-|–|~|to|or|到|至) ?")
# "We moved in 3 weeks" is over.
_DONE_IN = re.compile(r"\b(?:we|i|they) (?!need)\w+ed (?:it |them )?(?:with)?in $", re.IGNORECASE)
_LABEL_REACH = 40  # characters: a label stands right beside its number
_WORDS_BEFORE_NOUN = 1  # "120 permanent employees"


@cache
def _list(table: str, name: str) -> Phrases:
    return Phrases(wordlists.load("leads")[table][name])


@cache
def _named_times() -> Phrases:
    return Phrases(list(wordlists.load("leads")["named_times"]))


def _label_before(table: str, before: str) -> str:
    """Of the listed phrase that ends right before a place, filler words aside."""
    before = before[-_LABEL_REACH:]
    filler = wordlists.load("leads")["time_signs"]["filler"]
    for match in phrases("leads", table).find(before)[-1:]:
        if all(word.text in filler for word in words(before[match.end :])):
            return match.label
    return ""


def _label_after(table: str, after: str, skipping: int = 0) -> str:
    for match in phrases("leads", table).find(after[:_LABEL_REACH])[:1]:
        if len(words(after[: match.start])) <= skipping:
            return match.label
    return ""


def _with_ranges(text: str) -> Iterator[tuple[Number, Number]]:
    """Each number as (low, high): twice itself, or the two ends of "4 to 6"."""
    numbers = find_numbers(text)
    while numbers:
        low = high = numbers.pop()
        if numbers and numbers[-1].value < high.value and _RANGE.fullmatch(text, numbers[-1].end, high.start):
            low = numbers.pop()
        yield low, high


def timeline_mentions(text: str) -> Iterator[Mention]:
    for low, high in reversed(list(_with_ranges(text))):
        if high.seconds and (mention := _length_of_time(text, low, high)):
            yield mention
    for named in _named_times().find(text):
        usual, least, most = wordlists.load("leads")["named_times"][named.label]
        labelled = _label_before("before_time", statement_at(text, named.span).before) == "deadline"
        if mention := _deadline(text, named.span, usual, (least, most), labelled):
            yield mention
    dates = [date.span for date in find_dates(text, partial=True)]
    for span in dates + [name.span for name in _list("calendar", "names").find(text)]:
        before = statement_at(text, span).before
        leads = any(word.text in wordlists.load("leads")["calendar"]["leads"] for word in words(before)[-2:])
        if leads and not any(_list("time_signs", signs).find(before) for signs in ("doubts", "unreal")):
            yield Mention(None, span, sure=False)


def _deadline(text: str, span: Span, weeks: int, bounds: tuple[int, int], labelled: bool) -> Mention | None:
    before = statement_at(text, span).before
    if _DONE_IN.search(before) or _list("time_signs", "unreal").find(before):
        return None
    denied = negations(before)
    if denied and not _list("time_signs", "limits").find(before + text[span.start : span.end]):
        return Mention(None, span, sure=False)
    return Mention(weeks, span, labelled and not denied and not _list("time_signs", "doubts").find(before), bounds)


def _length_of_time(text: str, low: Number, high: Number) -> Mention | None:
    span = Span(low.start, high.unit_end)
    around = statement_at(text, span)
    sides = {_label_before("before_time", around.before), _label_after("after_time", around.after)}
    unit_weeks = SECONDS_IN[high.unit] / SECONDS_IN["week"]
    is_rate = text[high.start : high.end].lower() in ("a", "an") and "deadline" not in sides  # "$50 a month"
    weeks = high.value * unit_weeks
    if "other" in sides or is_rate or weeks > MAX_WEEKS or SECONDS_IN[high.unit] < SECONDS_IN["day"]:
        return None
    # People count a month as four weeks, too.
    least = low.value * (4 if high.unit == "month" else unit_weeks)
    return _deadline(text, span, max(1, math.floor(weeks)), (math.floor(least), math.ceil(weeks)), "deadline" in sides)


def size_mentions(text: str) -> Iterator[Mention]:
    for low, high in reversed(list(_with_ranges(text))):
        if high.money or high.percent or high.seconds or not 1 <= high.value <= MAX_STAFF or high.value % 1:
            continue
        span = Span(low.start, high.end)
        around = statement_at(text, span)
        before = _label_before("before_count", around.before)
        after = _label_after("after_count", around.after, _WORDS_BEFORE_NOUN)
        if after == "other" or not {before, after} & {"staff", "people"}:
            continue
        counted = "staff" in (before, after) or (before == "we" and high.unit in ("people", "person", ""))
        if negations(around.before):
            yield Mention(None, span, sure=False)
        elif not _list("size_signs", "unreal").find(around.before):
            sure = counted and not _list("size_signs", "doubts").find(around.before)
            yield Mention(int(low.value), span, sure, (int(low.value), int(high.value)))
    for alone in _list("size_signs", "alone").find(text):
        yield Mention(1, alone.span, sure=False)
