"""`GET /api/v1/drift`."""

from collections import Counter, defaultdict
from datetime import datetime, time, timedelta

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from ninja import Field, P, QueryEx, Router, Schema

from guards.findings import CONTRACT_MISMATCHES, NEW_KEY
from reviewqueue.insights.models import Tally
from reviewqueue.insights.tally.measures import DRIFT_GUARDS
from reviewqueue.insights.tally.rollup import COUNTED, catch_up
from reviewqueue.jobs.api.auth import workflows_of
from reviewqueue.jobs.api.schemas import PROBLEMS
from reviewqueue.jobs.models import Attempt, Finding
from reviewqueue.workflows.models import Version

router = Router(tags=["drift"])
Totals = defaultdict[int, Counter[str]]  # by version: `jobs`, and jobs by guard


class DriftRow(Schema):
    workflow: str
    version: int
    jobs: int = Field(description="Jobs that the guards judged on this version. The other figures count jobs too.")
    missing_key: int
    type_change: int
    enum_drift: int
    range_drift: int
    new_keys: int = Field(description="Jobs whose output had a key that the contract does not know.")


class Drift(Schema):
    rows: list[DriftRow]


@router.get("/drift", response={200: Drift, **PROBLEMS})
def drift(
    request: HttpRequest, days: QueryEx[int, P(ge=1, le=36500, description="Of 24 hours, back from now.")] = 7
) -> Drift:
    """Contract mismatches, in a row for each workflow and version that has judged a job in that time."""
    versions = Version.objects.filter(workflow__in=workflows_of(request)).order_by("workflow__slug", "number")
    totals = _totals(versions, timezone.now() - timedelta(days=days))
    rows = [
        DriftRow(
            workflow=slug,
            version=number,
            jobs=totals[id]["jobs"],
            new_keys=totals[id][NEW_KEY],
            **{guard: totals[id][guard] for guard in CONTRACT_MISMATCHES},
        )
        for id, slug, number in versions.values_list("id", "workflow__slug", "number")
        if totals[id]["jobs"]
    ]
    return Drift(rows=rows)


def _totals(versions: QuerySet[Version], since: datetime) -> Totals:
    """Whole days come from the tallies, and the rest of the first day from the jobs themselves."""
    catch_up()
    first_day = timezone.localdate(since)
    midnight = timezone.make_aware(datetime.combine(first_day + timedelta(days=1), time()))
    totals = _count_directly(list(versions.values_list("id", flat=True)), since, midnight)
    tallies = Tally.objects.filter(version__in=versions, day__gt=first_day)
    for id, jobs, drifted in tallies.values_list("version_id", "counts__jobs__all", "counts__drift"):
        totals[id].update({"jobs": jobs or 0, **(drifted or {})})
    return totals


def _count_directly(versions: list[int], since: datetime, until: datetime) -> Totals:
    """Less what a later run of the same job has put in a later tally."""
    totals: Totals = defaultdict(Counter)
    attempts = Attempt.objects.filter(COUNTED, version__in=versions, created_at__gte=since, created_at__lt=until)
    later = Attempt.objects.filter(job=OuterRef("job"), version=OuterRef("version"), created_at__gte=until)
    for id, jobs in attempts.filter(~Exists(later)).values_list("version").annotate(Count("job", distinct=True)):
        totals[id]["jobs"] = jobs
    again = Finding.objects.filter(
        guard=OuterRef("guard"),
        attempt__job=OuterRef("attempt__job"),
        attempt__version=OuterRef("attempt__version"),
        attempt__created_at__gte=until,
    )
    findings = Finding.objects.filter(~Exists(again), attempt__in=attempts, guard__in=DRIFT_GUARDS).order_by()
    by_guard = findings.values_list("attempt__version", "guard").annotate(Count("attempt__job", distinct=True))
    for id, guard, jobs in by_guard:
        totals[id][guard] = jobs
    return totals
