"""What a customer's review says: its mood, its details, and whether it speaks of harm."""

from bisect import bisect_right
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from guards import wordlists
from guards.evidence.words import Match, clauses, content_words, is_negated, phrases, stem, words_in
from guards.findings import Span

# "at_odds": kind words under one or two stars. "unclear": neither the words nor the stars lean.
Mood = Literal["praise", "complaint", "mixed", "at_odds", "unclear"]


class Detail(NamedTuple):
    key: str  # a word's stem, or "#" and the name of its topic
    span: Span


@lru_cache(maxsize=16)
def feelings(text: str) -> list[Match]:
    """Labelled praise, complaint or contrast. Praise that is denied is a complaint; a denied complaint is dropped."""
    found = []
    for match in phrases("reviews", "feelings", stemmed=True).find(text):
        if text[match.start : match.end].lower() == "too" and not text.startswith(" ", match.end):
            continue  # "lovely coffee too."
        denied = is_negated(text, match.start, 3)
        if match.label == "praise" and denied:
            found.append(match._replace(label="complaint"))
        elif match.label != "neither" and not (match.label == "complaint" and denied):
            found.append(match)
    return found


def mood(text: str, rating: float) -> Mood:
    """The words count for more than the stars, which people set by mistake."""
    felt = {match.label for match in feelings(text)}
    if "praise" not in felt:
        if "complaint" in felt or rating <= 2:
            return "complaint"
        return "praise" if rating >= 4 else "unclear"
    if "complaint" in felt or ("contrast" in felt and rating < 4):
        return "mixed"
    return "at_odds" if rating <= 2 else "praise"


def sensitive_passages(text: str) -> list[Span]:
    harmless = {match.start for match in phrases("reviews", "not_sensitive").find(text)}
    return [
        match.span for match in phrases("reviews", "sensitive", stemmed=True).find(text) if match.start not in harmless
    ]


@cache
def _general() -> frozenset[str]:
    return frozenset(map(stem, wordlists.load("reviews")["general"].split()))


@lru_cache(maxsize=16)
def details(text: str) -> list[Detail]:
    """The words that could tell this text from another, then the topics that it touches."""
    praise = {word.stem for match in feelings(text) if match.label == "praise" for word in words_in(text, match.span)}
    plain = _general() | praise
    named = [Detail(word.stem, word.span) for word in content_words(text) if word.stem not in plain]
    topics = phrases("reviews", "topics", stemmed=True).find(text)
    return named + [Detail(f"#{match.label}", match.span) for match in topics]


def shared_details(review: str, reply: str, business: str = "") -> list[tuple[Span, Span]]:
    """Pairs of places, in the review and in the reply. The business's own name is no detail."""
    name = {word.stem for word in content_words(business)} if business.casefold() in reply.casefold() else set()
    in_review = {detail.key: detail.span for detail in reversed(details(review)) if detail.key not in name}
    pairs = {detail.span: in_review[detail.key] for detail in reversed(details(reply)) if detail.key in in_review}
    return [(pairs[span], span) for span in sorted(pairs)]


@lru_cache(maxsize=16)
def feelings_by_detail(text: str) -> dict[str, set[str]]:
    """For each detail, what is felt in the clauses that name it; "" stands for a clause that shows no feeling."""
    starts = [clause.start for clause in clauses(text)]
    felt: dict[int, set[str]] = {}
    for match in feelings(text):
        if match.label != "contrast":
            felt.setdefault(bisect_right(starts, match.start), set()).add(match.label)
    found: dict[str, set[str]] = {}
    for key, span in details(text):
        found.setdefault(key, set()).update(felt.get(bisect_right(starts, span.start), {""}))
    return found
