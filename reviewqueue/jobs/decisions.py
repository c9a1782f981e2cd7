"""A person's decision taking effect: status, outbox row and lessons in one transaction.

Each function raises `Stale` if the job has moved since it was read.
"""

import json
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from guards import Verdict
from guards.findings import CONTRACT_MISMATCHES
from reviewqueue.delivery import outbox
from reviewqueue.jobs import corrections, duplicates, leases, signals
from reviewqueue.jobs.models import Job, SourceFile, Status, Tray
from reviewqueue.jobs.outcomes import listing
from reviewqueue.jobs.public import publish
from reviewqueue.jobs.states import Stale, move, record
from reviewqueue.workflows.kinds import Decision, Json, Lesson
from reviewqueue.workflows.lessons import keep_lessons, memory_of


class BrokenContract(ValueError):
    """No one can overrule this."""


@dataclass(frozen=True)
class Edit:
    verdict: Verdict  # its `output` is what an approval would release
    origins: Json
    changes: dict[str, list[Any]]  # before and after, by part
    duplicate_of: UUID | None = None


def assess(job: Job, proposal: Any) -> Edit:
    """What the guards say of a person's version. To approve as it stands, pass `job.output`."""
    recipe = job.workflow.recipe
    context = {key: value for key, value in _context(job).items() if key != "trouble"}
    earlier_corrections = corrections.standing(job)
    settled, corrected = proposal, earlier_corrections
    if isinstance(proposal, dict):
        fields, corrected = corrections.split(job, proposal, earlier_corrections)
        settled = recipe.settle(fields)
    if faults := corrections.faults(job, corrected):
        return Edit(Verdict(faults, settled), job.origins, {})
    context["corrections"] = corrected
    if isinstance(settled, str):  # a schema may ask for a string, which the guards would take for raw JSON
        settled = json.dumps(settled)
    verdict = job.guard.judge(job.input, settled, context | {"origins": job.origins})
    if verdict.breaks_contract:
        return Edit(verdict, job.origins, {})
    before, after = _parts(job, job.output), _parts(job, verdict.output)
    by_code = set(recipe.computed) - corrected.keys() - earlier_corrections.keys()
    changed = [name for name, value in after.items() if name not in by_code and before.get(name) != value]
    changed += [name for name in before if name not in after]
    origins = {name: job.origins.get(name, "reviewer") for name in after} | dict.fromkeys(changed, "reviewer")
    origins = {name: origin for name, origin in origins.items() if name in after}
    origins |= {name: "rule" for name in recipe.computed if name in job.origins or name in after}
    origins |= dict.fromkeys(corrected, "reviewer")
    if changed:  # a result may repeat its origins
        verdict = job.guard.judge(job.input, settled, context | {"origins": origins})
    if earlier := duplicates.earlier_job(job, verdict.output):
        verdict = replace(verdict, findings=[duplicates.FINDING, *verdict.findings])
    return Edit(verdict, origins, {name: [before.get(name), after.get(name)] for name in changed}, earlier)


def _parts(job: Job, output: Any) -> Json:
    """A broken output has its top-level fields, and one that is no object is a single part."""
    if not isinstance(output, dict):
        return {} if output is None else {"value": output}
    recipe = job.workflow.recipe
    broken = any(finding.guard in CONTRACT_MISMATCHES for finding in job.guard.contract.check(output)[1])
    return (
        output
        if broken
        else recipe.parts(recipe.settle(output) | {n: output[n] for n in recipe.computed if n in output})
    )


def has_receiver(job: Job) -> bool:
    """Whether the next decision on this job would be sent anywhere."""
    return bool(outbox.receivers(job.workflow, job.callback_url, job.revision + job.is_decided))


def is_posted_by_hand(job: Job) -> bool:
    """What always needs a person's approval is meant for the public. With no receiver, that person posts it."""
    return job.workflow.recipe.always_review and not has_receiver(job)


@transaction.atomic
def approve(job: Job, proposal: Any, *, actor: str, remember: bool = False, learn: bool = True) -> None:
    """On an approved job with nothing changed, this only confirms it: no revision, no callback.

    `learn` is for approvals in bulk to switch off: no one has looked at each item.
    """
    edit = assess(job, proposal)
    if edit.verdict.breaks_contract:
        raise BrokenContract(" ".join(finding.message for finding in edit.verdict.errors))
    confirms = job.status == Status.APPROVED and not edit.changes
    proposed, result = job.output, edit.verdict.output
    columns = {} if confirms else listing(job, result, edit.origins)
    overruled = list(dict.fromkeys(finding.guard for finding in edit.verdict.errors))
    details = {"changes": edit.changes, "overruled": overruled}
    unposted = job.tray == Tray.UNPOSTED if confirms else is_posted_by_hand(job)
    columns |= {"reject_reason": "", "tray": Tray.UNPOSTED if unposted else Tray.NONE}
    _conclude(job, Status.APPROVED, actor, confirms, columns, details)
    duplicates.register(job, result)
    if learn:
        job.workflow.refresh_from_db(fields=["lessons_stamp"])
        input, memory = job.guard.read_input(job.input), memory_of(job.workflow)
        decision = Decision(job.guard, input, proposed, result, _context(job), memory, remember)
        keep_lessons(job.workflow, job.workflow.recipe.learn(decision), actor=actor, job_id=job.id)


@transaction.atomic
def reject(job: Job, reason: str, *, actor: str) -> None:
    confirms = job.status == Status.REJECTED
    _conclude(job, Status.REJECTED, actor, confirms, {"reject_reason": reason, "tray": Tray.NONE}, {"reason": reason})
    taught = job.workflow.lessons.filter(job_id=job.id, retired_at=None).values_list("key", flat=True)
    keep_lessons(job.workflow, [Lesson(key, None) for key in taught], actor=actor)


def _conclude(job: Job, status: Status, actor: str, confirms: bool, columns: Json, details: Json) -> None:
    if job.status == Status.RUNNING or job.erased_at:
        raise Stale("The job is running again, or has been erased.")
    tray, revision = job.tray, job.revision + (job.is_decided and not confirms)
    move(job, status, revision=revision, decided_by=actor, decided_at=timezone.now(), **columns)
    event = record(job, "confirmed" if confirms else str(status), actor, revision=revision, tray=tray, **details)
    if not confirms:
        publish(job)
    signals.decided.send(Job, job=job, event=event)


@transaction.atomic
def rerun(job: Job, *, actor: str = "") -> None:
    """Queue a held job again, on the version that is live now."""
    if job.status != Status.NEEDS_REVIEW or job.erased_at:
        raise Stale("Only a job that waits for review can run again.")
    again = {"version_id": job.workflow.live_id, "reruns": job.reruns + bool(actor), "model_down_since": None}
    move(job, Status.QUEUED, tray=Tray.NONE, due_at=timezone.now(), touched=False, **again)
    if job.has_file and actor:
        SourceFile.objects.filter(job=job).update(context=None)
    record(job, "rerun", actor, version=job.version_number)
    leases.wake_workers(job.lane)


def _context(job: Job) -> Json:
    return job.attempt.context if job.attempt else {}
