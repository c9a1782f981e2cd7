"""What a question or a line speaks of: its words with filler dropped and synonyms merged, its numbers and addresses."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from guards import wordlists
from guards.evidence.contacts import find_contacts
from guards.evidence.numbers import Number, find_numbers
from guards.evidence.words import Phrases, is_chinese, is_stop_word, words
from guards.findings import Span

LISTS = wordlists.load("faq")
# A business names itself in at least this share of its lines.
NAME_SHARE = 0.2
_CLOCK = re.compile(r"(?<![\d:.])([01]?\d|2[0-4])(?:(?:[:.]([0-5]\d))? ?([ap])\.?m\b|:([0-5]\d)(?!\d))", re.IGNORECASE)
_CHINESE_CLOCK = re.compile(r"(?:上午|早上|(下午|晚上))?(?<![\d.])([01]?\d|2[0-4])点(?:([0-5]\d)分?|(半))?")
_IMPLIED = {"=discount": re.compile(r"(?:[\d%]|percent) off\b"), "=open": re.compile(r"\b[Cc]losed\b")}
_WORKING = re.compile("business|working|工作", re.IGNORECASE)
CHANNELS = {"email": "=email", "phone": "=phone", "link": "=website"}


class Term(NamedTuple):
    key: str  # the same for all spellings and synonyms
    role: Literal["word", "ask", "number", "clock", "contact"]
    start: int
    end: int
    number: Number | None = None

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def is_fact(self) -> bool:
        return self.role in ("number", "clock", "contact")


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",")]


@cache
def matcher(name: str, group: str = "", *, stemmed: bool = True) -> Phrases:
    """For a list in faq.toml or a table of lists, or for either as the `group` of a table."""
    listed = LISTS[name][group] if group else LISTS[name]
    if isinstance(listed, str):
        return Phrases(_entries(listed), stemmed=stemmed)
    return Phrases({label: _entries(entries) for label, entries in listed.items()}, stemmed=stemmed)


@cache
def _vocabulary() -> Phrases:
    same = {f"={label}": _entries(entries) for label, entries in LISTS["same"].items()}
    asks = {f"?{label}": _entries(entries) for label, entries in LISTS["asks"].items()}
    return Phrases({**same, **asks, "": _entries(f"{LISTS['filler']}, {LISTS['denials']}")}, stemmed=True)


def clock_times(text: str) -> Iterator[Term]:
    for clock in _CLOCK.finditer(text):
        hour = int(clock[1]) % 12 + 12 * (clock[3].lower() == "p") if clock[3] else int(clock[1])
        yield Term(f"{hour}:{clock[2] or clock[4] or '00'}", "clock", *clock.span())
    for clock in _CHINESE_CLOCK.finditer(text):
        hour = int(clock[2]) % 12 + 12 if clock[1] else int(clock[2])
        yield Term(f"{hour}:{clock[3] or ('30' if clock[4] else '00')}", "clock", *clock.span())


def _facts(text: str) -> Iterator[Term]:
    for contact in find_contacts(text):
        yield Term(f"@{contact.value}", "contact", contact.start, contact.end)
    yield from clock_times(text)
    previous = -2
    for number in find_numbers(text):
        written, adjoins, previous = text[number.start : number.unit_end], number.start - previous == 1, number.unit_end
        if adjoins and written.lower().startswith(("a ", "an ")):
            continue  # "$49 a month" is "per month"
        if number.seconds is not None:
            key = f"{number.seconds.normalize():f} {'working ' * bool(_WORKING.search(written))}seconds"
        else:
            key = f"{number.value.normalize():f}{'%' * number.percent}{'$' * number.money}"
        yield Term(key, "number", number.start, number.unit_end, number)


@lru_cache(maxsize=32)
def terms(text: str) -> tuple[Term, ...]:
    """In order. Where two readings overlap, an address beats a number, a number a phrase, and a phrase a word."""
    phrases = (Term(m.label, "ask" if m.label[:1] == "?" else "word", m.start, m.end) for m in _vocabulary().find(text))
    plain = (Term(word.stem, "word", word.start, word.end) for word in words(text) if not is_stop_word(word))
    taken, found = bytearray(len(text)), []
    for term in (*_facts(text), *phrases, *plain):
        if not any(taken[term.start : term.end]):
            taken[term.start : term.end] = b"\1" * (term.end - term.start)
            found.append(term)
    return tuple(sorted((term for term in found if term.key), key=lambda term: term.start))


def terms_in(text: str, span: Span) -> tuple[Term, ...]:
    every = terms(text)
    first, last = (bisect_right(every, place - 1, key=lambda term: term.start) for place in span[:2])
    return every[first:last]


def ranges(text: str) -> Iterator[tuple[str, str]]:
    """The keys at both ends of "Monday to Friday" or "9am-6pm"."""
    for first, last in pairwise(terms(text)):
        if text[first.end : last.start].strip(" .").lower() in LISTS["range_words"]:
            yield first.key, last.key


@lru_cache(maxsize=32)
def stated(text: str) -> frozenset[str]:
    """The keys of all that the text names, with the days inside a range of days."""
    keys = {term.key for term in terms(text)} | {CHANNELS[contact.kind] for contact in find_contacts(text)}
    keys.update(key for key, wording in _IMPLIED.items() if wording.search(text))
    week = [f"={day}" for day in LISTS["week"]]
    for first, last in set(ranges(text)):
        if first in week and last in week:
            start = week.index(first)
            keys.update((week * 2)[start : start + (week.index(last) - start) % 7])
    for name, days in (("=daily", week), ("=weekday", week[:5]), ("=weekend", week[5:])):
        if name in keys or keys.issuperset(days):
            keys.update([name, *days])
    return frozenset(keys)


@cache
def listed_keys(name: str) -> frozenset[str]:
    return frozenset(term.key for term in terms(LISTS[name]))


@cache
def _stand_ins() -> dict[str, frozenset[str]]:
    table = LISTS["answered_by"].items()
    return {terms(subject)[0].key: frozenset(term.key for term in terms(others)) for subject, others in table}


def answering(key: str) -> frozenset[str]:
    """The keys by which a line can speak of this subject: a line on pets speaks of dogs."""
    return _stand_ins().get(key, frozenset()) | {key}


def is_proper(text: str, term: Term) -> bool:
    """Written with a capital where no sentence begins."""
    before = text[max(0, term.start - 6) : term.start].rstrip(" \"'(")
    return text[term.start].isupper() and before[-1:] not in ("", ".", "!", "?", ":", "\n")


def capitalised(line: str) -> dict[str, bool]:
    """The keys of the words with a capital, each with whether it has one inside a sentence."""
    found: dict[str, bool] = {}
    for term in terms(line):
        if line[term.start].isupper() or term.role == "number":
            found[term.key] = found.get(term.key, False) or is_proper(line, term)
    return found


def own_name(lines: Sequence[dict[str, bool]]) -> list[str]:
    """From each line's `capitalised` words, those by which the business calls itself."""
    counts = Counter(key for line in lines for key in line)
    proper = {key for line in lines for key, inside in line.items() if inside}
    return sorted(key for key in proper if counts[key] >= max(2, NAME_SHARE * len(lines)))


def quoted(text: str, found: Iterable[Term]) -> str:
    """For a message: the first few terms as they are written, with neighbouring Chinese characters joined."""
    spans: list[Span] = []
    for term in found:
        if spans and spans[-1].end == term.start and is_chinese(text[term.start]):
            spans[-1] = Span(spans[-1].start, term.end)
        else:
            spans.append(term.span)
    return ", ".join(list(dict.fromkeys(f"“{text[start:end][:60]}”" for start, end, _ in spans))[:5])
