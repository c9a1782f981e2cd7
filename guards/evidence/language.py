"""Which language a text is in, as far as the word lists care."""

import re
from functools import cache
from typing import Literal

from guards import wordlists
from guards.evidence.words import is_chinese, is_stop_word, words

Language = Literal["en", "zh", "other"]
_KANA = re.compile("[\u3041-\u30fa]")
_ADDRESS = re.compile(r"(?:https?://|www\.|@)\S+")
_LAST_LATIN = "\u1eff"
# English prose of this many words always has a word such as "the".
_PROSE = 15


@cache
def _markers() -> tuple[frozenset[str], frozenset[str]]:
    lists = wordlists.load("languages")
    return frozenset(lists["english"].split()), frozenset(" ".join(lists["foreign"].values()).split())


def _is_latin(word: str) -> bool:
    return word[0] < "\u0250" or "\u1e00" <= word[0] <= _LAST_LATIN


def language(text: str) -> Language:
    """A text that gives no sign of another language, such as "Wifi?" or none at all, counts as English."""
    every = [word for word in words(_ADDRESS.sub(" ", text)) if word.text[0].isalpha()]
    latin = [word for word in every if _is_latin(word.text)]
    chinese = sum(is_chinese(word.text) for word in every)
    if len(_KANA.findall(text)) * 5 > len(every) or (len(every) - len(latin) - chinese) * 3 > len(every):
        return "other"
    if chinese > len(latin):
        return "zh"
    english_words, foreign_words = _markers()
    english = sum(word.text in english_words for word in latin)
    foreign = len({word.text for word in latin} & foreign_words)
    repeated = sum(word.text in foreign_words for word in latin) - foreign
    # One accent or one "la" may belong to a dish or a name; it takes two signs, or one in every other word.
    signs = foreign + (repeated + sum(not w.text.isascii() and w.text not in foreign_words for w in latin)) / 2
    signs += "¿" in text or "¡" in text
    if signs > english and (signs >= 2 or signs * 2 >= len(latin)):
        return "other"
    return "other" if len(latin) >= _PROSE and not english and not any(map(is_stop_word, latin)) else "en"
