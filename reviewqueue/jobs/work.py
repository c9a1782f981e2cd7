"""Running one leased job: read its file, obtain a proposal, have it judged, store the outcome."""

import contextlib
import logging
import random
import time
from datetime import timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction
from django.utils import timezone

from guards.cases import explain
from reviewqueue.jobs import leases
from reviewqueue.jobs.models import Job, SourceFile, Status
from reviewqueue.jobs.outcomes import store_outcome
from reviewqueue.jobs.states import Stale, move, record
from reviewqueue.llm.client import ModelUnavailable
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Json, Proposal, Task
from reviewqueue.workflows.lessons import DatabaseVectors, memory_of

logger = logging.getLogger(__name__)
MAX_TRIES = 3
MAX_REVIVALS = 2


def process(job: Job) -> None:
    """If the database goes away meanwhile, this raises, the lease lapses and the job runs again."""
    started = time.monotonic()
    # Stale: the lease lapsed and another worker has the job, so this one's outcome is dropped.
    with leases.held(job), contextlib.suppress(Stale):
        try:
            if judged := _judge(job):
                store_outcome(job, *judged, seconds=time.monotonic() - started)
        except (Stale, OperationalError, InterfaceError):
            raise
        except Exception as error:
            logger.exception("Job %s failed", job.id)
            job.refresh_from_db(fields=["status", "stamp"])
            message = f"Something went wrong while reading this ({type(error).__name__}). The log has the details."
            store_outcome(job, *_stopped(job, "crashed", message), seconds=time.monotonic() - started)


def _judge(job: Job) -> tuple[Task, pipeline.Outcome] | None:
    if job.tries > MAX_TRIES:
        return _stopped(job, "crashed", f"The worker stopped {MAX_TRIES} times while on this. It may be too large.")
    try:
        context = _read_file(job) if job.has_file else {}
    except ValueError as error:
        return _stopped(job, "unreadable", explain(error))
    task = _task(job, context)
    connection.close_if_unusable_or_obsolete()  # back to the pool: the model can take minutes
    try:
        return task, pipeline.check(task, job.given_output) if job.is_check else pipeline.run(task)
    except ModelUnavailable as error:
        job.model_down_since = job.model_down_since or timezone.now()
        message = f"{error} This runs again when the model is back, unless someone opens it first."
        if job.is_check:  # its caller is waiting
            return task, pipeline.hold(task, Proposal(job.given_output), "model_down", message)
        if timezone.now() - job.model_down_since >= timedelta(seconds=settings.MODEL_DEADLINE_SECONDS):
            # Else an input that itself makes the model fail would leave the queue again before anyone saw it.
            if job.events.filter(type="rerun", actor="").count() >= MAX_REVIVALS:
                return task, pipeline.hand_over(task, "model_failed", f"The model keeps failing on this. {error}")
            return task, pipeline.hand_over(task, "model_down", message)
        _wait_for_model(job, error)
        return None


def _task(job: Job, context: Json) -> Task:
    return pipeline.make_task(job.guard, job.input, memory_of(job.workflow), DatabaseVectors(), context, job.reruns)


def _stopped(job: Job, reason: str, message: str) -> tuple[Task, pipeline.Outcome]:
    task = _task(job, {})
    return task, pipeline.hold(task, Proposal(None), reason, message)


def _read_file(job: Job) -> Json:
    """Read once and keep the text, so that waiting for the model does not repeat OCR."""
    stored = SourceFile.objects.filter(job=job)
    if (context := stored.values_list("context", flat=True).get()) is not None:
        return context
    input, document = pipeline.read_file(job.guard, bytes(stored.values_list("data", flat=True).get()))
    job.guard.read_input(input)
    with transaction.atomic():
        if not Job.objects.filter(id=job.id, stamp=job.stamp).update(input=input):
            raise Stale
        stored.update(context=document.context(), pages=document.pages, words=document.words)
    job.input = input
    return document.context()


@transaction.atomic
def _wait_for_model(job: Job, error: ModelUnavailable) -> None:
    # Longer as the outage lasts, so that a backlog does not crowd out jobs that need no model. Spread out, so that
    # a worker whose Ollama is down does not put off the whole backlog at once while a healthy one stands idle.
    waited = (timezone.now() - (job.model_down_since or timezone.now())).total_seconds()
    pause = min(settings.SWEEP_SECONDS * 2 + waited / 4, settings.SWEEP_SECONDS * 7) * random.uniform(0.5, 1)
    again = timezone.now() + timedelta(seconds=pause)
    move(job, Status.QUEUED, due_at=again, tries=0, model_down_since=job.model_down_since)
    if not job.events.filter(type="waiting_for_model").exists():
        record(job, "waiting_for_model", message=str(error))
