"""Saved jobs as cases: what came in, what was proposed, and what a person made of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from guards import Verdict
from reviewqueue.jobs.models import Job, Status
from reviewqueue.workflows.grading import labels_from
from reviewqueue.workflows.kinds import Json, Recipe
from reviewqueue.workflows.models import Workflow
from reviewqueue.workflows.versions import compiled

BATCH = 200
DECIDED = ~Q(decided_by="")
_COLUMNS = (
    *("id", "updated_at", "headline", "status", "decided_by", "input", "output", "attempt__version_id"),
    *("attempt__raw_output", "attempt__context", "attempt__output", "attempt__verdict"),
)


@dataclass(frozen=True, slots=True)
class Saved:
    id: UUID
    updated_at: datetime
    headline: str
    status: str
    decided_by: str
    input: Json
    result: Any
    version_id: int
    raw_output: Any
    context: Json
    proposal: Any
    verdict: str

    def was_wrong(self, recipe: Recipe) -> bool | None:
        """Whether a person rejected or changed the proposal; None if no one has decided."""
        if not self.decided_by:
            return None
        if self.status == Status.REJECTED or as_approved(recipe, self.proposal) != as_approved(recipe, self.result):
            return True
        # An approval can mend a broken field by itself, as it does a confidence of 93.
        proposal, findings = compiled(self.version_id).guard.contract.check(self.raw_output)
        return Verdict(findings, proposal).breaks_contract

    def as_case(self, workflow: Workflow, settings: Json) -> Json:
        """For `python -m guards`, which gives `verdict` again, and for `eval`."""
        recipe = workflow.recipe
        case = {
            "id": str(self.id),
            "kind": workflow.kind,
            "settings": settings,
            "input": self.input,
            "output": self.raw_output,
            "context": self.context,
            "verdict": self.verdict,
        }
        if self.decided_by:
            case["want"] = "hold" if self.was_wrong(recipe) else "pass"
            case["expected"] = labels_from(recipe, self.result) if self.status == Status.APPROVED else {}
        return case


def as_approved(recipe: Recipe, output: Any) -> Any:
    """The part of an output that a reviewer has a say in."""
    if not isinstance(output, dict):
        return output
    return {name: value for name, value in recipe.settle(output).items() if name not in recipe.beyond_review}


def judged_jobs(workflow: Workflow) -> QuerySet[Job]:
    """Those whose content is still there. Samples count only in a workflow that is one itself."""
    judged = [Status.NEEDS_REVIEW, Status.APPROVED, Status.REJECTED]
    jobs = Job.objects.filter(workflow=workflow, status__in=judged, erased_at=None, attempt__isnull=False)
    return jobs if workflow.is_sample else jobs.filter(is_sample=False)


def newest_first(jobs: QuerySet[Job]) -> Iterator[Saved]:
    """A batch at a time, so that memory stays flat and no cursor is held open."""
    ordered = following = jobs.order_by("-updated_at", "-id").values_list(*_COLUMNS)
    while batch := [Saved(*row) for row in following[:BATCH]]:
        yield from batch
        last = batch[-1]
        following = ordered.filter(
            Q(updated_at__lt=last.updated_at) | Q(id__lt=last.id), updated_at__lte=last.updated_at
        )
