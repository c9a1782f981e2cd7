"""A person's value for a field that code otherwise works out, such as an invoice's amount due.

A proposal carries it under a key of its own, so that it is never taken for what code worked out before an edit.
"""

from guards import Finding
from guards.checks.contract import Contract
from reviewqueue.jobs.models import Job
from reviewqueue.workflows.kinds import Json


def key(name: str) -> str:
    return f"corrected_{name}"


def standing(job: Job) -> Json:
    """Those of an earlier decision."""
    names = [name for name in job.workflow.recipe.correctable if job.origins.get(name) == "reviewer"]
    return {name: job.output[name] for name in names} if job.output else {}


def split(job: Job, proposal: Json, earlier: Json) -> tuple[Json, Json]:
    """The proposal's own fields, and the corrections that hold after it. Null takes one back."""
    names = {key(name): name for name in job.workflow.recipe.correctable}
    corrected = earlier | {names[given]: value for given, value in proposal.items() if given in names}
    fields = {name: value for name, value in proposal.items() if name not in names}
    return fields, {name: value for name, value in corrected.items() if value is not None}


def faults(job: Job, corrected: Json) -> list[Finding]:
    return Contract({"properties": dict(job.workflow.recipe.correctable)}).check(corrected)[1] if corrected else []
