"""Embedding texts of any length, and keeping what is derived from a workflow's texts until it learns something."""

import textwrap
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from guards import Guard
from reviewqueue.llm.client import EMBEDDING_BATCH, Models, TooLong, Vectors
from reviewqueue.workflows.kinds import Memory, Task

# Characters. English of this length is some 150 tokens; the default model was trained on no more than 256.
PIECE = 600
# So short a piece fits even if each character is a token of its own.
SMALL_PIECE = 120

T = TypeVar("T")


def unit(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def embed_whole(models: Models, texts: Sequence[str], *, keep: bool = False) -> Vectors:
    """A row per text: the mean of its pieces, so that nothing is cut off. `keep` stores the pieces' vectors."""
    embed = models.embed_once if keep else models.embed
    rows = []
    for start in range(0, len(texts), EMBEDDING_BATCH):
        batch = texts[start : start + EMBEDDING_BATCH]
        try:
            rows += _means(embed, batch, PIECE)
        except TooLong:
            rows += _means(embed, batch, SMALL_PIECE)
    return unit(np.stack(rows))


def _means(embed: Callable[[Sequence[str]], Vectors], texts: Sequence[str], size: int) -> list[Vectors]:
    cut = [[text] if len(text) <= size else textwrap.wrap(" ".join(text.split()), size) or [" "] for text in texts]
    flat = [piece for pieces in cut for piece in pieces]
    vectors = np.concatenate([embed(flat[at : at + EMBEDDING_BATCH]) for at in range(0, len(flat), EMBEDDING_BATCH)])
    weighted = vectors * np.array([[len(piece)] for piece in flat], dtype=np.float32)
    return list(np.add.reduceat(weighted, np.cumsum([0, *map(len, cut[:-1])])))


class Derived(Generic[T]):
    """One value per workflow version. `build` is handed the outdated one, so that it need only add what is new."""

    def __init__(self, build: Callable[[Task, T | None], T]) -> None:
        self._build = build
        self._kept: WeakKeyDictionary[Guard, tuple[Memory, str, T]] = WeakKeyDictionary()

    def of(self, task: Task) -> T:
        memory, model, value = self._kept.get(task.guard, (None, "", None))
        if model != task.models.embedding_model:
            value = None
        if value is None or memory is not task.memory:
            value = self._build(task, value)
            self._kept[task.guard] = (task.memory, task.models.embedding_model, value)
        return value
