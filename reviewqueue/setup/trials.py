"""Trying an input on any version, through the same code as a job. No job is stored and nothing is delivered."""

import threading

from django.db import connection

from reviewqueue.llm.client import ModelUnavailable
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Json
from reviewqueue.workflows.lessons import DatabaseVectors, memory_of
from reviewqueue.workflows.models import Version
from reviewqueue.workflows.versions import compiled

_trials = threading.Semaphore(2)  # each holds a thread of the web server, and takes the model from real jobs


def try_input(version: Version, input: Json) -> pipeline.Outcome:
    """Raises ModelUnavailable."""
    task = pipeline.make_task(compiled(version.id).guard, input, memory_of(version.workflow), DatabaseVectors())
    if not _trials.acquire(blocking=False):
        raise ModelUnavailable("Other samples are being tried. Try again in a moment.")
    try:
        connection.close_if_unusable_or_obsolete()  # back to the pool: the model can take minutes
        return pipeline.run(task)
    finally:
        _trials.release()
