"""An answer may say nothing that its line does not: no other fact, no fact tied to another thing, no opposite."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from guards.checks.conditions import bound_of, dropped_conditions
from guards.checks.coverage import Line, asks, gives, subject, wording
from guards.evidence.statements import fact_parts, is_denied, opening, parallels, statements
from guards.evidence.terms import CHANNELS, LISTS, Term, answering, matcher, quoted, ranges, stated, terms, terms_in
from guards.findings import Finding, Span

_SAID_BY = {"=pay": "?price", "=address": "?where"}
_MOST_PARTS = 50


def unsupported(question: str, answer: str, line: Line, name: Collection[str]) -> Iterator[Finding]:
    asked = subject(question, name)
    if not opening_holds(question, answer, line.text, name):
        message = f"Line {line.number} does not bear out this yes or no."
        yield Finding("negation", "answer", message, (Span(0, len(answer.split(",")[0][:3]), "answer"),))
    if wording(answer) == wording(line.text):
        return
    if new := _new_terms(question, answer, line.text, name):
        yield _finding("not_in_line", f"Line {line.number} does not say {quoted(answer, new)}.", new)
        return
    moved = chain(*(check(question, answer, line.text) for check in (_misplaced, _swapped, _mispaired)))
    if misplaced := [*moved, *_altered(answer, line.text), *_opposites(answer, line.text)]:
        yield _finding("misplaced", f"Line {line.number} says {quoted(answer, misplaced)} in another sense.", misplaced)
    for span in _contradictions(asked, answer, line.text)[:3]:
        message = f"The answer says the opposite of line {line.number}."
        yield Finding("negation", "answer", message, (Span(span.start, span.end, "answer"),))
    if dropped := next(dropped_conditions(question, answer, line.text), ""):
        yield Finding("condition", "answer", f"The answer leaves out “{dropped[:120]}”, which line {line.number} adds.")
    if not _responds(question, asked, answer, line.text):
        yield Finding(
            "no_answer", "answer", f"The answer leaves out the part of line {line.number} that was asked for."
        )


def _finding(guard: str, message: str, found: Sequence[Term]) -> Finding:
    return Finding(guard, "answer", message, tuple(Span(term.start, term.end, "answer") for term in found[:20]))


def opening_holds(question: str, answer: str, line: str, name: Collection[str]) -> bool:
    """ "Yes" needs the line to affirm all that was asked, and "No" needs it to deny that."""
    first = opening(answer)
    if first is None:
        return True
    if is_denied(question) or matcher("reversers").find(question):
        return False
    asked = subject(question, name)
    if first.yes:
        affirmed = {key for part in statements(line) if not part.denied for key in part.keys}
        denied = {key for part in statements(line) if part.denied for key in part.keys}
        # "Pay with PayPal" is affirmed by PayPal alone.
        literal = all(answering(term.key) & affirmed & stated(question) for term in asked)
        agrees = (own := opening(line)) and own.yes and all(answering(term.key) & affirmed for term in asked)
        twisted = _altered(question, line) or (any(t.is_fact for t in asked) and any(_misplaced("", question, line)))
        return bool(literal or agrees) and not twisted and not denied >= {term.key for term in asked}
    return any(part.denied and all(answering(term.key) & part.keys for term in asked) for part in statements(line))


def _new_terms(question: str, answer: str, line: str, name: Collection[str]) -> list[Term]:
    # A line on pets lets the answer speak of the dog that was asked about; one with a price does not make it free.
    borrowed = {term.key for term in terms(question) if any(k[0] != "?" for k in answering(term.key) & stated(line))}
    known = stated(line) | borrowed | set(name) | {key for key, ask in _SAID_BY.items() if gives(ask, line)}
    new = [term for term in terms(answer) if term.key not in known and not _is_implied(term, answer, line)]
    claims = matcher("claims").find(answer)
    if not any(term.is_fact for term in terms(answer)):  # "only within 14 days" adds nothing; "only Visa" does
        claims += matcher("reversers").find(answer)
    made = {match.label for match in (*matcher("claims").find(f"{line}\n{question}"), *matcher("reversers").find(line))}
    polite = {place for match in matcher("courtesies").find(answer) for place in range(match.start, match.end)}
    fresh = [m for m in claims if m.label not in made and m.start not in polite and not terms_in(answer, m.span)]
    return new + [Term("", "word", match.start, match.end) for match in fresh]


def _is_implied(term: Term, answer: str, line: str) -> bool:
    """ "Costs" adds nothing to a line that has a price, nor "reach" to one that has an address."""
    is_rate = answer[term.start : term.end].lower() == "hour"  # "$45 an hour", unlike "our hours"
    if term.role != "ask" or term.key == "?why" or is_rate:
        return False
    return term.key in ("?time", "?clock", "?where", "?duration") or gives(term.key, line)


def _misplaced(question: str, answer: str, line: str) -> Iterator[Term]:
    """Facts that the line ties to one thing and the answer, or else the question, to another."""
    parts = fact_parts(line)
    facts = [{term.key for term in terms_in(line, part.span) if term.is_fact} for part in parts]
    about = [part.keys - keys - set(CHANNELS.values()) for part, keys in zip(parts, facts, strict=True)]
    common = frozenset.intersection(*about) if about else frozenset()
    marks = [keys - common for keys in about]

    def likeliest(said: frozenset[str]) -> list[int]:
        shares = [len(keys & said) / len(keys) if keys else 0 for keys in marks]
        return [index for index, share in enumerate(shares) if share and share == max(shares)]

    wanted = likeliest(stated(question))
    given = [term for term in terms(answer) if term.is_fact]
    for part in fact_parts(answer):
        named = set(likeliest(part.keys))
        for term in terms_in(answer, part.span):
            owners = {index for index, keys in enumerate(facts) if term.key in keys}
            fits = named <= owners if named else not wanted or owners.intersection(wanted)
            if term.is_fact and not fits and all(marks[index] for index in owners):
                yield term
    specific = any(not key.startswith("?") for index in wanted for key in marks[index] & stated(question))
    if specific and all(marks) and not any(term.key in facts[index] for term in given for index in wanted):
        yield from given


def _mispaired(question: str, answer: str, line: str) -> Iterator[Term]:
    """Of "$45 for 30 minutes and $80 for 60 minutes", the price of one with the length of the other."""
    offers = [_facts_by_sort(terms_in(line, part.span)) for part in fact_parts(line)[:_MOST_PARTS]]
    for part in fact_parts(answer)[:_MOST_PARTS]:
        given = terms_in(answer, part.span)
        said = _facts_by_sort(terms(question)) | _facts_by_sort(given)
        alike = [offer for offer in offers if len(offer.keys() & said.keys()) > 1]
        fits = any(all(offer[sort] & said[sort] for sort in offer.keys() & said.keys()) for offer in alike)
        if len(alike) > 1 and not fits:
            yield from (term for term in given if term.is_fact)


def _facts_by_sort(found: Sequence[Term]) -> dict[str, set[str]]:
    """The keys of prices, lengths of time, plain numbers and so on."""
    sorts: dict[str, set[str]] = {}
    for term in found:
        if term.is_fact:
            sorts.setdefault(term.key.lstrip("-.0123456789") if term.number else term.role, set()).add(term.key)
    return sorts


def _swapped(question: str, answer: str, line: str) -> Iterator[Term]:
    """Words that the line says of one subject and the answer of another, as in "Yoga is on Thursdays"."""
    said = [part for part in parallels(line) if part.subject]
    common = frozenset.intersection(*(part.subject for part in said)) if said else frozenset()
    for part in parallels(answer):
        named = [other for other in said if (other.subject - common) & (part.subject or stated(question))]
        if named:
            own = frozenset.union(*(other.keys for other in named))
            foreign = {key for other in said if other.subject - own for key in other.keys - other.subject - own}
            yield from (term for term in terms_in(answer, part.span) if term.key in foreign and term.role != "ask")


def _opposites(answer: str, line: str) -> Iterator[Term]:
    """ "After arrival" for "before arrival", or "must" for "may"."""
    for pair in LISTS["opposites"]:
        sides = {match.label for match in matcher("opposites", pair).find(line)}
        for match in matcher("opposites", pair).find(answer):
            if sides and match.label not in sides:
                yield Term("", "word", match.start, match.end)


def _marks(text: str, term: Term) -> tuple[str, str]:
    """The currency sign of a fact, and the side of it that is meant: "within" 14 days or "after"."""
    before = text[max(0, term.start - 4) : term.start]
    signs = [char for char in before[-2:] + text[term.start : term.end] if unicodedata.category(char) == "Sc"]
    unit = text[term.number.end : term.end].strip().lower() if term.number and term.number.money else ""
    sign = signs[0] if signs else next((m.label for m in matcher("currencies").find(unit or before)), "")
    return sign, bound_of(text, term)


def _altered(answer: str, line: str) -> list[Term]:
    """Facts with another currency or bound than in the line, and ranges that are not the line's."""
    said: dict[str, set[tuple[str, str]]] = {}
    for term in terms(line):
        if term.is_fact:
            said.setdefault(term.key, set()).add(_marks(line, term))
    found = []
    for term in terms(answer):
        if term.key in said:
            sign, bound = _marks(answer, term)
            # "After 14 days" needs its own word in the line; "within" or "until" is often left unsaid.
            # A price that is only the lowest must say so.
            fits = (
                bound == b or {bound, b} == {"most", ""} or not (bound or sign)
                for s, b in said[term.key]
                if sign in ("", s)
            )
            if not any(fits):
                found.append(term)
    spans = set(ranges(line))
    ends = {key for pair in spans for key in pair} | {key for key in stated(line) if key.endswith("day")}
    wrong = {key for pair in set(ranges(answer)) - spans if ends.issuperset(pair) for key in pair}
    if "=weekday" in stated(line) and wrong == {"=monday", "=friday"} and not spans:
        wrong = set()
    wrong |= _wrong_end(answer, spans)
    return found + [term for term in terms(answer) if term.key in wrong]


