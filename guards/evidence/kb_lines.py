"""Whether a line of a knowledge base can be relied on: no guess, no unanswered question, no clash with another."""

import re

from guards.evidence.statements import opening, statements
from guards.evidence.terms import LISTS, Term, matcher, stated, terms, terms_in
from guards.evidence.words import sentences, words

_ANSWER_MARK = re.compile(r"[?？](?: ?(?:a|answer|答)[:：])?", re.IGNORECASE)


def is_hearsay(line: str) -> bool:
    """Lines get pasted in from reviews and chats, where people guess and tell what happened to them."""
    for sentence in (line[span.start : span.end] for span in sentences(line)):
        said = {word.text for word in words(sentence)}
        past = any(word in ("was", "had", "did", "didn't", "bought", "got") or word.endswith("ed") for word in said)
        is_story = past and said & {"i", "my", "i've"} and "?" not in sentence
        if is_story or matcher("hedges", stemmed=False).find(sentence):
            return True
    return False


def own_question(line: str) -> list[Term]:
    """The subject of a line that is written as a question and its answer."""
    asking = [span for span in sentences(line) if line[span.end - 1] in "?？"]
    return [term for span in asking for term in terms_in(line, span) if term.role != "ask"]


def evades(line: str, keys: set[str]) -> bool:
    """After its own question, a line must say yes or no, give a fact, or speak of the subject."""
    *asking, told = _ANSWER_MARK.split(line)
    if not asking or opening(told) or any(term.is_fact for term in terms(told)) or keys & stated(told):
        return False
    is_open_question = any(word.text in LISTS["question_words"] for word in words(asking[0]))
    return not (is_open_question and terms(told))


def disagree(first: str, second: str) -> bool:
    """Whether one denies what the other affirms, or they give different facts of one sort."""
    if all(part.denied for part in statements(first)) != all(part.denied for part in statements(second)):
        return True
    facts = [
        {(term.role, term.number.unit if term.number else "", term.key) for term in terms(line) if term.is_fact}
        for line in (first, second)
    ]
    return bool({fact[:2] for fact in facts[0] - facts[1]} & {fact[:2] for fact in facts[1] - facts[0]})
