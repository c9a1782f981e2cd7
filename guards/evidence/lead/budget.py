"""Whether the writer has money to spend."""

import re
from collections.abc import Iterator

from guards.evidence.lead.mentions import Mention, Statement, labels, statement_at
from guards.evidence.numbers import find_numbers
from guards.evidence.words import negations, phrases, words
from guards.findings import Span

_NEGATION_REACH = 4
_WORD_FOLLOWS = re.compile(r" (?!to |for |available|approved)\w")


def budget_mentions(text: str) -> Iterator[Mention]:
    for cue in phrases("leads", "budget").find(text):
        around = statement_at(text, cue.span)
        if cue.label == "unlimited":
            yield Mention(True, cue.span)
        elif cue.label != "other" and (mention := _at_cue(around, cue.span, stated=cue.label == "stated")):
            yield mention
    for number in find_numbers(text):
        in_thousands = text[number.end - 1] in "kK" and not _WORD_FOLLOWS.match(text, number.end)  # "we have 12k"
        if (number.money or in_thousands) and number.value:
            span = Span(number.start, number.unit_end)
            around = statement_at(text, span)
            ruled_out = around.signs("budget_signs") & {"other_money", "denies"} or negations(around.before)
            if not ruled_out and not labels("budget", around.before + " " + around.after):
                yield Mention(True, span, sure=_is_approved(around))


def _is_approved(around: Statement) -> bool:
    """As in "$5,000 approved"."""
    before, after = labels("budget_signs", around.before), labels("budget_signs", around.after)
    confirmed = after == {"confirms"} or "grants" in before
    return confirmed and not around.is_question and not negations(around.after)


def _at_cue(around: Statement, cue: Span, stated: bool) -> Mention | None:
    whole = Span(cue.start - len(around.before.lstrip()), cue.end + len(around.after.rstrip(" \n,.;!，。")))
    signs = around.signs("budget_signs")
    amounts = [n for n in find_numbers(f"{around.before} {around.after}") if n.money or n.value >= 100]
    if _is_negated(around) or "denies" in signs or (amounts and not any(amount.value for amount in amounts)):
        return Mention(False, whole)
    if around.is_question and not amounts:
        return None
    if "unreal" in signs:
        return Mention(None, whole, sure=False) if amounts else None
    confirmed = stated or bool(amounts) or bool(signs & {"confirms", "grants"})
    doubted = "doubts" in signs or around.is_question or negations(around.before) or negations(around.after)
    return Mention(True, whole, sure=confirmed and not doubted)


def _is_negated(around: Statement) -> bool:
    """As in "no budget" and "the budget for it is not approved", but not "a budget for a tool that does not crash"."""
    if any(len(words(around.before[word.end :])) <= _NEGATION_REACH for word in negations(around.before)):
        return True
    return any(
        len(words(around.after[: word.start])) < _NEGATION_REACH - 1
        or "confirms" in labels("budget_signs", around.after[word.end :])
        for word in negations(around.after)
    )
