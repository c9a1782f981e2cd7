"""Words, phrases, sentences and negation, with their places. Each Chinese character counts as a word."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from guards import wordlists
from guards.findings import Span

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
GAP = "..."
MAX_GAP = 4
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_LETTERS = rf"[^\W\d_{HAN}]+"
_WORD = re.compile(rf"[{HAN}]|\d+(?:[.,]\d+)*|{_LETTERS}(?:(?:['’]|[{_INVISIBLE}\u0300-\u036f]+){_LETTERS})*")
_PLAIN = str.maketrans("’", "'", _INVISIBLE)
_SENTENCE_END = re.compile(r"(?<![.!?…])[.!?…]++[\"'”’)]*+(?=\s|$)|[。！？]+|\n")
_LAST_WORD = re.compile(r"(?<![\w.])[A-Za-z.]+$")
_CLAUSE_END = re.compile(r"(?<!\d)[,:]|[,:](?!\d)|[;，；：()（）—]| [-–] ")
_PHRASE_BREAK = re.compile(r"[.!?;]\s|[。！？；]")
_ENDINGS = ("ations", "ation", "ments", "ment", "ingly", "ings", "ing", "edly", "ed", "ly")


class Word(NamedTuple):
    text: str  # in lower case
    stem: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Match(NamedTuple):
    start: int
    end: int
    label: str  # the phrase as listed, or the name of its group

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(wordlists.load("words")[name].split())


def is_chinese(word: str) -> bool:
    return "\u3400" <= word[:1] <= "\u9fff" or "\uf900" <= word[:1] <= "\ufaff"


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """One key for a lower-case word's forms (reserve, reserved, reservations). It need not be a word itself."""
    if not word.isascii():
        word = "".join(char for char in unicodedata.normalize("NFD", word) if not unicodedata.combining(char))
    word = word.removesuffix("'s")
    word = wordlists.load("words")["irregular"].get(word, word)
    if len(word) <= 3 or not word.isalpha():
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        word = word[:-3] + "y"
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for ending in _ENDINGS:
        root = word.removesuffix(ending)
        if root != word and len(root) >= (5 if ending == "ly" else 3) and re.search("[aeiouy]", root):
            word = word if word.endswith("eed") else root
            break
    if len(word) > 3:
        word = word[:-2] + "y" if word.endswith("ie") else word.removesuffix("e")
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


@lru_cache(maxsize=12)
def words(text: str) -> tuple[Word, ...]:
    found = []
    for match in _WORD.finditer(text):
        raw = match[0]
        plain = raw.lower() if raw.isascii() else unicodedata.normalize("NFKC", raw.translate(_PLAIN)).casefold()
        found.append(Word(plain, stem(plain), *match.span()))
    return tuple(found)


def words_in(text: str, span: Span) -> tuple[Word, ...]:
    """The words that start inside `span`, with their places in the whole text."""
    every = words(text)
    first, last = (bisect_left(every, place, key=lambda word: word.start) for place in span[:2])
    return every[first:last]


def is_stop_word(word: Word) -> bool:
    return word.text.removesuffix("'s") in listed("stop") or _denies(word)


def content_words(text: str) -> list[Word]:
    """Words that carry a subject. In Chinese these are overlapping pairs of characters, or one that stands alone."""
    kept = [word for word in words(text) if not is_stop_word(word)]
    found: list[Word] = []
    for word, following in zip(kept, [*kept[1:], None], strict=False):
        if not is_chinese(word.text):
            found.append(word)
        elif following and following.start == word.end and is_chinese(following.text):
            pair = word.text + following.text
            found.append(Word(pair, pair, word.start, following.end))
        elif not found or found[-1].end != word.end:
            found.append(word)
    return found


