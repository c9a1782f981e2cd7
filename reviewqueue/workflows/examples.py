"""A triage workflow's examples: the starter ones, those of its settings, and those from reviewers' decisions."""

import hashlib
import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from guards.kinds.triage import MAX_EXAMPLES, Settings
from reviewqueue.llm.client import Vectors
from reviewqueue.workflows.classifier import ENOUGH, Classifier, fit
from reviewqueue.workflows.kinds import Json, Task
from reviewqueue.workflows.vectors import Derived, embed_whole

KEPT_CHARACTERS = 3000
SHOWN_CHARACTERS = 200
NEAREST = 3
OWN_WEIGHT = 2.0
UNRELATED = "unrelated"


def fingerprint(text: str) -> str:
    return hashlib.sha256(" ".join(text.casefold().split()).encode()).hexdigest()[:32]


@cache
def starters() -> dict[str, list[str]]:
    listed = tomllib.loads(files(__package__).joinpath("triage_examples.toml").read_text(encoding="utf-8"))
    return {category: lines.strip().splitlines() for category, lines in listed.items()}


@dataclass(frozen=True)
class Examples:
    categories: list[str]
    texts: list[str]
    labels: list[int]  # places in `categories`; one past the last for a text that belongs to none
    vectors: Vectors
    classifier: Classifier
    decided: dict[str, str]  # the category of each of the workflow's own examples, by fingerprint

    def reading(self, text: str, vector: Vectors) -> Json:
        """The guards' context."""
        probabilities = self.classifier.probabilities(vector)
        scores = {name: round(float(p), 3) for name, p in zip(self.categories, probabilities, strict=False)}
        if repeat := self.decided.get(fingerprint(text)):
            scores = {name: float(name == repeat) for name in self.categories}
        likeness, names, present = self.vectors @ vector, [*self.categories, None], set(self.labels)
        nearest = [
            {"text": self.texts[row][:SHOWN_CHARACTERS], "category": names[self.labels[row]], "score": round(score, 3)}
            for row, score in ((row, float(likeness[row])) for row in np.argsort(-likeness)[:NEAREST])
        ]
        return {
            "scores": dict(sorted(scores.items(), key=lambda pair: -pair[1])),
            "nearest": nearest,
            "without_examples": [name for label, name in enumerate(self.categories) if label not in present],
            "repeat": bool(repeat),
        }


def _own(task: Task) -> dict[str, tuple[str, str]]:
    """Text and category by fingerprint. The last word on a text stands; a category that is gone drops out."""
    settings: Settings = task.guard.settings
    own = {fingerprint(example.text): (example.text, example.category) for example in settings.examples}
    own |= {key: (lesson["text"], lesson["category"]) for key, lesson in task.memory.lessons.items()}
    spelled = {name: settings.find_category(name) for name in {name for _, name in own.values()}}
    return {key: (text[:KEPT_CHARACTERS], known) for key, (text, name) in own.items() if (known := spelled[name])}


def _build(task: Task, outdated: Examples | None) -> Examples | None:
    categories: list[str] = task.guard.settings.categories
    own = _own(task)
    rows, seen = [], Counter[str]()
    for text, name in reversed(own.values()):  # the newest of each category, so that the work has a bound
        seen[name] += 1
        if seen[name] <= MAX_EXAMPLES // len(categories):
            rows.append((text, categories.index(name), OWN_WEIGHT))
    usual = [name.casefold() if name.casefold() != UNRELATED else "" for name in categories]
    rows += [(text, label, 1.0) for label, name in enumerate(usual) for text in starters().get(name, ())]
    if set(usual) <= starters().keys():  # beside other categories, these texts may well belong to one
        unused = [texts for name, texts in starters().items() if name not in usual]
        rows += [(text, len(categories), 1.0) for texts in unused for text in texts]
    if not rows:
        return None
    texts, labels, weights = [row[0] for row in rows], [row[1] for row in rows], [row[2] for row in rows]
    known = dict(zip(outdated.texts, outdated.vectors, strict=True)) if outdated else {}
    if new := [text for text in dict.fromkeys(texts) if text not in known]:
        known |= zip(new, embed_whole(task.models, new, keep=True), strict=True)
    vectors = np.array([known[text] for text in texts])
    classifier = fit(
        vectors, np.array(labels), np.array(weights), len(categories) + 1, typical=len(own) >= ENOUGH * len(categories)
    )
    return Examples(categories, texts, labels, vectors, classifier, {key: name for key, (_, name) in own.items()})


EXAMPLES: Derived[Examples | None] = Derived(_build)
