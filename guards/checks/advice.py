"""Advice to delete, change, restart or kill something, told apart from saying that it happened."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from guards import wordlists
from guards.evidence.words import Match, Phrases, Word, clauses, is_stop_word, phrases, words, words_in
from guards.findings import Span

_NAME = re.compile(r"\w*[a-z0-9]_\w+", re.IGNORECASE | re.ASCII)  # updated_at
_ORDER = re.compile(r"(?!xx)[a-z]+(?<![^s]s|ed)(?<!ing|[^p]ly)")  # no blanked name, plural, participle or adverb
# "Do not delete or reload", "whether a replay or backfill ran".
_SECOND_OF_TWO = re.compile(r"\b(?:do not|don't|never|whether an?)(?: \w+){1,3} or$")


@cache
def _english(name: str) -> frozenset[str]:
    return frozenset(wordlists.load("advice")["english"][name].split())


@cache
def _chinese(*names: str) -> Phrases:
    return Phrases({name: wordlists.load("advice")["chinese"][name] for name in names})


def risky_advice(text: str, *, is_action: bool) -> list[Span]:
    """An action is read more strictly than a cause, which may well say that something was deleted."""
    found = [match.span for match in phrases("advice", "commands").find(text)]
    text = _NAME.sub(lambda name: "x" * len(name[0]), text)
    for clause in clauses(text):
        part = text[clause.start : clause.end]
        orders = [*_in_english(part, is_action), *_in_chinese(part, is_action)]
        for order in orders or (_unlisted_orders(part, clause.start == 0) if is_action else ()):
            found.append(Span(clause.start + order.start, clause.start + order.end))
    return sorted(found)


def _unlisted_orders(clause: str, opens_action: bool) -> Iterator[Match]:
    """No list has every way to change a thing, so an order such as "nuke the table" must be known to only look."""
    said, looking = words(clause), phrases("advice", "looking").find(clause)
    starts = {match.start for match in looking}
    # With no other verb in it, the action's first word must be one: "Eliminate duplicates."
    is_bare = opens_action and not looking and not _any([word.text for word in said], "finite")
    for at, (word, following) in enumerate(pairwise(said)):
        opens = at == 0 or said[at - 1].text in _english("before_order")
        has_object = following.text in _english("after_order") or (at == 0 and is_bare)
        if opens and has_object and _ORDER.fullmatch(word.text) and word.start not in starts and not is_stop_word(word):
            yield Match(word.start, following.end, "unlisted")


def _in_english(clause: str, is_action: bool) -> Iterator[Match]:
    harmless = {match.start for match in phrases("advice", "harmless", stemmed=True).find(clause)}
    for verb in phrases("advice", "verbs", stemmed=True).find(clause):
        before = [word.text for word in words_in(clause, Span(0, verb.start))[-5:] if word.text.isascii()]
        after = [word.text for word in words_in(clause, Span(verb.end, len(clause)))[:4]]
        strict = is_action and verb.label == "destructive"
        is_subject = not is_action and not before and _any(after[1:2], "after_subject")  # "Update job may have failed"
        if (
            verb.start not in harmless
            and not is_subject
            and _is_advice(words_in(clause, verb.span), before, after, strict)
        ):
            yield verb


def _is_advice(verb: Sequence[Word], before: list[str], after: list[str], strict: bool) -> bool:
    form = verb[1 if verb[0].text == "re" else 0].text
    previous = before[-1] if before else ""
    if _SECOND_OF_TWO.search(" ".join(before)):
        return False
    if form.endswith("ed") or (form in _english("irregular_participles") and _any(before[-2:], "being")):
        # "Should be deleted" and "have it restarted", but not "may have been deleted".
        return (
            previous in ("be", "is", "are", "it", "them") and _any(before, "before_participle")
        ) or previous == "needs"
    if _any(before[-3:], "calling_for") and not _any(before[-2:], "before_description") and "for" not in before[-2:]:
        return previous != "may" and not (form.endswith("s") and "the" in before[-2:])
    if _any(after, "endorsing") and not form.endswith("s"):
        return True
    if form.endswith("ing"):
        return not before or (previous in _english("before_gerund") and "caused" not in before)
    if form.endswith("s") and not form.endswith("ss"):
        return False
    if not before or previous.endswith("ly") or previous in _english("before_verb"):
        return not (previous == "to" and _any(before, "failing") and not strict) and previous not in _english(
            "before_noun"
        )
    if previous in ("can", "could") and _any(before[-2:-1], "before_verb"):
        return True
    if previous in _english("before_description") or previous in _english("before_noun"):
        return False
    return strict or _any(after[:1], "objects")


def _any(words: list[str], name: str) -> bool:
    return not _english(name).isdisjoint(words)


def _in_chinese(clause: str, is_action: bool) -> Iterator[Match]:
    for verb in _chinese("verbs", "looking").find(clause):
        if verb.label == "looking":
            continue
        markers = _chinese("describing", "ordering").find(clause[: verb.start])
        follows = clause.startswith(tuple(wordlists.load("advice")["chinese"]["after_description"]), verb.end)
        has_subject = verb.start > 0 and not is_action  # 程序停止运行
        if markers[-1].label == "ordering" if markers else not (follows or has_subject):
            yield verb