def _wrong_end(answer: str, spans: set[tuple[str, str]]) -> set[str]:
    """Of "9am to 6pm", 6pm alone is when it closes and 9am alone when it opens."""
    closes = bool(matcher("gives", "end").find(answer))
    opens = "=open" in stated(answer) and not closes
    hours = [(first, last) for first, last in spans if ":" in first and not {first, last} <= stated(answer)]
    return {first if closes else last for first, last in hours if closes or opens}


def _contradictions(asked: Sequence[Term], answer: str, line: str) -> list[Span]:
    """Statements of the answer that affirm what the line only denies, or deny what it does not."""
    said = statements(line)
    found = []
    for part in statements(answer):
        own = {key for key in part.keys if not key.startswith("?")}
        if not own and not part.denied and not matcher("verbs").find(answer[part.span.start : part.span.end]):
            continue
        keys = [{key} if key in stated(line) else answering(key) for key in own or {term.key for term in asked}]
        keys = [options for options in keys if options & stated(line)]
        alike = [other.keys for other in said if other.denied == part.denied]
        if part.denied:
            borne_out = any(all(options & other for options in keys) for other in alike)
        else:
            borne_out = all(any(options & other for other in alike) for options in keys)
        if not borne_out:
            found.append(part.span)
    return found


def _responds(question: str, asked: Sequence[Term], answer: str, line: str) -> bool:
    wanted = [ask.key for ask in asks(question) if gives(ask.key, line)]
    if wanted:
        return all(gives(ask, answer) for ask in wanted)
    keys = set(chain.from_iterable(answering(term.key) for term in asked))
    relevant = {key for part in statements(line) if part.keys & keys for key in part.keys}
    return bool(opening(answer) or relevant & stated(answer))
