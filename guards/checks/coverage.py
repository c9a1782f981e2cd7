"""Does a line answer the question? It must speak of everything that was asked, and give the sort of thing asked for."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from guards.evidence.kb_lines import evades, is_hearsay, own_question
from guards.evidence.statements import is_denied, statements
from guards.evidence.terms import (
    LISTS,
    Term,
    answering,
    is_proper,
    listed_keys,
    matcher,
    quoted,
    ranges,
    stated,
    terms,
    terms_in,
)
from guards.evidence.words import is_stop_word, stem, words_in
from guards.findings import Finding, Span

_WANTED = {
    "?price": "a price",
    "?duration": "a length of time",
    "?time": "a time or a day",
    "?clock": "a time of day",
    "?end": "a closing time",
    "?count": "a number",
    "?where": "a place",
    "?why": "a reason",
    "?contact": "a way to get in touch",
}
_DAYS = {f"={day}" for day in LISTS["week"]}
_OPPOSITE = {"from": "to", "to": "from", "before": "after", "after": "before"}
_ARTICLES = {"a", "an", "the", "my", "your"}
_REACH = 30  # characters after a preposition or a number in which its noun is looked for
_LIST_BREAK = re.compile(r"[,，、和或及]|\b(?:and|or)\b")


class Line(NamedTuple):
    number: int
    text: str
    question: str = ""  # what a reviewer wrote it in answer to


def wording(text: str) -> str:
    """The same for two texts that differ only in letter case, spacing and end punctuation."""
    return " ".join(text.casefold().split()).strip(" ?？.。!！")


def subject(question: str, name: Collection[str]) -> list[Term]:
    named = [term for term in terms(question) if term.role != "ask" and term.key not in name]
    implied = LISTS["unnamed_subject"]
    return named or [ask._replace(key=implied[ask.key[1:]]) for ask in asks(question) if ask.key[1:] in implied]


def asks(question: str) -> list[Term]:
    return [term for term in terms(question) if term.role == "ask"]


@lru_cache(maxsize=32)
def gives(ask: str, text: str) -> bool:
    """Whether `text` holds the sort of thing that `ask` wants."""
    numbers = [term.number for term in terms(text) if term.number]
    roles = {term.role for term in terms(text)}
    timed = any(number.seconds is not None for number in numbers)
    hour = any(number.unit in LISTS["after_hour_or_day"] for number in numbers)
    by_fact = {
        # What is included has its price; what includes something has not.
        "?price": any(number.money or number.percent or not number.unit for number in numbers) or "included" in text,
        "?duration": timed or "clock" in roles,
        "?time": "clock" in roles or hour or stated(text) & _DAYS or (timed and not matcher("lasting").find(text)),
        "?end": any(":" in last for _, last in ranges(text)),
        "?clock": "clock" in roles or hour,
        "?count": any(not number.money and not number.percent for number in numbers),
        "?where": "contact" in roles or any(_is_place(text, term) for term in _led_to("where", text)),
        "?contact": "contact" in roles,
    }
    return bool(by_fact.get(ask) or matcher("gives", ask[1:]).find(text))


def _led_to(links: str, text: str) -> Iterator[Term]:
    """What follows each of the listed small words: "on" leads to a place in "on the roof", not in "on Mondays"."""
    for link in matcher("links", links).find(text):
        yield from terms_in(text, Span(link.end, link.end + _REACH))[:1]


def _is_place(text: str, term: Term) -> bool:
    if term.number:  # a house number
        return not (term.number.money or term.number.seconds or term.number.unit in LISTS["range_words"])
    return term.role == "word" and term.key not in _DAYS and term.key not in listed_keys("no_places")


def repeats(question: str, line: Line, name: Collection[str]) -> bool:
    """Whether this is the question that the line was written for, in the same or other words."""
    if not line.question:
        return False
    if wording(question) == wording(line.question):
        return True
    first, second = (
        ([term.key for term in terms(text) if term.key not in name], _turns(text)) for text in (question, line.question)
    )
    return first == second and bool(subject(question, name))


def _turns(question: str) -> set[object]:
    """The small words that turn a question into another one."""
    return {is_denied(question), *(match.label for match in matcher("turns", stemmed=False).find(question))}


def unanswered(question: str, line: Line, name: Collection[str]) -> Iterator[Finding]:
    """`name` holds the keys of the business's own name, which a line need not repeat."""
    asked, said = subject(question, name), stated(line.text)
    if not asked:
        yield Finding("not_covered", "kb_line", "The question names no subject that could be looked up.")
        return
    missing = [term for term in asked if not answering(term.key) & said]
    if _names_another(question, line.text, name):
        missing += [term for term in terms(question) if term.key in name and term.key not in said]
    if missing := missing or _reversed(question, line.text):
        message = f"Line {line.number} says nothing about {quoted(question, missing)}."
        yield Finding("not_covered", "kb_line", message, tuple(term.span for term in missing[:20]))
        return
    keys = {key for term in asked for key in answering(term.key)}
    relevant = [statement for statement in statements(line.text) if statement.keys & keys]
    # "We have no sauna" settles its price and its hours too; "We have no sauna fee" does not.
    ruled_out = all(part.denied and part.keys <= keys | stated(question) | set(name) for part in relevant)
    if not ruled_out and (span := _other_aspect(question, line.text)):
        message = f"Line {line.number} is on this subject, but not on “{question[span.start : span.end][:80]}”."
        yield Finding("not_covered", "kb_line", message, (span,))
    on_subject = _said_of(line.text, keys | set(name))
    for ask in {term.key: term for term in asks(question)}.values():
        if not gives(ask.key, on_subject) and (ask.key == "?why" or not ruled_out):
            message = f"The question asks for {_WANTED[ask.key]}, and line {line.number} gives none."
            yield Finding("not_covered", "kb_line", message, (ask.span,))
    known = keys | stated(question) | listed_keys("plain_qualifiers") | set(name)
    others = [_leading(line.text, statement.span, keys, known) for statement in relevant]
    # A line that goes through several, such as each plan's price, answers for the subject as a whole.
    listing = len(relevant) > 1 and all(any(t.is_fact for t in terms_in(line.text, part.span)) for part in relevant)
    narrowing = others[0] if others and all(others) and not listing else []
    if narrowing := narrowing or [term for term in own_question(line.text) if term.key not in known]:
        message = f"Line {line.number} is about {quoted(line.text, narrowing)}, which was not asked."
        yield Finding("other_subject", "kb_line", message)
    if evades(line.text, keys):
        yield Finding("not_covered", "kb_line", f"Line {line.number} asks this too, but gives no plain answer.")
    if is_hearsay(line.text):
        yield Finding("hearsay", "kb_line", f"Line {line.number} is a guess or one person's story, not a plain fact.")


