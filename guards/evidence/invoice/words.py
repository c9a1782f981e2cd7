"""The vocabulary: a text's words, each with the tags that the word lists give it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from guards.evidence.words import HAN, is_chinese
from guards.wordlists import load

Tags = frozenset[str]
UNKNOWN: Tags = frozenset()
_WORD = re.compile(rf"[{HAN}#°№]|[^\W\d_{HAN}]+")
_JOINT = re.compile(r"[ .\-/'’&+(]{0,3}")
_CODE_GOES_ON = re.compile(r"[-/]?\d")
_LONGEST_COMPOUND = 40
# A compound that ends like this is a date, number or street even if its first part is unknown.
_ENDINGS = frozenset({"date", "number", "address"})
_INVOICE_ENDINGS = ("rechnung", "factuur")


class Term(NamedTuple):
    start: int
    end: int
    tags: Tags


class _Table(dict[int, str]):
    """For `str.translate`: one character for one, so that offsets hold."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self.convert = convert

    def __missing__(self, code: int) -> str:
        converted = self.convert(chr(code))
        self[code] = converted if len(converted) == 1 else chr(code)
        return self[code]


_SPACING = {"|": "\t", "\r": "\t", "\f": "\n", **dict.fromkeys("\ufeff\u200b\u200c\u200e\u200f\u2060\x00\x01", " ")}
_PLAIN = _Table(lambda char: _SPACING.get(char) or unicodedata.normalize("NFKC", char))
_FOLDED = _Table(lambda char: unicodedata.normalize("NFD", char.lower())[0])


def plain(text: str) -> str:
    """Full-width forms and odd spaces made ordinary, and a table's bars made column breaks."""
    return text.translate(_PLAIN)


def fold(text: str) -> str:
    """Lower case without accents."""
    return text.translate(_FOLDED)


def key(text: str) -> str:
    """Letters and digits alone, for comparing names and labels."""
    return "".join(filter(str.isalnum, fold(unicodedata.normalize("NFKC", text))))


def find_terms(folded: str) -> list[Term]:
    """Known phrases, longest first, and the unknown words between them."""
    phrases, beginnings = _vocabulary()
    words = [(match[0], *match.span()) for match in _WORD.finditer(folded)]
    terms, index = [], 0
    while index < len(words):
        phrase, start, end = words[index]
        tags, ahead = _word_tags(phrase), index + 1
        index = ahead
        while phrase in beginnings and ahead < len(words):
            if not _joined(folded, words[ahead - 1], words[ahead]):
                break
            phrase = f"{phrase} {words[ahead][0]}"
            ahead += 1
            if phrase in phrases:
                tags, end, index = phrases[phrase], words[ahead - 1][2], ahead
        terms.append(Term(start, end, tags))
    return terms


def _joined(folded: str, word: tuple[str, int, int], following: tuple[str, int, int]) -> bool:
    if is_chinese(word[0]):
        return not folded[word[2] : following[1]].strip(" ")  # two characters are often spaced out to fill a box
    begins_code = len(following[0]) == 1 and following[0].isalpha() and _CODE_GOES_ON.match(folded, following[2])
    return bool(_JOINT.fullmatch(folded, word[2], following[1])) and not begins_code


@lru_cache(maxsize=20_000)
def _word_tags(word: str) -> Tags:
    phrases = _vocabulary()[0]
    if word in phrases or not 5 < len(word) <= _LONGEST_COMPOUND:
        return phrases.get(word, UNKNOWN)
    if word.endswith("s") and (singular := phrases.get(word[:-1])):
        return singular  # a plural, or the first part of "Rechnungs-Nr."
    for cut in range(len(word) - 2, 2, -1):
        head, tail = phrases.get(word[:cut]) or phrases.get(word[:cut].removesuffix("s")), word[cut:]
        if head and (len(tail) > 2 or tail in ("nr", "no", "id")) and (rest := _word_tags(tail)):
            parts = head | rest
            if not parts & {"short_form", "form", "filler"}:
                return parts
    if word.endswith(_INVOICE_ENDINGS):
        return phrases[_INVOICE_ENDINGS[0]]
    endings = (phrases.get(word[cut:], UNKNOWN) for cut in range(3, len(word) - 2))
    return next((tags | {"other"} for tags in endings if tags & _ENDINGS), UNKNOWN)


def _entries() -> Iterator[tuple[list[str], str]]:
    for language, lists in load("invoice_words").items():
        for tags, phrases in lists.items():
            yield [*tags.split(), f"language:{language}"], phrases
    for code, country in load("countries").items():
        yield [f"place:{code}"], country["places"]
        yield [f"mark:{code}"], country.get("marks", "")
    money = load("currencies")
    yield ["filler", "currency"], ",".join([*money["codes"].split(), *money["signs"]])


@cache
def _vocabulary() -> tuple[dict[str, Tags], frozenset[str]]:
    """Tags by phrase, and every proper beginning of a phrase."""
    tagged: dict[str, set[str]] = defaultdict(set)
    beginnings: set[str] = set()
    for tags, phrases in _entries():
        for phrase in phrases.split(","):
            words = _WORD.findall(fold(phrase))
            tagged[" ".join(words)].update(tags)
            beginnings.update(" ".join(words[:count]) for count in range(1, len(words)))
    return {phrase: frozenset(tags) for phrase, tags in tagged.items()}, frozenset(beginnings)
