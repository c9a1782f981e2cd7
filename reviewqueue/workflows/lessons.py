"""Storing what a workflow learns, and the embeddings of its texts."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from reviewqueue.workflows import kinds
from reviewqueue.workflows.models import Embedding, Lesson, Workflow


def memory_of(workflow: Workflow) -> kinds.Memory:
    return _load(workflow.id, workflow.lessons_stamp)


@lru_cache(maxsize=32)
def _load(workflow_id: int, _stamp: int) -> kinds.Memory:
    live = Lesson.objects.filter(workflow_id=workflow_id, retired_at=None).order_by("id")
    return kinds.Memory(dict(live.values_list("key", "data")))


@transaction.atomic
def keep_lessons(
    workflow: Workflow, lessons: Iterable[kinds.Lesson], *, actor: str = "", job_id: UUID | None = None
) -> None:
    """A lesson retires the earlier one of its key."""
    by_key = {lesson.key: lesson for lesson in lessons}
    if not by_key:
        return
    Workflow.objects.filter(id=workflow.id).update(lessons_stamp=F("lessons_stamp") + 1)  # also takes the lock
    workflow.refresh_from_db(fields=["lessons_stamp"])
    workflow.lessons.filter(key__in=by_key, retired_at=None).update(retired_at=timezone.now())
    Lesson.objects.bulk_create(
        Lesson(workflow=workflow, key=key, data=new.data, summary=new.summary, job_id=job_id, created_by=actor)
        for key, new in by_key.items()
        if new.data is not None
    )


class DatabaseVectors:
    def fetch(self, keys: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        remaining = iter(keys)
        while batch := list(islice(remaining, 2000)):
            rows = Embedding.objects.filter(key__in=batch).values_list("key", "vector")
            found.update((key, bytes(vector)) for key, vector in rows)
        return found

    def keep(self, vectors: dict[str, bytes]) -> None:
        rows = [Embedding(key=key, vector=vector) for key, vector in sorted(vectors.items())]
        Embedding.objects.bulk_create(rows, ignore_conflicts=True)
