"""Does a reply to a review say only what the review or the owner has said?"""

import re
from collections.abc import Collection, Iterator

from guards.checks.reply_style import listed, quoting, toned_passages, tones
from guards.evidence.contacts import find_contacts
from guards.evidence.numbers import Number, find_numbers
from guards.evidence.review import details, feelings, sensitive_passages
from guards.evidence.words import clauses, is_negated, phrases, sentences, words, words_in
from guards.findings import Finding, Span

_NEXT_THING = re.compile(r"\band\b|\bor\b")


def _overlaps(span: Span, others: list[Span]) -> bool:
    return any(other.start < span.end and span.start < other.end for other in others)


def contacts_and_numbers(known: str, rating: float, reply: str) -> Iterator[Finding]:
    """`known` is the review with the owner's settings."""
    real, given = find_contacts(known), find_contacts(reply)
    invented = [Span(c.start, c.end) for c in given if not any(map(c.same_as, real))]
    yield from quoting("invented_contact", "{} is in neither the review nor your settings.", reply, invented)
    contacts, stated = [Span(c.start, c.end) for c in given], {_key(number) for number in find_numbers(known)}
    values = {value for value, _ in stated}
    invented = [
        Span(number.start, number.unit_end)
        for number in find_numbers(reply)
        if not (_key(number) in stated if _key(number)[1] else number.value in values)
        and not (
            number.value == rating and reply[number.end : number.end + 6].lstrip(" -颗").startswith(("star", "星"))
        )
        and not (number.value == 1 and number.in_words and not _key(number)[1])  # "one more try" counts nothing
        and not _overlaps(Span(number.start, number.end), contacts)
    ]
    yield from quoting("invented_number", "{} is in neither the review nor your settings.", reply, invented)


def _key(number: Number) -> tuple[float, str]:
    """Forty minutes are not forty hours or forty percent."""
    if number.seconds:
        return float(number.seconds), "time"
    return float(number.value), number.unit if number.money or number.percent else ""


def promises(review: str, reply: str) -> Iterator[Finding]:
    """A gift that the customer mentions may be recalled ("glad you liked the free dessert"), never offered."""
    gifts = phrases("replies", "promises", stemmed=True)
    theirs = {words_in(review, match.span)[0].stem for match in gifts.find(review)}
    offers = [part for part in sentences(reply) if listed("offering", reply[part.start : part.end])]
    toned = [passage.span for passage in toned_passages(reply)]
    # Someone who complains may be asking for the thing, so only "glad" or "sorry" makes it a recollection.
    complained = {feeling.label for feeling in feelings(review)} != {"praise"}
    promised = [
        match.span
        for match in gifts.find(reply)
        if match.label == "promise"
        and (
            words_in(reply, match.span)[0].stem not in theirs
            or _overlaps(match.span, offers)
            or (complained and not _overlaps(match.span, toned))
        )
    ]
    promised += _implied_promises(reply)
    yield from quoting("promise", "{} promises something that only you can offer.", reply, promised)


def _implied_promises(reply: str) -> Iterator[Span]:
    """As in "we'll do a fresh set" and "next time the fee is taken care of"."""
    signs = phrases("replies", "implied").find(reply)
    future = [sign.span for sign in signs if sign.label == "future"]
    ahead = [sentence for sentence in sentences(reply) if _overlaps(sentence, future)]
    for clause in (clause for clause in clauses(reply) if _overlaps(clause, ahead)):
        here = [sign for sign in signs if clause.start <= sign.start < clause.end]
        labels = {sign.label for sign in here}
        denied = any(sign.label == "money" and is_negated(reply, sign.start, 2) for sign in here)
        if denied or "goods" in labels or {"money", "relief"} <= labels:
            yield clause


def inventions(review: str, known: str, reply: str, borrowed: Collection[str]) -> Iterator[Finding]:
    """`borrowed` are the details of other reviews that the model was shown as examples."""
    stated = {match.label for match in phrases("replies", "claims").find(known)}
    claims = [match.span for match in phrases("replies", "claims").find(reply) if match.label not in stated]
    yield from quoting("invented_fact", "{} says something about your business that nobody stated.", reply, claims)
    keys = {detail.key for detail in details(review)} | {word.stem for word in words(known)}
    backed = [detail.span for detail in details(reply) if detail.key in keys]
    new = [detail for detail in details(reply) if not _overlaps(detail.span, backed)]
    qualities = [match.span for match in phrases("reviews", "qualities").find(reply)]
    things = [thing for thing in _things_named(reply) if not _overlaps(thing, backed)]
    unknown = [thing for thing in things if _overlaps(thing, [detail.span for detail in new])]
    unknown += [span for key, span in new if key in borrowed or span in qualities or _is_name(reply, span)]
    yield from quoting("invented_detail", "The review does not mention {}.", reply, unknown)


def _things_named(reply: str) -> Iterator[Span]:
    """What the reply is glad or sorry about: "the terrace" and "your lamb"."""
    for passage in toned_passages(reply):
        start = passage.start
        for end in [*(match.start() for match in _NEXT_THING.finditer(reply, start, passage.end)), passage.end]:
            part = reply[start:end].rstrip()
            for article in listed("naming", part)[:1]:
                yield Span(start + article.start, start + len(part))
            start = end


def _is_name(reply: str, span: Span) -> bool:
    """A capital inside a sentence: a person, a place or a day."""
    before = reply[: span.start].rstrip(" ")
    return reply[span.start : span.end].istitle() and before[-1:].isalpha() and before[-1:].islower()


def neutrality(reply: str) -> Iterator[Finding]:
    spans = listed("admissions", reply) + sensitive_passages(reply)
    yield from quoting("admission", "{} could be read as admitting fault.", reply, spans)
    cheer = [match.span for match in tones(reply) if match.label == "cheer"]
    yield from quoting("wrong_tone", "{} is no answer to so serious a review.", reply, cheer)
