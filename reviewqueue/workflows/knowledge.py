"""A knowledge base, ready to be searched by meaning and by words."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from guards.checks.coverage import Line, subject, wording
from guards.evidence.terms import answering, capitalised, own_name, stated
from reviewqueue.llm.client import Vectors
from reviewqueue.workflows.kinds import Json, Task
from reviewqueue.workflows.vectors import Derived, embed_whole

NEAREST = 5
# What naming every subject of the question adds to a line's rank. Embeddings alone confuse model 4711 with 4712.
WORD_WEIGHT = 0.5


class Reading(NamedTuple):
    vector: Vectors
    keys: tuple[str, ...]
    capitals: dict[str, bool]


@dataclass(frozen=True)
class Knowledge:
    lines: list[Line]
    readings: dict[str, Reading]  # by the text that is searched
    vectors: Vectors
    rows_by_key: dict[str, NDArray[np.intp]]
    row_by_question: dict[str, int]
    name: list[str]

    def nearest(self, question: str, vector: Vectors, also: object = None) -> list[Json]:
        """The best few lines as the guards' context lists them, and the line numbered `also` wherever it ranks."""
        scores = self.vectors @ vector
        rank = scores.copy()
        asked = {term.key for term in subject(question, self.name)}
        for key in asked:
            if found := [self.rows_by_key[other] for other in answering(key) if other in self.rows_by_key]:
                rank[np.concatenate(found)] += WORD_WEIGHT / len(asked)
        if (taught := self.row_by_question.get(wording(question))) is not None:
            rank[taught] = np.inf
        best = np.argpartition(-rank, min(NEAREST, len(rank) - 1))[:NEAREST]
        rows = sorted(map(int, best), key=lambda row: (-rank[row], row))
        if also is not None:
            rows += [row for row, line in enumerate(self.lines) if line.number == also and row not in rows]
        return [_listed(self.lines[row], float(scores[row])) for row in rows]


def _listed(line: Line, score: float) -> Json:
    taught = {"question": line.question} if line.question else {}
    return {"line": line.number, "text": line.text, "score": round(score, 3), **taught}


def _searched(line: Line) -> str:
    return f"{line.question} {line.text}".strip()


def all_lines(task: Task) -> list[Line]:
    """Learned lines are numbered on from the version's own."""
    written = [(text, "") for text in task.guard.settings.kb]
    learned = [(lesson["line"], lesson.get("question", "")) for lesson in task.memory.lessons.values()]
    return [Line(number, *line) for number, line in enumerate(written + learned, 1) if line[0].strip()]


def _build(task: Task, outdated: Knowledge | None) -> Knowledge:
    lines = all_lines(task)
    texts = [_searched(line) for line in lines]
    known = dict(outdated.readings) if outdated else {}
    if new := [text for text in dict.fromkeys(texts) if text not in known]:
        for text, vector in zip(new, embed_whole(task.models, new, keep=True), strict=True):
            known[text] = Reading(vector, tuple(stated(text)), capitalised(text))
    readings = [known[text] for text in texts]
    vectors = np.array([reading.vector for reading in readings], dtype=np.float32)
    rows_by_key = defaultdict(list)
    for row, reading in enumerate(readings):
        for key in reading.keys:
            rows_by_key[key].append(row)
    return Knowledge(
        lines=lines,
        # Rows of the one matrix, so that no vector is held twice.
        readings={text: readings[row]._replace(vector=vectors[row]) for row, text in enumerate(texts)},
        vectors=vectors,
        rows_by_key={key: np.array(rows) for key, rows in rows_by_key.items()},
        row_by_question={wording(line.question): row for row, line in enumerate(lines) if line.question},
        name=own_name([reading.capitals for reading in readings]),
    )


KNOWLEDGE = Derived(_build)
