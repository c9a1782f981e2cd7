"""An answer may say nothing that its line does not: no other fact, no fact tied to another thing, no opposite."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from guards.checks.coverage import Line, asks, gives, subject, wording
from guards.evidence.statements import fact_parts, is_denied, opening, statements
from guards.evidence.terms import CHANNELS, Term, answering, matcher, quoted, ranges, stated, terms, terms_in
from guards.evidence.words import sentences
from guards.findings import Finding, Span

_REACH = 24  # characters before a number in which its "within" or "after" is looked for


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
    if misplaced := [*_misplaced(question, answer, line.text), *_altered(answer, line.text)]:
        yield _finding("misplaced", f"Line {line.number} says {quoted(answer, misplaced)} in another sense.", misplaced)
    for span in _contradictions(asked, answer, line.text)[:3]:
        message = f"The answer says the opposite of line {line.number}."
        yield Finding("negation", "answer", message, (Span(span.start, span.end, "answer"),))
    if dropped := _dropped_condition(answer, line.text):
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
        literal = all(term.key in affirmed for term in asked)
        agrees = (own := opening(line)) and own.yes and all(answering(term.key) & affirmed for term in asked)
        twisted = _altered(question, line) or (any(t.is_fact for t in asked) and any(_misplaced("", question, line)))
        return bool(literal or agrees) and not twisted and not denied >= {term.key for term in asked}
    return any(part.denied and all(answering(term.key) & part.keys for term in asked) for part in statements(line))


def _new_terms(question: str, answer: str, line: str, name: Collection[str]) -> list[Term]:
    # A line on pets lets the answer speak of the dog that was asked about; one with a price does not make it free.
    borrowed = {term.key for term in terms(question) if any(k[0] != "?" for k in answering(term.key) & stated(line))}
    known = stated(line) | borrowed | set(name) | ({"=pay"} if gives("?price", line) else set())
    new = [
        term
        for term in terms(answer)
        if term.key not in known and not (term.role == "ask" and term.key != "?why" and _is_implied(term.key, line))
    ]
    claims = matcher("claims").find(answer)
    if not any(term.is_fact for term in terms(answer)):  # "only within 14 days" adds nothing; "only Visa" does
        claims += matcher("reversers").find(answer)
    made = {match.label for match in (*matcher("claims").find(f"{line}\n{question}"), *matcher("reversers").find(line))}
    fresh = [match for match in claims if match.label not in made and not terms_in(answer, match.span)]
    return new + [Term("", "word", match.start, match.end) for match in fresh]


def _is_implied(ask: str, line: str) -> bool:
    """ "Costs" adds nothing to a line that has a price, nor "reach" to one that has an address."""
    return ask in ("?time", "?where", "?duration") or gives(ask, line)


def _misplaced(question: str, answer: str, line: str) -> Iterator[Term]:
    """Facts that the line ties to one thing and the answer, or else the question, to another."""
    parts = [line[span.start : span.end] for span in fact_parts(line)]
    facts = [{term.key for term in terms(part) if term.is_fact} for part in parts]
    about = [stated(part) - keys - set(CHANNELS.values()) for part, keys in zip(parts, facts, strict=True)]
    common = frozenset.intersection(*about) if about else frozenset()
    marks = [keys - common for keys in about]

    def likeliest(text: str) -> list[int]:
        shares = [len(keys & stated(text)) / len(keys) if keys else 0 for keys in marks]
        return [index for index, share in enumerate(shares) if share and share == max(shares)]

    wanted = likeliest(question)
    given = [term for term in terms(answer) if term.is_fact]
    for span in fact_parts(answer):
        named = set(likeliest(answer[span.start : span.end]))
        for term in terms_in(answer, span):
            owners = {index for index, keys in enumerate(facts) if term.key in keys}
            fits = named <= owners if named else not wanted or owners.intersection(wanted)
            if term.is_fact and not fits and all(marks[index] for index in owners):
                yield term
    specific = any(not key.startswith("?") for index in wanted for key in marks[index] & stated(question))
    if specific and all(marks) and not any(term.key in facts[index] for term in given for index in wanted):
        yield from given


def _marks(text: str, term: Term) -> tuple[str, str]:
    """The currency sign of a fact, and the side of it that is meant: "within" 14 days or "after"."""
    before = text[max(0, term.start - _REACH) : term.start]
    signs = [char for char in before[-2:] + text[term.start : term.end] if unicodedata.category(char) == "Sc"]
    unit = text[term.number.end : term.end].strip().lower() if term.number and term.number.money else ""
    sign = signs[0] if signs else next((m.label for m in matcher("currencies").find(unit or before[-4:])), "")
    bounds = [m.label for m in matcher("bounds").find(before) if len(before[m.end :].strip()) <= 1]
    return sign, "".join(bounds)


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
            fits = (bound in ("", b) or (bound, b) == ("most", "") for s, b in said[term.key] if sign in ("", s))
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


def _dropped_condition(answer: str, line: str) -> str:
    for sentence in (line[span.start : span.end] for span in sentences(line)):
        for match in matcher("conditions", stemmed=False).find(sentence)[:1]:
            condition = sentence[match.start :].split(",")[0]
            shared = stated(answer) & stated(sentence)
            if (shared or not terms(answer)) and not stated(condition) <= stated(answer):
                return condition.rstrip(".。")
    return ""


def _responds(question: str, asked: Sequence[Term], answer: str, line: str) -> bool:
    wanted = [ask.key for ask in asks(question) if gives(ask.key, line)]
    if wanted:
        return all(gives(ask, answer) for ask in wanted)
    keys = set(chain.from_iterable(answering(term.key) for term in asked))
    relevant = {key for part in statements(line) if part.keys & keys for key in part.keys}
    return bool(opening(answer) or relevant & stated(answer))
