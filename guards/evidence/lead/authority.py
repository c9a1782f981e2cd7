"""Whether the writer, and not someone they speak of, decides the purchase."""

from collections.abc import Iterator

from guards.evidence.lead.mentions import Mention, Statement, statement_at
from guards.evidence.words import is_negated, phrases, words

_WORDS_BEFORE_TITLE = 6
_WORDS_IN_A_HEADING = 2  # "Procurement director at ...", or a signature


def authority_mentions(text: str) -> Iterator[Mention]:
    for cue in phrases("leads", "authority").find(text):
        if cue.label == "defers":
            yield Mention(False, cue.span)
        elif cue.label in ("decides", "may_decide"):
            if not is_negated(text, cue.start, 2):
                yield Mention(True, cue.span, sure=cue.label == "decides")
        elif not text.startswith(("'s", "’s"), cue.end) and _is_writers(statement_at(text, cue.span)):
            yield Mention(True, cue.span, sure=cue.label == "title")


def _is_writers(around: Statement) -> bool:
    ending = phrases("leads", "title_endings").find(around.after)[:1]
    if ending and not around.after[: ending[0].start].strip(" 的"):
        return False
    holders = phrases("leads", "title_holders").find(around.before)
    if not holders:
        # "The director likes it" opens a sentence about someone else; ", the owner of" goes on about the writer.
        return (
            len(words(around.before)) <= _WORDS_IN_A_HEADING
            and not around.before.lstrip().startswith("The ")
            and not around.is_question
        )
    between = around.before[holders[-1].end :]
    return holders[-1].label == "writer" and len(between.split()) <= _WORDS_BEFORE_TITLE
