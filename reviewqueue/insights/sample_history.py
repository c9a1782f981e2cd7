"""A few weeks of made-up history for the demo, in workflows of their own.

Each different job goes through the real guards and decisions once. Its rows are then copied to other times.
"""

import json
import tomllib
from collections.abc import Iterator
from copy import copy
from datetime import date, datetime, time, timedelta
from importlib.resources import files
from random import Random
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from reviewqueue.fields import time_ordered_id
from reviewqueue.insights.drift.week import WEEK, monday_of
from reviewqueue.insights.tally.rollup import catch_up, lock
from reviewqueue.jobs import decisions
from reviewqueue.jobs.intake import Submission, submit
from reviewqueue.jobs.models import Attempt, Event, Finding, Job, Status, Tray
from reviewqueue.jobs.outcomes import store_outcome
from reviewqueue.llm.client import Call, MemoryStore
from reviewqueue.review.models import SearchEntry
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Json, Memory, Proposal, get_recipe
from reviewqueue.workflows.models import Workflow
from reviewqueue.workflows.versions import activate, add_version, create_workflow

ACTOR = "sample"
WEEKS_BEFORE = 2
INCIDENT_DAYS = 3
LEFT_OPEN = 2  # of each workflow's latest jobs


class Original(NamedTuple):
    job: Job
    attempt: Attempt
    findings: list[Finding]
    events: list[Event]
    entry: SearchEntry


def add_sample_history() -> None:
    """A workflow that is there already, sample or not, is left as it is."""
    stories = tomllib.loads(files(__package__).joinpath("sample_history.toml").read_text(encoding="utf-8"))
    with transaction.atomic():
        lock()
        for story in stories["workflows"]:
            if not Workflow.objects.filter(slug=story["slug"]).exists():
                _tell(story, Random(story["slug"]))
    catch_up()


def _tell(story: Json, chance: Random) -> None:
    settings = story.get("settings", get_recipe(story["kind"]).starter_settings)
    workflow = create_workflow(story["slug"], story["kind"], settings, name=story["name"], actor=ACTOR)
    workflow.is_sample = True
    workflow.save()
    today = timezone.localdate()
    onset = max(monday_of(today), today - timedelta(days=INCIDENT_DAYS - 1))
    for phase, first, last in (
        ("usual", monday_of(today) - WEEKS_BEFORE * WEEK, onset - timedelta(days=1)),
        ("incident", onset, today),
    ):
        if changed := story.get(f"{phase}_settings"):
            activate(add_version(workflow, settings | changed, actor=ACTOR), actor=ACTOR)
        moments = list(_moments(first, last, story["jobs_a_day"], chance))
        _add_jobs(workflow, story, phase, moments, chance)


def _moments(first: date, last: date, jobs_a_day: int, chance: Random) -> Iterator[datetime]:
    for number in range((last - first).days + 1):
        start = timezone.make_aware(datetime.combine(first + timedelta(days=number), time()))
        length = min(timedelta(hours=22), timezone.now() - start)
        jobs = round(jobs_a_day * chance.uniform(0.85, 1.3))
        yield from sorted(start + length * chance.random() for _ in range(jobs))


def _add_jobs(workflow: Workflow, story: Json, phase: str, moments: list[datetime], chance: Random) -> None:
    cases, originals, planned = story[phase], {}, []
    for position, moment in enumerate(moments):
        [number] = chance.choices(range(len(cases)), [case.get("weight", 1) for case in cases])
        is_open = phase == "incident" and position >= len(moments) - LEFT_OPEN
        fate = (number, is_open, chance.random() < story["audited"])
        if fate not in originals:
            originals[fate] = _original(workflow, story, cases[number], *fate[1:])
        planned.append((originals[fate], moment))
    _copy_all(planned, chance)
    Job.objects.filter(id__in=[original.job.id for original in originals.values()]).delete()


def _original(workflow: Workflow, story: Json, case: Json, is_open: bool, is_audited: bool) -> Original:
    job, _ = submit(workflow, Submission(case["input"], is_check=True, output=case["output"], is_sample=True))
    task = pipeline.make_task(job.guard, job.input, Memory(), MemoryStore())
    read, written = story["tokens"][0], story["tokens"][1] + case.get("extra_tokens", 0)
    task.models.calls.append(Call([], case["output"], False, ACTOR, "", read, written, 0))
    store_outcome(job, task, pipeline.judge(task, Proposal(case["output"])), seconds=read / 200 + written / 18)
    if job.status == Status.APPROVED and is_audited:
        job.tray = Tray.AUDIT
        job.save(update_fields=["tray"])
    if job.tray and not is_open:
        decisions.approve(job, job.output | json.loads(case.get("right", "{}")), actor=ACTOR, learn=False)
    attempt = job.attempts.get()
    return Original(
        job, attempt, list(attempt.findings.all()), list(job.events.all()), SearchEntry.objects.get(job=job)
    )


def _copy_all(planned: list[tuple[Original, datetime]], chance: Random) -> None:
    jobs, attempts, events, entries = [], [], [], []
    for original, moment in planned:
        id, seen = time_ordered_id(), min(moment + timedelta(minutes=chance.lognormvariate(3, 1)), timezone.now())
        changed = seen if original.job.decided_by else moment
        times = {"created_at": moment, "updated_at": changed, "decided_at": original.job.decided_at and changed}
        jobs.append(_copy(original.job, id=id, **times))
        seconds = original.attempt.seconds * chance.lognormvariate(0, 0.2)
        attempts.append(_copy(original.attempt, id=None, job_id=id, created_at=moment, seconds=seconds))
        events += [_copy(e, id=None, job_id=id, created_at=seen if e.actor else moment) for e in original.events]
        entries.append(_copy(original.entry, job_id=id))
    Attempt.objects.bulk_create(attempts)  # first, for their ids; foreign keys are checked on commit
    findings = []
    for (original, moment), job, attempt in zip(planned, jobs, attempts, strict=True):
        job.attempt_id = attempt.id
        findings += [_copy(found, id=None, attempt_id=attempt.id, created_at=moment) for found in original.findings]
    Job.objects.bulk_create(jobs)
    Finding.objects.bulk_create(findings)
    Event.objects.bulk_create(events)
    SearchEntry.objects.bulk_create(entries)


def _copy(row: Any, **columns: object) -> Any:
    twin = copy(row)
    for name, value in columns.items():
        setattr(twin, name, value)
    return twin
