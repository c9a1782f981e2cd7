"""Trying an input on any version, through the same code as a job. No job is stored and nothing is delivered."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import connection

from reviewqueue.documents.isolation import Isolated
from reviewqueue.documents.reading import read_document
from reviewqueue.llm.client import ModelUnavailable
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Json
from reviewqueue.workflows.lessons import DatabaseVectors, memory_of
from reviewqueue.workflows.models import Version
from reviewqueue.workflows.versions import compiled

READING_SECONDS = 120
_trials = threading.Semaphore(2)  # each holds a thread of the web server, and takes the model from real jobs


def try_input(version: Version, input: Json, context: Json | None = None) -> pipeline.Outcome:
    """Raises ModelUnavailable."""
    guard, memory = compiled(version.id).guard, memory_of(version.workflow)
    task = pipeline.make_task(guard, input, memory, DatabaseVectors(), context)
    with _turn():
        return pipeline.run(task)


def try_file(version: Version, data: bytes) -> pipeline.Outcome:
    """Also raises ValueError, for a file that a job would be held for as unreadable."""
    guard = compiled(version.id).guard
    # In a child of its own, which keeps no upload waiting and takes OCR's memory with it.
    with _turn(), closing(Isolated(READING_SECONDS)) as reader:
        input, document = pipeline.read_file(guard, data, lambda data, **how: reader.call(read_document, data, **how))
    return try_input(version, input, document.context())


@contextmanager
def _turn() -> Iterator[None]:
    if not _trials.acquire(blocking=False):
        raise ModelUnavailable("Other samples are being tried. Try again in a moment.")
    try:
        connection.close_if_unusable_or_obsolete()  # back to the pool: this can take minutes
        yield
    finally:
        _trials.release()
