"""Code finds where each fact may be stated; the model chooses among those places, or none of them."""

import re
from dataclasses import replace

from guards import Span
from guards.evidence.language import language
from guards.evidence.lead import FACTS, read_facts
from guards.evidence.lead.mentions import Mention
from guards.evidence.lead.spam import find_spam
from guards.evidence.words import sentences
from guards.kinds.lead import NOTHING_STATED
from reviewqueue.workflows import asking
from reviewqueue.workflows.kinds import Json, Origin, Proposal, Recipe, Task
from reviewqueue.workflows.pipeline import trouble

MAX_CHOICES = 4
_NOT_QUOTED = re.compile(r"[^\w$€£,.+'-]+")


def unaided(task: Task) -> Proposal:
    facts = dict(NOTHING_STATED)
    for fact, mentions in read_facts(task.input.text).items():
        if mentions and mentions[0].sure:
            facts[fact] = mentions[0].value
    return Proposal(facts, dict.fromkeys(FACTS, "rule"))


def propose(task: Task) -> Proposal:
    text = task.input.text
    by_rule: dict[str, Origin] = dict.fromkeys(FACTS, "rule")
    if ((spam := find_spam(text)) and spam.sure) or language(text) == "other":
        return Proposal(dict(NOTHING_STATED), by_rule)
    if barrier := asking.language_barrier(task, language(text)):
        return replace(unaided(task), context=trouble(barrier.guard, barrier.message))
    # What the message denies or never mentions could not pass the guards, so it is not asked.
    stated = {fact: [m for m in mentions if m.value][:MAX_CHOICES] for fact, mentions in read_facts(text).items()}
    asked = {fact: mentions for fact, mentions in stated.items() if mentions}
    try:
        answers = _ask(task, asked) if asked else {}
    except asking.BadAnswer as bad:
        cut_off = bad.finding.guard == "cut_off"  # anything else is for the contract to name
        return Proposal(bad.text, context=trouble("cut_off", bad.finding.message) if cut_off else {})
    return Proposal(NOTHING_STATED | answers, by_rule | dict.fromkeys(answers, "model"))


def _ask(task: Task, asked: dict[str, list[Mention]]) -> Json:
    wording, text = asking.wording("lead"), task.input.text
    choices = {fact: _choices(text, fact, mentions) for fact, mentions in asked.items()}
    # Ollama's patterns know few escapes, but a class of one character works everywhere.
    options = {fact: re.sub(r"[$.+]", r"[\g<0>]", "|".join(choices[fact])) for fact in asked}
    pattern = ", ".join(f"{wording['labels'][fact]} ({options[fact]})" for fact in asked)
    excerpt = _excerpt(text, [mention.span for mentions in asked.values() for mention in mentions])
    messages = asking.conversation(task, wording["instructions"], wording["examples"], excerpt)
    answer = re.fullmatch(pattern, asking.ask_line(task, messages, pattern, max_tokens=80))
    if not answer:
        raw = task.models.calls[-1].text
        raise asking.BadAnswer(raw, asking.wrong_shape(raw))
    return {fact: choices[fact][quote] for fact, quote in zip(asked, answer.groups(), strict=True)}


def _choices(text: str, fact: str, mentions: list[Mention]) -> Json:
    """Values by the words that stand for them. A small model copies well, but cannot turn months into weeks."""
    if fact == "has_budget":
        return {"yes": True, "no": False}
    choices: Json = {}
    for mention in mentions:
        quote = _NOT_QUOTED.sub(" ", text[mention.span.start : mention.span.end]).strip()
        if fact == "is_decision_maker" and not mention.sure:
            choices["decides"] = True  # copying "manager" would be no opinion on whether a manager decides
        elif fact == "is_decision_maker" and quote.lower().startswith("i "):
            choices |= dict.fromkeys(["owner", "Owner", "decides"], True)  # "I own a clinic" has no title to copy
        else:
            choices = dict.fromkeys([quote, quote.removeprefix("a ")], mention.value) | choices
    return choices | {"none": NOTHING_STATED[fact]}


def _excerpt(text: str, spans: list[Span]) -> str:
    """The sentences that matter; the guards still read the whole message."""
    kept = [part for part in sentences(text) if any(span.start < part.end and part.start < span.end for span in spans)]
    return " ".join(text[part.start : part.end] for part in kept)


RECIPE = Recipe(
    title="Sales leads",
    description="Reads budget, authority, timing and size from an enquiry, and scores it by your formula.",
    propose=propose,
    unaided=unaided,
    computed=("score", "tier"),
    headline=lambda input, output: input.text,
    from_document=lambda document: {"text": f"{document.subject}\n\n{document.text}".strip()},
    settle=lambda proposal: {key: value for key, value in proposal.items() if key not in ("score", "tier")},
    noteworthy=lambda result: f"A hot lead, with a score of {result['score']}" if result["tier"] == "hot" else None,
    watched=lambda settings: ("score", "tier"),
    samples=[
        {"text": "I own a garden centre with 60 employees. The budget is approved, to start in three weeks."},
        {"text": "I'm the office manager. We might get a budget of $4,000 and would need it by March."},
        {"text": "Dear webmaster, we sell backlinks that boost your ranking within 2 weeks."},
    ],
)
