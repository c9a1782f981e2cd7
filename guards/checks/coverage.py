"""Does a line answer the question? It must speak of everything that was asked, and give the sort of thing asked for."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from guards.evidence.statements import is_denied, statements
from guards.evidence.terms import (
    LISTS,
    Term,
    answering,
    is_proper,
    listed_keys,
    matcher,
    quoted,
    stated,
    terms,
    terms_in,
)
from guards.evidence.words import words, words_in
from guards.findings import Finding, Span

_WANTED = {
    "?price": "a price",
    "?duration": "a length of time",
    "?time": "a time or a day",
    "?count": "a number",
    "?where": "a place",
    "?why": "a reason",
    "?contact": "a way to get in touch",
}
_DAYS = {f"={day}" for day in LISTS["week"]}
_DIRECTIONS = ("from", "to")


class Line(NamedTuple):
    number: int
    text: str
    question: str = ""  # what a reviewer wrote it in answer to


def wording(text: str) -> str:
    """The same for two texts that differ only in letter case, spacing and end punctuation."""
    return " ".join(text.casefold().split()).strip(" ?？.。!！")


def subject(question: str, name: Collection[str]) -> list[Term]:
    return [term for term in terms(question) if term.role != "ask" and term.key not in name]


def asks(question: str) -> list[Term]:
    return [term for term in terms(question) if term.role == "ask"]


def gives(ask: str, text: str) -> bool:
    """Whether `text` holds the sort of thing that `ask` wants."""
    numbers = [term.number for term in terms(text) if term.number]
    roles = {term.role for term in terms(text)}
    timed = any(number.seconds is not None for number in numbers)
    by_fact = {
        "?price": any(number.seconds is None for number in numbers),
        "?duration": timed or "clock" in roles,
        "?time": "clock" in roles or any(not n.money and not n.percent for n in numbers) or stated(text) & _DAYS,
        "?count": numbers,
        "?where": "contact" in roles,
        "?contact": "contact" in roles,
    }
    return bool(by_fact.get(ask) or matcher("gives", ask[1:]).find(text))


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
    for ask in {term.key: term for term in asks(question)}.values():
        # "We have no sauna" settles its price and its hours too.
        if not gives(ask.key, line.text) and (ask.key == "?why" or not all(part.denied for part in relevant)):
            message = f"The question asks for {_WANTED[ask.key]}, and line {line.number} gives none."
            yield Finding("not_covered", "kb_line", message, (ask.span,))
    known = keys | stated(question) | listed_keys("plain_qualifiers") | set(name)
    others = [_leading(line.text, statement.span, keys, known) for statement in relevant]
    if others and all(others):
        message = f"Line {line.number} is about {quoted(line.text, others[0])}, which was not asked."
        yield Finding("other_subject", "kb_line", message)


def _names_another(question: str, line: str, name: Collection[str]) -> bool:
    """What looks like the business's name may be one of its products, and the line may be about the other one."""
    return any(is_proper(line, t) and t.key not in stated(question) and t.key not in name for t in terms(line))


def _leading(line: str, statement: Span, keys: Collection[str], known: Collection[str]) -> list[Term]:
    """Words before the subject make it another one: bike parking is not parking, nor are the pool's hours ours."""
    before: list[Term] = []
    for term in terms_in(line, statement):
        if term.key in keys:
            break
        if term.role == "word" and term.key not in known and term.key not in _DAYS:
            before.append(term)
    return before


def _directed(text: str) -> dict[tuple[str, str], Term]:
    found = {}
    for term in terms(text):
        for word in words_in(text, Span(max(0, term.start - 6), term.start))[-1:]:
            if word.text in _DIRECTIONS:
                found[word.text, term.key] = term
    return found


def _reversed(question: str, line: str) -> list[Term]:
    """A shuttle to the airport is no shuttle from it."""
    said, opposite = _directed(line), dict(zip(_DIRECTIONS, reversed(_DIRECTIONS), strict=True))
    if {word.text for word in words(line)} >= {"to", "and", "from"}:
        return []
    asked = _directed(question).items()
    return [term for (way, key), term in asked if (opposite[way], key) in said and (way, key) not in said]
