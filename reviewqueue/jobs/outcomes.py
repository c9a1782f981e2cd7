"""Storing a judged job, and sending it on: to its receiver, or to a person."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from guards.findings import CONTRACT_MISMATCHES, NEW_KEY
from reviewqueue.jobs import duplicates, signals
from reviewqueue.jobs.models import Attempt, Finding, Job, Status, Tray
from reviewqueue.jobs.public import publish
from reviewqueue.jobs.states import move, record
from reviewqueue.jobs.wording import in_plain_words
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Task


@transaction.atomic
def store_outcome(job: Job, task: Task, outcome: pipeline.Outcome, *, seconds: float) -> None:
    usable = None if outcome.verdict.breaks_contract else outcome.verdict.output
    if earlier := duplicates.register(job, usable):
        outcome = pipeline.hold(task, outcome.proposal, duplicates.FINDING.guard, duplicates.FINDING.message)
    attempt = _store_attempt(job, outcome, seconds)
    status, tray = _route(job, outcome)
    doubts = outcome.verdict.errors or (list(outcome.proposal.setbacks) if outcome.proposal.fallback else [])
    drift = [finding for finding in outcome.findings if finding.guard in (*CONTRACT_MISMATCHES, NEW_KEY)]
    reasons = list(dict.fromkeys(finding.guard for finding in (*doubts, *drift)))
    now = timezone.now()
    move(
        job,
        status,
        attempt=attempt,
        **listing(job, outcome.verdict.output, outcome.origins),
        tray=tray,
        why=in_plain_words(doubts[0], job.guard.contract.schema)[:300] if doubts else "",
        reasons=reasons,
        urgent=outcome.urgent,
        duplicate_of=earlier,
        tries=0,
        model_down_since=job.model_down_since if "model_down" in reasons else None,
        overdue_at=now + timedelta(hours=job.guard.settings.overdue_hours) if tray else None,
        decided_at=now if status == Status.APPROVED else None,
    )
    record(job, "passed" if status == Status.APPROVED else "held", attempt=attempt.id)
    if status == Status.APPROVED:
        publish(job)
    signals.judged.send(Job, job=job, attempt=attempt, outcome=outcome)


def listing(job: Job, output: Any, origins: dict[str, Any]) -> dict[str, Any]:
    """The columns that follow from an output."""
    headline = job.workflow.recipe.headline(job.guard.read_input(job.input), output)
    origin = next((name for name in ("reviewer", "template", "model", "rule") if name in origins.values()), "")
    return {"output": output, "origins": origins, "origin": origin, "headline": " ".join(headline[:1000].split())[:120]}


def _route(job: Job, outcome: pipeline.Outcome) -> tuple[Status, Tray]:
    if not outcome.verdict.passed:
        return Status.NEEDS_REVIEW, Tray.QUARANTINED
    if job.workflow.recipe.always_review or job.guard.settings.review_all:
        return Status.NEEDS_REVIEW, Tray.FALLBACK if outcome.proposal.fallback else Tray.DRAFTS
    return Status.APPROVED, Tray.FALLBACK if outcome.proposal.fallback else Tray.NONE


def _store_attempt(job: Job, outcome: pipeline.Outcome, seconds: float) -> Attempt:
    last = outcome.calls[-1] if outcome.calls else None
    attempt = Attempt.objects.create(
        job=job,
        version_id=job.version_id,
        calls=[asdict(call) for call in outcome.calls],
        raw_output=outcome.proposal.output,
        context=outcome.proposal.context,
        output=outcome.verdict.output,
        origins=outcome.origins,
        verdict=outcome.verdict.verdict,
        fallback=outcome.proposal.fallback,
        model=last.model if last else "",
        digest=last.digest if last else "",
        prompt_tokens=outcome.prompt_tokens,
        output_tokens=outcome.output_tokens,
        seconds=seconds,
    )
    Finding.objects.bulk_create(Finding(attempt=attempt, **finding.as_dict()) for finding in outcome.findings)
    return attempt
