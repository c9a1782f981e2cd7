"""The model drafts a reply, is told once what was wrong with it, and then gives way to a template."""

import json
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
_WORDS = "[a-zA-Zà-ÿ' -]+"  # no digits, and no comma to start another thought
_HALVES = re.compile(r"(?=, and sorry )")


def _wording(review: Input) -> dict[str, Any]:
    return asking.wording("review_reply")["zh" if language(review.text) == "zh" else "en"]


def _pick(task: Task, choices: Sequence[str]) -> str:
    """Replies stand side by side on a public page, so they should not all end alike."""
    return choices[(len(task.input.text) + task.rerun) % len(choices)].format(contact=task.guard.settings.contact)


def template(task: Task, setbacks: Sequence[Finding] = ()) -> Proposal:
    review, wording = task.input, _wording(task.input)
    urgent, felt = bool(sensitive_passages(review.text)), mood(review.text, review.rating)
    if urgent:
        name = "sensitive"
    elif felt == "praise" and review.rating >= 4:
        name = "praise"
    else:
        name = "complaint" if felt == "complaint" and review.rating <= 2 else "unclear"
    reply = _pick(task, wording["templates"][name])
    if name != "praise" and task.guard.settings.contact:
        reply += wording["space"] + _pick(task, [wording["templates"]["invitation"]])
    context = {"origins": {"reply": "template"}}
    return Proposal({"reply": reply}, {"reply": "template"}, context, setbacks, fallback=bool(setbacks), urgent=urgent)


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
            draft = _draft(task, refusal)
            output = {"reply": _with_closing(task, draft)}
            faults = task.guard.judge(review, output, context).errors
        except asking.BadAnswer as bad:
            draft, faults = "", [bad.finding]
        except (ModelUnavailable, TooLong) as error:
            return template(task, [*setbacks, asking.no_answer(error)])
        if not faults:
            return Proposal(output, {"reply": "model"}, context, setbacks)
        setbacks += [replace(fault, spans=()) for fault in faults]  # their draft is not the one that is shown
        reasons = " ".join(fault.message for fault in faults)
        refusal = _wording(review)["retry"].format(draft=json.dumps(draft, ensure_ascii=False), reasons=reasons)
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


def _draft(task: Task, refusal: str) -> str:
    """Held to a fixed shape, unless the owner has shown or described a voice of their own and this is the first try."""
    review, wording, examples = task.input, _wording(task.input), _examples(task)
    own_voice = bool(task.guard.settings.prompt) or any(example.get("edited") for example in examples)
    messages = asking.conversation(
        task,
        wording["instructions_in_own_voice" if own_voice else "instructions"],
        [(example["review"], example["reply"]) for example in examples],
        f"{review.text}\n\n{refusal}".strip(),
    )
    shape = "" if own_voice and not refusal else wording["shapes"].get(mood(review.text, review.rating), "")
    variation = {"temperature": 0.8, "seed": task.rerun} if task.rerun else {}
    draft = asking.ask_line(task, messages, shape.format(words=_WORDS), 48 if shape else 120, **variation)
    return _without_run_ons(draft, wording["run_ons"]) if shape else draft


def _without_run_ons(draft: str, run_ons: list[str]) -> str:
    halves = []
    for half in _HALVES.split(draft[:-1]):
        ends = [match.start for match in Phrases(run_ons).find(half) if len(words(half[: match.start])) > 3]
        halves.append(half[: ends[0]].rstrip() if ends else half)
    return "".join(halves) + draft[-1:]


def _with_closing(task: Task, draft: str) -> str:
    if len(sentences(draft)) != 1:
        return draft
    wording, felt = _wording(task.input), mood(task.input.text, task.input.rating)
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
    return f"{review.rating:g}★ {' '.join(review.text[:400].split())[:120] or 'Stars only'}"


RECIPE = Recipe(
    title="Review replies",
    description="Drafts a reply to each customer review, for the owner to approve and post.",
    propose=propose,
    unaided=template,
    headline=headline,
    always_review=True,
    learn=learn,
    samples=[
        {"text": "The sourdough was still warm and the window seat is a delight.", "rating": 5, "author": "Sam"},
        {"text": "We waited 40 minutes for our soup, and it arrived cold.", "rating": 2},
        {"text": "My son was sick all night after eating the prawns.", "rating": 1},
        {"text": "", "rating": 4},
    ],
)
