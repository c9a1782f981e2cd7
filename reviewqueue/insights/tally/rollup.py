"""Bringing the tallies up to date.

A job's transaction only appends to `Uncounted`. One transaction here takes rows out of it and adds them to the
tallies, so each is counted once, however late it commits and whenever a process is killed.
"""

import zlib
from collections import defaultdict
from datetime import date, datetime
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, Max, OuterRef, Q
from django.utils import timezone

from reviewqueue.insights.models import Tally, Uncounted
from reviewqueue.insights.tally import measures
from reviewqueue.insights.tally.counts import Counts
from reviewqueue.jobs.models import Attempt, Event, Finding
from reviewqueue.workflows.models import Workflow

BATCH = 2000
MOST_SIGHTINGS = 50  # of one day
MOST_EXAMPLES = 100  # of one sighting
# A sample sent to a real workflow says nothing about that workflow.
COUNTED = Q(job__is_sample=False) | Q(job__workflow__is_sample=True)
_LOCK = 0x7272
_TAKE = """
    DELETE FROM insights_uncounted
    WHERE id = ANY (ARRAY(SELECT id FROM insights_uncounted WHERE id <= %s ORDER BY id LIMIT %s))
    RETURNING attempt_id, event_id
"""


def catch_up(*, wait: bool = True) -> None:
    """Count all that has been committed. Without `wait`, leave it to whoever is already counting."""
    last = Uncounted.objects.aggregate(last=Max("id"))["last"]
    while last:
        with transaction.atomic(), connection.cursor() as cursor:
            if not lock(wait=wait):
                return
            cursor.execute(_TAKE, [last, BATCH])
            taken = cursor.fetchall()
            days = _Days()
            _count_attempts(days, [attempt for attempt, _ in taken if attempt])
            _count_decisions(days, [event for _, event in taken if event])
            days.save()
        if len(taken) < BATCH:
            return


@transaction.atomic
def recount(workflow: Workflow) -> None:
    """Drop its tallies and queue its jobs again, as is needed after deleting some."""
    lock()
    Tally.objects.filter(version__workflow=workflow).delete()
    decisions = Event.objects.filter(type__in=["approved", "rejected", "confirmed"])
    for column, rows in (("attempt_id", Attempt.objects.all()), ("event_id", decisions)):
        queued = Uncounted.objects.filter(**{column: OuterRef("id")})
        ids = rows.filter(~Exists(queued), job__workflow=workflow).order_by("id").values_list("id", flat=True)
        Uncounted.objects.bulk_create(Uncounted(**{column: id}) for id in ids)


def lock(*, wait: bool = True) -> bool:
    """Until the transaction ends, no one else writes a tally."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_{'' if wait else 'try_'}advisory_xact_lock(%s)", [_LOCK])
        return wait or cursor.fetchone()[0]


class _Days(dict[tuple[int, date], Tally]):
    """The tallies that one batch changes."""

    def __init__(self) -> None:
        self._zone = timezone.get_default_timezone()

    def of(self, version_id: int, moment: datetime) -> Tally:
        day = moment.astimezone(self._zone).date()
        if (version_id, day) not in self:
            tally = Tally.objects.filter(version_id=version_id, day=day).first() or Tally(
                version_id=version_id, day=day
            )
            tally.counts = Counts.total([tally.counts])
            self[version_id, day] = tally
        return self[version_id, day]

    def save(self) -> None:
        for tally in self.values():
            tally.has_mismatch = tally.counts["drift"]["any"] > 0
            tally.save()


def _count_attempts(days: _Days, ids: list[int]) -> None:
    """The other attempts of the same jobs are read too, since a job counts once for each version that it ran on."""
    jobs = list(Attempt.objects.filter(COUNTED, id__in=ids).values_list("job_id", flat=True))
    attempts = Attempt.objects.filter(job_id__in=jobs).order_by("id").values_list(*measures.ATTEMPT_COLUMNS, named=True)
    findings = defaultdict(list)
    of_attempts = Finding.objects.filter(attempt_id__in=[attempt.id for attempt in attempts])
    for finding in of_attempts.values_list(*measures.FINDING_COLUMNS, named=True):
        findings[finding.attempt_id].append(finding)
    new = set(ids)
    runs: defaultdict[tuple, list[Any]] = defaultdict(list)
    for attempt in attempts:
        earlier = runs[attempt.job_id, attempt.version_id]
        if attempt.id in new:
            _count(days, attempt, earlier, findings)
        earlier.append(attempt)


def _count(days: _Days, attempt: Any, earlier: list[Any], findings: dict[int, list[Any]]) -> None:
    """A re-run takes the place of the run before it. A mismatch stays, on the last day that the job showed it."""
    tally, drift = days.of(attempt.version_id, attempt.created_at), measures.of_drift(attempt, findings[attempt.id])
    shown_again = set(drift)
    for old in reversed(earlier):
        counts, old_drift = days.of(old.version_id, old.created_at).counts, measures.of_drift(old, findings[old.id])
        if old is earlier[-1]:
            counts.take_back(measures.of_work(old, findings[old.id]))
        counts.take_back({key: amount for key, amount in old_drift.items() if key in shown_again})
        shown_again -= old_drift.keys()
    for finding in findings[attempt.id]:
        if finding.guard in measures.DRIFT_GUARDS:
            _note_sighting(tally, finding)
    # The names of fields and the measures named after them are the model's invention, so there is a limit to both.
    crowded = len(tally.sightings) >= MOST_SIGHTINGS
    tally.counts.add({key: n for key, n in drift.items() if not crowded or key[0] in tally.counts or key[0] == "drift"})
    tally.counts.add(measures.of_work(attempt, findings[attempt.id]))


def _note_sighting(tally: Tally, finding: Any) -> None:
    key = measures.sighting_key(finding)
    if key in tally.sightings or len(tally.sightings) < MOST_SIGHTINGS:
        examples = tally.sightings.setdefault(key, {"after": tally.counts.jobs, "examples": {}})["examples"]
        if finding.value is not None and len(examples) < MOST_EXAMPLES:
            examples.setdefault(f"{zlib.crc32(finding.value.encode()):x}", finding.id)


def _count_decisions(days: _Days, ids: list[int]) -> None:
    for event in Event.objects.filter(COUNTED, id__in=ids).values_list(*measures.EVENT_COLUMNS, named=True):
        days.of(event.job__version_id, event.created_at).counts.add(measures.of_decision(event))
