"""Does a reply to a review sound like its owner, answering this customer?"""

import re
from collections.abc import Iterable, Iterator

from guards.evidence.review import details, feelings_by_detail, mood, shared_details
from guards.evidence.words import Match, is_chinese, is_negated, phrases, sentences, words
from guards.findings import Finding, Span

FIELD = "reply"
_PLACEHOLDER = re.compile(r"\[[^\[\]]{0,60}\]|\{[^{}]{0,60}\}|<[^<>]{1,60}>|【[^【】]{0,30}】|_{3,}|%s\b|\$[A-Z_]{3,}")
_COPIED_WORDS = 8  # in a row; twice as many Chinese characters
_OPENING_WORDS = 6  # room for a greeting before the thanks
_TONE_ENDS = re.compile(r"[.!?;,。！？；，]|\b(?:but|though|despite|even|and (?:we|hope))\b")


def in_reply(guard: str, message: str, spans: Iterable[Span] = (), source: Iterable[Span] = ()) -> Finding:
    return Finding(guard, FIELD, message, (*(span._replace(where=FIELD) for span in spans), *source))


def quoting(guard: str, message: str, reply: str, spans: list[Span]) -> Iterator[Finding]:
    """One finding for all of `spans`, if there are any, that quotes the first."""
    if spans:
        yield in_reply(guard, message.format(f"“{reply[spans[0].start : spans[0].end]}”"), spans[:5])


def listed(name: str, text: str) -> list[Span]:
    return [match.span for match in phrases("replies", name).find(text)]


def wording(reply: str) -> Iterator[Finding]:
    yield from quoting("stock_phrase", "{} is a stock phrase.", reply, listed("stock", reply))
    blanks = [Span(*match.span()) for match in _PLACEHOLDER.finditer(reply)] + listed("placeholders", reply)
    yield from quoting("placeholder", "{} was never filled in.", reply, blanks)
    yield from quoting(
        "customer_voice", "{} sounds like the customer speaking.", reply, listed("customer_voice", reply)
    )


def opening(review: str, reply: str) -> Iterator[Finding]:
    """Thanks are welcome for something: "Thank you for praising the dosa", but not "for your review"."""
    for thanks in listed("thanks", reply)[:1]:
        before = reply[: thanks.start]
        if len(words(before)) > _OPENING_WORDS or shared_details(review, before) or tones(before):
            return
        rest = reply[thanks.start :]
        sentence = rest[: sentences(rest)[0].end]
        clause = re.split("[,，]", sentence)[0]
        if not shared_details(review, clause if listed("thanked_for", clause) else sentence):
            span = Span(thanks.start, thanks.start + len(sentence))
            yield in_reply("generic_opening", "It opens with a thank-you that would fit any review.", [span])


def parroting(review: str, reply: str) -> Iterator[Finding]:
    said, theirs = words(reply), [word.text for word in words(review)]
    length = _COPIED_WORDS * (2 if said and is_chinese(said[0].text) else 1)
    length = min(length, max(len(said), 3))  # a short reply that is nothing but a copy
    runs = {tuple(theirs[at : at + length]) for at in range(len(theirs) - length + 1)}
    for at in range(len(said) - length + 1):
        if tuple(word.text for word in said[at : at + length]) in runs:
            span = Span(said[at].start, said[at + length - 1].end)
            yield in_reply("parroting", "It repeats the review word for word.", [span])
            return


def tones(reply: str) -> list[Match]:
    found = phrases("replies", "tones").find(reply)
    return [m for m in found if m.label == "regret" or (m.label == "cheer" and not is_negated(reply, m.start, 3))]


def toned_passages(reply: str) -> Iterator[Match]:
    """What follows each "glad" or "sorry", up to the next such word or pause."""
    found = tones(reply)
    for tone, following in zip(found, [*found[1:], None], strict=False):
        limit = following.start if following else len(reply)
        pause = _TONE_ENDS.search(reply, tone.end, limit)
        yield Match(tone.end, pause.start() if pause else limit, tone.label)


def tone(review: str, rating: float, reply: str) -> Iterator[Finding]:
    yield from quoting("wrong_tone", "{} turns against the customer.", reply, listed("blaming", reply))
    felt = mood(review, rating)
    cheer, regret = ([match.span for match in tones(reply) if match.label == label] for label in ("cheer", "regret"))
    if cheer and felt == "complaint" and (rating <= 2 or not regret):
        yield in_reply("wrong_tone", "It is cheerful in answer to a complaint.", cheer)
    elif not regret and (rating <= 2 or (felt == "complaint" and rating < 4)):
        yield in_reply("wrong_tone", "The customer is unhappy, and it shows no regret.", cheer)
    elif regret and not cheer and felt == "praise" and rating >= 4:
        yield in_reply("wrong_tone", "It apologises to a happy customer.", regret)
    else:
        yield from _tone_of_each_detail(review, reply)


def _tone_of_each_detail(review: str, reply: str) -> Iterator[Finding]:
    theirs = feelings_by_detail(review)
    for passage in toned_passages(reply):
        keys = [detail.key for detail in details(reply) if passage.start <= detail.span.start < passage.end]
        felt = {feeling for key in keys for feeling in theirs.get(key, ())}
        if passage.label == "cheer" and felt == {"complaint"}:
            yield in_reply("wrong_tone", "It is glad about something that the customer disliked.", [passage.span])
        elif passage.label == "regret" and felt == {"praise"}:
            yield in_reply("wrong_tone", "It is sorry about something that the customer liked.", [passage.span])
