"""The model drafts a reply, is told once what was wrong with it, and then gives way to a template."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from guards import Finding
from guards.evidence.language import language
from guards.evidence.review import details, mood, sensitive_passages
from guards.evidence.words import Phrases, sentences, words
from guards.kinds.review_reply import Input, obstacles
from reviewqueue.llm.client import ModelUnavailable, TooLong
from reviewqueue.workflows import asking
from reviewqueue.workflows.kinds import Decision, Json, Lesson, Proposal, Recipe, Task

MAX_EXAMPLE = 400  # characters of a review, and of its reply: every later prompt carries them
_SECOND_THING = re.compile(r"(?<!,) and (?:the|your) [^,.!]+")
_FIRST_THING = re.compile(r"(?:the|your) [^,.!]+? and (?=the |your )")
_HALVES = re.compile(r"(?=, and sorry )")


def _wording(review: Input) -> dict[str, Any]:
    return asking.wording("review_reply")["zh" if language(review.text) == "zh" else "en"]


def _pick(task: Task, choices: Sequence[str]) -> str:
    """Replies stand side by side on a public page, so they should not all end alike."""
    return choices[(len(task.input.text) + task.rerun) % len(choices)].format(contact=task.guard.settings.contact)


def template(task: Task, setbacks: Sequence[Finding] = ()) -> Proposal:
    review, wording = task.input, _wording(task.input)
    felt = mood(review.text, review.rating)
    if sensitive_passages(review.text):
        name = "sensitive"
    elif felt in ("praise", "at_odds"):
        name = "praise" if review.rating >= 4 else "kind_words"
    else:
        name = "complaint" if felt == "complaint" and review.rating <= 2 else "unclear"
    reply = _pick(task, wording["templates"][name])
    if name != "praise" and task.guard.settings.contact:
        reply += wording["space"] + _pick(task, [wording["templates"]["invitation"]])
    context = {"origins": {"reply": "template"}}
    return Proposal({"reply": reply}, {"reply": "template"}, context, setbacks, fallback=bool(setbacks))


def propose(task: Task) -> Proposal:
    review = task.input
    if not words(review.text):
        return template(task)
    setbacks = [*obstacles(review.text), *filter(None, [asking.language_barrier(task, language(review.text))])]
    if setbacks:
        return template(task, setbacks)
    context = {"example_details": _example_details(task)}
    refusal = ""
    for _ in range(2):
        try:
            for draft in _drafts(task, refusal):
                output = {"reply": _with_closing(task, draft, _mood(review, refusal))}
                if not (faults := task.guard.judge(review, output, context).errors):
                    return Proposal(output, {"reply": "model"}, context, setbacks)
        except asking.BadAnswer as bad:
            faults = [bad.finding]
        except (ModelUnavailable, TooLong) as error:
            return template(task, [*setbacks, asking.no_answer(error)])
        setbacks += [replace(fault, spans=()) for fault in faults]  # their draft is not the one that is shown
        refusal = asking.refusal(_wording(review)["retry"], faults)
    return template(task, setbacks)


def _examples(task: Task) -> list[Json]:
    """One for each mood: the owner's where there is one."""
    return [
        task.memory.lessons.get(_slot(task.input, felt)) or {"review": review, "reply": reply}
        for felt, (review, reply) in _wording(task.input)["examples"].items()
    ]


def _slot(review: Input, felt: str) -> str:
    return f"example:{language(review.text)}:{felt}"


def _example_details(task: Task) -> list[str]:
    """What an example's reply took from its own review, and so may not turn up in another's."""
    keys: set[str] = set()
    for example in _examples(task):
        keys |= {detail.key for detail in details(example["review"])} & {d.key for d in details(example["reply"])}
    return sorted(key for key in keys if not key.startswith("#"))


def _mood(review: Input, refusal: str) -> str:
    """Weighing good against bad is the hardest shape, so one star and a second try take the side of the stars."""
    felt = mood(review.text, review.rating)
    if felt == "mixed" and (refusal or review.rating < 2):
        return "praise" if review.rating >= 4 else "complaint"
    return felt