def _said_of(line: str, keys: set[str]) -> str:
    """The line without what it says of other things, or says is not included: their price is not the one asked for."""
    own = [part for part in statements(line) if part.keys & keys or not part.subject]
    texts = [(line[part.span.start : part.span.end], part.denied) for part in own]
    return " ".join(text for text, denied in texts if not (denied and "includ" in text))


def _other_aspect(question: str, line: str) -> Span | None:
    """How long a refund takes is not how long one has to ask for it, and a count of seats is none of users."""
    for cue in matcher("cues").find(question):
        against = cue.label in LISTS["unless"] and matcher("unless", cue.label).find(line)
        linked = cue.label in LISTS["links"] and any(
            term.key not in stated(question) and _is_place(line, term) for term in _led_to(cue.label, line)
        )
        said = cue.label not in LISTS["said"] or matcher("said", cue.label).find(line)
        if against or not (linked or said):
            return cue.span
    for ask in asks(question):
        if question[ask.start : ask.end].lower() == "how many":
            for counted in words_in(question, Span(ask.end, ask.end + 2)):
                if not is_stop_word(counted) and not _counts(line, counted.text):
                    return Span(ask.start, counted.end)
    return None


def _counts(line: str, noun: str) -> bool:
    """Whether a number stands right before the noun, or before a word for the same thing."""
    for number in (term.number for term in terms(line) if term.number and not term.number.money):
        for word in words_in(line, Span(number.end, number.end + _REACH))[:2]:
            if word.stem == stem(noun) or stated(noun) & stated(word.text):
                return True
    return bool(matcher("gives", "count").find(line))


def named(question: str, line: Line) -> int:
    """How much of the question the line names outright: one on dogs is closer to a dog than one on pets."""
    return len(stated(question) & stated(line.text))


def other_subjects(question: str, line: Line, name: Collection[str]) -> int:
    asked = {key for term in terms(question) for key in answering(term.key)}
    return len({term.key for term in terms(line.text) if term.role == "word"} - asked - _DAYS - set(name))


def _names_another(question: str, line: str, name: Collection[str]) -> bool:
    """What looks like the business's name may be one of its products, and the line may be about the other one."""
    return any(is_proper(line, t) and t.key not in stated(question) and t.key not in name for t in terms(line))


def _leading(line: str, statement: Span, keys: Collection[str], known: Collection[str]) -> list[Term]:
    """Words before the subject make it another one: bike parking is not parking, nor are the pool's hours ours."""
    before: list[Term] = []
    narrowing: list[Term] = []
    end = statement.start
    for term in terms_in(line, statement):
        if _LIST_BREAK.search(line, end, term.start) and (not narrowing or line[end] in ",，、"):
            before = []
        if term.key in keys:
            if not before:
                return []
            narrowing = narrowing or before.copy()
        elif term.role == "word" and term.key not in known and term.key not in _DAYS:
            before.append(term)
        end = term.end
    return narrowing


def _directed(text: str) -> dict[tuple[str, str], Term]:
    found = {}
    for term in terms(text):
        before = [w.text for w in words_in(text, Span(term.start - 12, term.start)) if w.text not in _ARTICLES]
        if before and before[-1] in _OPPOSITE:
            found[before[-1], term.key] = term
    return found


def _reversed(question: str, line: str) -> list[Term]:
    """A shuttle to the airport is no shuttle from it, and "before an operation" is not after one."""
    if "to and from" in line.lower():
        return []
    asked, said = _directed(question).items(), _directed(line)
    return [term for (way, key), term in asked if (_OPPOSITE[way], key) in said and (way, key) not in said]
