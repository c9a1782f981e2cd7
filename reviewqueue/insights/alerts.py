"""Telling people of drift. Each function finds its own work, so a tick can be missed or repeated."""

from collections import defaultdict
from datetime import date, datetime, time, timedelta

from django.db import transaction
from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from guards.findings import CONTRACT_MISMATCHES
from reviewqueue.delivery.notifications import notify
from reviewqueue.insights.drift.mismatches import mismatches, name_mismatch
from reviewqueue.insights.drift.shifts import shifts
from reviewqueue.insights.drift.summary import Summary
from reviewqueue.insights.drift.week import WEEK, load_week, monday_of
from reviewqueue.insights.models import Alert, Tally
from reviewqueue.insights.tally.rollup import catch_up
from reviewqueue.insights.words import counted
from reviewqueue.jobs.models import Finding
from reviewqueue.workflows.models import Workflow

MORNING = time(7)
SETTLING = timedelta(seconds=30)  # for a job judged just before seven to commit
MOST_LINES = 6


def _real_workflows() -> QuerySet[Workflow]:
    return Workflow.objects.filter(is_sample=False)


def _is_news(key: str, **columns: object) -> bool:
    """Call it in the transaction that notifies."""
    return Alert.objects.get_or_create(key=key, defaults=columns)[1]


def _tell(key: str, workflow: Workflow, title: str, lines: list[str], link: str) -> None:
    more = [f"And {len(lines) - MOST_LINES} more."] * (len(lines) > MOST_LINES)
    notify(key, "drift", title, "\n".join([*lines[:MOST_LINES], *more]), workflow=workflow, link=link)


def announce_first_mismatches() -> None:
    """Once for a version. What follows waits for the digest."""
    unannounced = Tally.objects.filter(has_mismatch=True, version__alert=None, version__workflow__is_sample=False)
    for version_id, workflow_id, day in unannounced.values_list("version", "version__workflow").annotate(Max("day")):
        weeks = load_week(Workflow.objects.filter(id=workflow_id), monday_of(day))
        week = next(week for week in weeks if week.version.id == version_id)
        with transaction.atomic():
            if _is_news(key := f"mismatch {version_id}", first_mismatch_of_id=version_id):
                lines = [sighting.sentence for sighting in mismatches(week)]
                _tell(key, week.workflow, f"{week.title}: the output no longer fits the contract", lines, week.path)


def announce_shifts() -> None:
    """Once a week for each trouble. Monday still looks at last week, whose last minutes no tick has seen."""
    today = timezone.localdate()
    for monday in sorted({monday_of(today - timedelta(days=1)), monday_of(today)}):
        for week in load_week(_real_workflows(), monday):
            with transaction.atomic():
                keyed = {f"shift {week.version.id} {monday} {shift.key}": shift.sentence for shift in shifts(week)}
                if news := {key: sentence for key, sentence in keyed.items() if _is_news(key)}:
                    title = f"{week.title}: the results have changed"
                    _tell(" ".join(news), week.workflow, title, list(news.values()), week.path)


def _last_morning() -> datetime:
    now = timezone.localtime() - SETTLING
    return _morning_of(now.date() if now.time() >= MORNING else now.date() - timedelta(days=1))


def _morning_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, MORNING))


@transaction.atomic
def send_digest() -> None:
    """The mismatches since the last digest: 24 hours of them, or more if the installation was down at seven."""
    until = _last_morning()
    last = Alert.objects.aggregate(last=Max("digest_until"))["last"]
    since = timezone.localtime(last) if last else _morning_of(until.date() - timedelta(days=1))
    if since >= until or not _is_news(key := f"digest {until.isoformat()}", digest_until=until):
        return
    found = Finding.objects.filter(guard__in=CONTRACT_MISMATCHES, created_at__gte=since, created_at__lt=until)
    groups = found.filter(attempt__job__is_sample=False).values_list(
        "attempt__version__workflow", "attempt__version__number", "guard", "field"
    )
    lines = defaultdict(list)
    for id, number, guard, field, jobs in groups.annotate(jobs=Count("attempt__job", distinct=True)).order_by("-jobs"):
        lines[id].append(f"{name_mismatch(guard, field and field[:100])}, version {number}: {counted(jobs, 'job')}.")
    for workflow in _real_workflows().filter(id__in=lines):
        title = f"{workflow.name}: contract mismatches since {since:%A %H:%M}"
        link = f"/drift/?week={monday_of(until.date() - timedelta(days=1))}&workflow={workflow.slug}"
        _tell(f"{key} {workflow.id}", workflow, title, lines[workflow.id], link)


def send_weekly_summary() -> None:
    """On Monday at seven, or as soon after it as the installation is up, for each workflow that had anything to do."""
    monday = monday_of(_last_morning().date()) - WEEK
    if Alert.objects.filter(key=(key := f"week {monday}")).exists():
        return
    catch_up()
    with transaction.atomic():
        if not _is_news(key):
            return
        for workflow in _real_workflows():
            summary = Summary(load_week(Workflow.objects.filter(id=workflow.id), monday))
            if summary.now.jobs or summary.sentences:
                lines = [summary.opening]
                lines += [f"Version {said.about.version.number}: {said.text}" for said in summary.sentences]
                title = f"{workflow.name}: the week of {monday.day} {monday:%B}"
                _tell(f"{key} {workflow.id}", workflow, title, lines, summary.weeks[0].path)