def _drafts(task: Task, refusal: str) -> list[str]:
    """Held to a fixed shape, unless the owner has shown or described a voice of their own and this is the first try."""
    review, wording, examples = task.input, _wording(task.input), _examples(task)
    own_voice = bool(task.guard.settings.prompt) or any(example.get("edited") for example in examples)
    shape = "" if own_voice and not refusal else wording["shapes"].get(_mood(review, refusal), "")
    shorthand = {phrase: word.removeprefix("^") for word, phrase in wording["shorthand"].items() if shape}
    messages = asking.conversation(
        task,
        wording["instructions_in_own_voice" if own_voice else "instructions"],
        [(example["review"], _replaced(example["reply"], shorthand)) for example in examples],
        f"{review.text}\n\n{refusal}".strip(),
    )
    vary = bool(task.rerun or refusal)
    draft = asking.ask_line(task, messages, shape.format(**asking.SHAPE_PARTS), 48 if shape else 120, vary=vary)
    if not shape:
        return [draft]
    draft = _replaced(draft, wording["shorthand"] | wording["rewordings"])
    draft = _without_run_ons(draft, wording["run_ons"])
    # Of two things that the model names it may make one up, and the sentence stands without it.
    return [draft, _SECOND_THING.sub("", draft), _FIRST_THING.sub("", draft)]


def _replaced(text: str, table: dict[str, str]) -> str:
    for pattern, replacement in table.items():
        text = re.sub(pattern, replacement, text)
    return text


def _without_run_ons(draft: str, run_ons: list[str]) -> str:
    halves = []
    for half in _HALVES.split(draft[:-1]):
        ends = [match.start for match in Phrases(run_ons).find(half) if len(words(half[: match.start])) > 3]
        halves.append(half[: ends[0]].rstrip() if ends else half)
    return "".join(halves) + draft[-1:]


def _with_closing(task: Task, draft: str, felt: str) -> str:
    if len(sentences(draft)) != 1:
        return draft
    wording = _wording(task.input)
    felt = "mixed" if felt == "complaint" and task.input.rating > 2 else felt  # a grumble needs no plea
    with_contact = wording["closings_with_contact"].get(felt) if task.guard.settings.contact else None
    return draft + wording["space"] + _pick(task, with_contact or wording["closings"][felt])


def learn(decision: Decision) -> Iterator[Lesson]:
    """An example stays until the owner writes a better one, since each change empties the model's prefix cache."""
    review, reply = decision.input, decision.result["reply"]
    felt, edited = mood(review.text, review.rating), decision.result != decision.proposed
    key = _slot(review, felt)
    if felt not in _wording(review)["examples"] or (key in decision.memory.lessons and not edited):
        return
    if not words(review.text) or max(len(review.text), len(reply)) > MAX_EXAMPLE:
        return
    # An example must pass as a draft would: a refund that the owner chose to give is nothing to imitate.
    if not decision.guard.judge(review, decision.result).findings:
        kept = reply if edited else reply[: sentences(reply)[0].end]
        yield Lesson(key, {"review": review.text, "reply": kept, "edited": edited}, f"Example reply: {kept}")


def headline(review: Input, output: Any) -> str:
    return f"{review.rating:g}★ {review.text.strip() or 'Stars only'}"


RECIPE = Recipe(
    title="Review replies",
    description="Drafts a reply to each customer review, for the owner to approve and post.",
    propose=propose,
    unaided=lambda task: template(task, list(obstacles(task.input.text))),
    headline=headline,
    always_review=True,
    learn=learn,
    grading={"reply": None},
    samples=[
        {"text": "The sourdough was still warm and the window seat is a delight.", "rating": 5, "author": "Sam"},
        {"text": "We waited 40 minutes for our soup, and it arrived cold.", "rating": 2},
        {"text": "My son was sick all night after eating the prawns.", "rating": 1},
        {"text": "", "rating": 4},
    ],
)