class Phrases:
    """Finds listed phrases as whole words, whatever the letter case, spacing or hyphens, and never across sentences.

    Takes phrases, or groups of them by label. In a phrase, `...` stands for up to four words (or characters).
    """

    def __init__(self, phrases: Iterable[str] | Mapping[str, Iterable[str]], *, stemmed: bool = False) -> None:
        self._stemmed = stemmed
        self._tree: dict[str | None, Any] = {}
        groups = phrases if isinstance(phrases, Mapping) else {phrase: [phrase] for phrase in phrases}
        for label, group in groups.items():
            for phrase in group:
                node = self._tree
                for key in [key for part in phrase.split(GAP) for key in (GAP, *self._keys(part))][1:]:
                    node = node.setdefault(key, {})
                node.setdefault(None, label)

    def _keys(self, text: str) -> list[str]:
        return [word.stem if self._stemmed else word.text for word in words(text)]

    def find(self, text: str) -> list[Match]:
        """From left to right, the longest at each place, without overlaps."""
        every, keys = words(text), self._keys(text)
        found: list[Match] = []
        free = 0
        for first, key in enumerate(keys):
            if first < free or key not in self._tree:
                continue
            start = every[first].start
            for after, label in sorted(self._endings(self._tree[key], keys, first + 1), reverse=True):
                if not _PHRASE_BREAK.search(text, start, every[after - 1].end):
                    found.append(Match(start, every[after - 1].end, label))
                    free = after
                    break
        return found

    def _endings(self, node: dict[str | None, Any], keys: list[str], at: int) -> list[tuple[int, str]]:
        endings = [(at, node[None])] if None in node else []
        if at < len(keys) and keys[at] in node:
            endings += self._endings(node[keys[at]], keys, at + 1)
        if GAP in node:
            for resume in range(at, min(at + MAX_GAP + 1, len(keys))):
                endings += self._endings(node[GAP], keys, resume)
        return endings


@cache
def phrases(file: str, name: str, *, stemmed: bool = False) -> Phrases:
    """The matcher for the list, or table of lists, `name` in `guards/data/<file>.toml`."""
    return Phrases(wordlists.load(file)[name], stemmed=stemmed)


def _between(text: str, cuts: Iterable[int]) -> list[Span]:
    spans, start = [], 0
    for end in [*sorted(cuts), len(text)]:
        piece = text[start:end]
        if _WORD.search(piece):
            spans.append(Span(end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans


def _sentence_ends(text: str) -> list[int]:
    ends = []
    for mark in _SENTENCE_END.finditer(text):
        last = _LAST_WORD.search(text, max(0, mark.start() - 8), mark.start()) if mark[0] == "." else None
        if not last or last[0].lower() not in listed("abbreviations"):
            ends.append(mark.end())
    return ends


def sentences(text: str) -> list[Span]:
    """A line break ends a sentence too."""
    return _between(text, _sentence_ends(text))


@lru_cache(maxsize=12)
def clauses(text: str) -> tuple[Span, ...]:
    """Sentences, cut again at commas and the like and before words such as "but"."""
    openers = (match.start for match in phrases("words", "clause_openers").find(text))
    return tuple(_between(text, [*_sentence_ends(text), *(m.end() for m in _CLAUSE_END.finditer(text)), *openers]))


def _denies(word: Word) -> bool:
    return word.text in listed("negations") or word.text.endswith("n't")


@lru_cache(maxsize=12)
def negations(text: str) -> tuple[Word, ...]:
    harmless = {word for match in phrases("words", "not_negations").find(text) for word in words_in(text, match.span)}
    return tuple(word for word in words(text) if _denies(word) and word not in harmless)


def is_negated(text: str, start: int, reach: int = 5) -> bool:
    """Whether a negation stands at most `reach` words before the place `start`, in the same clause."""
    denials, parts = negations(text), clauses(text)
    before = bisect_left(denials, start, key=lambda word: word.start)
    if not before:
        return False
    nearest = denials[before - 1]
    clause = parts[bisect_left(parts, nearest.start + 1, key=lambda span: span.start) - 1]
    return start < clause.end and len(words_in(text, Span(nearest.start, start))) <= reach
