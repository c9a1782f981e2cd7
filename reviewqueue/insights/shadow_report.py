"""A shadow run beside what really ran on the same inputs."""

from dataclasses import dataclass
from typing import Any

from reviewqueue.insights.models import ShadowRun
from reviewqueue.insights.replay import Change, result_change
from reviewqueue.insights.saved import as_approved
from reviewqueue.insights.scoring import Score, Trial, table
from reviewqueue.jobs.models import Job, Status
from reviewqueue.workflows.grading import grade, labels_from
from reviewqueue.workflows.kinds import Recipe


@dataclass(frozen=True)
class Report:
    run: ShadowRun
    done: int
    total: int
    rows: list[list[str]]  # a figure's name, what ran, and the draft
    changes: list[Change]


def report(run: ShadowRun) -> Report:
    """Labels are read now, so a decision made after the draft ran counts too."""
    recipe, real, drafted, changes = run.version.workflow.recipe, [], [], []
    bulky = ("job__input", "job__given_output", "job__attempt__calls", "job__attempt__context")
    for result in run.results.exclude(verdict="").select_related("job__attempt").defer(*bulky).order_by("id"):
        job, attempt = result.job, result.job.attempt
        if attempt is None:
            continue
        # A shadow run makes no job and so no duplicate, but the draft would have met the same one.
        verdict = "hold" if job.duplicate_of else result.verdict
        real.append(_trial(recipe, job, attempt, attempt.verdict))
        drafted.append(trial := _trial(recipe, job, result, verdict))
        before, after = as_approved(recipe, attempt.output), as_approved(recipe, result.output)
        if verdict != attempt.verdict or before != after:
            why = result.why if verdict != attempt.verdict and result.why else ""
            why = why or result_change(before, after)
            wrong = trial.is_wrong if trial.marks else None
            changes.append(Change(job.id, job.headline, attempt.verdict, verdict, wrong, why))
    changes.sort(key=lambda change: change.rank)
    total = run.size if run.live_inputs and not run.finished_at else run.results.count()
    return Report(run, len(real), total, table([Score(real), Score(drafted)]) if real else [], changes)


def _trial(recipe: Recipe, job: Job, ran: Any, verdict: str) -> Trial:
    """`ran` is an attempt or a shadow result. A rejection says what was wrong, not what is right: it is no label."""
    expected = labels_from(recipe, job.output) if job.decided_by and job.status == Status.APPROVED else {}
    marks = grade(recipe, expected, ran.output)
    return Trial(verdict == "pass", marks, ran.seconds, ran.prompt_tokens, ran.output_tokens)
