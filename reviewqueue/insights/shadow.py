"""Shadow runs: a draft's prompt and model on the inputs of real jobs, one at a time, when no real job is waiting."""

import logging
from datetime import timedelta
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from reviewqueue.celery import wake
from reviewqueue.insights.measuring import measure
from reviewqueue.insights.models import ShadowResult, ShadowRun
from reviewqueue.insights.saved import DECIDED, judged_jobs
from reviewqueue.jobs.models import Job, SourceFile, Status
from reviewqueue.jobs.wording import in_plain_words
from reviewqueue.llm.client import ModelUnavailable
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Memory, Task
from reviewqueue.workflows.lessons import DatabaseVectors
from reviewqueue.workflows.models import Lesson, Version
from reviewqueue.workflows.versions import compiled, lock

logger = logging.getLogger(__name__)
MOST_INPUTS = 1000
MOST_TRIES = 2
STEP_SECONDS = 900  # after which a step counts as lost with its worker


@transaction.atomic
def start(version: Version, size: int, *, live_inputs: bool, actor: str = "") -> ShadowRun:
    """In place of the version's earlier run. Of past inputs, those with a person's decision come first."""
    lock(version.workflow)
    ShadowRun.objects.filter(version=version).delete()
    run = ShadowRun.objects.create(version=version, size=size, live_inputs=live_inputs, created_by=actor)
    if not live_inputs:
        for wanted in (DECIDED, ~DECIDED):
            _enrol(run, judged_jobs(version.workflow).filter(wanted).order_by("-updated_at"))
    wake_worker()
    return run


def stop(version: Version) -> None:
    ShadowRun.objects.filter(version=version, finished_at=None).update(finished_at=timezone.now(), trouble="")


def forget(job: Job, **_: Any) -> None:
    ShadowResult.objects.filter(job=job).delete()


def wake_worker() -> None:
    wake("reviewqueue.insights.tasks.shadow_step", "slow")


def due_runs() -> QuerySet[ShadowRun]:
    """None while a real job needs the worker or the model, or while a step of any run is under way."""
    now, unfinished = timezone.now(), ShadowRun.objects.filter(finished_at=None)
    busy = (
        not unfinished.exists()
        or unfinished.filter(due_at__gt=now, trouble="").exists()
        or Job.objects.filter(status=Status.RUNNING, lane="slow").exists()
        or Job.objects.filter(status=Status.QUEUED, lane="slow", due_at__lte=now).exists()
    )
    return unfinished.none() if busy else unfinished.filter(due_at__lte=now)


def step() -> bool:
    """Run one input. Whether there may be more to do at once."""
    if (result := _claim()) is None:
        return False
    mine, run = ShadowResult.objects.filter(id=result.id), ShadowRun.objects.filter(id=result.run_id)
    try:
        mine.update(**_try(result))  # no row is left if the job was erased meanwhile
    except ModelUnavailable as error:
        mine.update(tries=0)
        run.update(trouble=str(error), due_at=timezone.now() + timedelta(seconds=settings.SWEEP_SECONDS * 6))
        return False
    run.update(due_at=timezone.now())
    return True


@transaction.atomic
def _claim() -> ShadowResult | None:
    list(ShadowRun.objects.filter(finished_at=None).order_by("id").select_for_update())
    for run in due_runs().select_related("version__workflow").order_by("due_at"):
        if run.live_inputs:
            newer = Q(created_at__gte=run.created_at, updated_at__gte=run.created_at)
            _enrol(run, judged_jobs(run.version.workflow).filter(newer).order_by("updated_at"))
        if result := run.results.filter(verdict="").order_by("id").first():
            result.tries += 1
            result.save(update_fields=["tries"])
            run.due_at, run.trouble = timezone.now() + timedelta(seconds=STEP_SECONDS), ""
            run.save()
            return result
        if not run.live_inputs or run.results.count() >= run.size:
            stop(run.version)
    return None


def _enrol(run: ShadowRun, jobs: QuerySet[Job]) -> None:
    """A file that could not be read left no input to try."""
    fresh = jobs.exclude(id__in=run.results.values("job")).filter(Q(has_file=False) | Q(file__context__isnull=False))
    ids = fresh.values_list("id", flat=True)[: run.size - run.results.count()]
    ShadowResult.objects.bulk_create(ShadowResult(run=run, job_id=id) for id in ids)


def _try(result: ShadowResult) -> dict[str, Any]:
    if result.tries > MOST_TRIES:
        return {"verdict": "hold", "why": f"The worker stopped {MOST_TRIES} times while on this."}
    try:
        task = _task(result.run.version, result.job)
        outcome, seconds = measure(task)
    except (ModelUnavailable, OperationalError, InterfaceError):
        raise
    except Exception as error:  # a job would be held too
        logger.exception("The shadow run of job %s failed", result.job_id)
        return {"verdict": "hold", "why": f"Something went wrong ({type(error).__name__}). The log has the details."}
    return {
        "verdict": outcome.verdict.verdict,
        "output": outcome.verdict.output,
        "why": in_plain_words(outcome.verdict.errors[0], task.guard.contract.schema) if outcome.verdict.errors else "",
        "seconds": seconds,
        "prompt_tokens": outcome.prompt_tokens,
        "output_tokens": outcome.output_tokens,
    }


def _task(version: Version, job: Job) -> Task:
    """With what the workflow had learned when the job ran: what the job itself taught would give the answer away."""
    then = job.attempt.created_at if job.attempt else job.created_at
    known = Lesson.objects.filter(workflow=job.workflow_id, created_at__lt=then).exclude(retired_at__lt=then)
    memory = _memory(tuple(known.order_by("id").values_list("id", flat=True)))
    context = SourceFile.objects.filter(job=job).values_list("context", flat=True).first()
    return pipeline.make_task(compiled(version.id).guard, job.input, memory, DatabaseVectors(), context)


@lru_cache(maxsize=1)
def _memory(lessons: tuple[int, ...]) -> Memory:
    return Memory(dict(Lesson.objects.filter(id__in=lessons).order_by("id").values_list("key", "data")))
