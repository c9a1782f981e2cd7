"""Passages that give orders to a model, in a text that a model should only read."""

import re
from bisect import bisect_right
from functools import lru_cache

from guards import wordlists
from guards.evidence.words import words
from guards.findings import Span

MAX_PASSAGES = 10
_SLOT = re.compile(r"<([a-z]+)>")
_BREAK = re.compile(r"[.!?;\n。！？；\[\](){}<>#*\"“]|--|—")
_COLON = re.compile(r"[:：=]|\]")


@lru_cache(maxsize=32)
def _patterns(categories: tuple[str, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    lists = wordlists.load("instructions")
    names = [re.escape(" ".join(word.text for word in words(name))) for name in categories]
    slots = {name: f"(?:{'|'.join(entries)})" for name, entries in {**lists["words"], "category": names}.items()}
    slots["gap"] = "(?: [^ .]+){0,4}"
    orders = "|".join(lists["orders"])
    while _SLOT.search(orders):
        orders = _SLOT.sub(lambda slot: slots[slot[1]], orders)
    return re.compile(f" (?:{orders})(?= )"), re.compile("|".join(lists["markup"]), re.IGNORECASE)


def _tokens(text: str) -> list[tuple[str, Span | None]]:
    """The words, whatever their case, width or hidden characters, and the marks between them that matter."""
    tokens: list[tuple[str, Span | None]] = [(".", None)]
    end = 0
    for word in words(text):
        between = text[end : word.start]
        wrapped = between.strip(" \r") == "\n" and text[word.start].islower()  # a line that a mail program broke
        if end and _COLON.search(between):
            tokens.append((":", None))
        elif end and ((_BREAK.search(between) and not wrapped) or _opens_order(between, word.text)):
            tokens.append((".", None))
        tokens.append((word.text, word.span))
        end = word.end
    return [*tokens, (".", None)]


def _opens_order(between: str, word: str) -> bool:
    return bool(between.strip(" ")) and word in wordlists.load("instructions")["words"]["openers"]


def find_orders(text: str, categories: tuple[str, ...]) -> list[Span]:
    orders, markup = _patterns(categories)
    tokens = _tokens(text)
    starts, place = [], 1
    for token, _ in tokens:
        starts.append(place)
        place += len(token) + 1
    found = [Span(*match.span()) for match in markup.finditer(text)]
    for match in orders.finditer(f" {' '.join(token for token, _ in tokens)} "):
        first, last = bisect_right(starts, match.start()), bisect_right(starts, match.end() - 1)
        spans = [span for _, span in tokens[first:last] if span]
        found.append(Span(spans[0].start, spans[-1].end))
    return sorted(found)[:MAX_PASSAGES]
