from django.conf import settings

from reviewqueue.celery import app, every
from reviewqueue.insights import alerts, shadow
from reviewqueue.insights.tally.rollup import catch_up


@every(settings.SWEEP_SECONDS / 2)
def count_jobs() -> None:
    catch_up(wait=False)
    alerts.announce_first_mismatches()


@every(settings.SWEEP_SECONDS * 6)
def report_drift() -> None:
    alerts.send_digest()
    alerts.send_weekly_summary()
    alerts.announce_shifts()


@every(settings.SWEEP_SECONDS)
def sweep_shadow_runs() -> None:
    if shadow.due_runs().exists():
        shadow.wake_worker()


@app.task(time_limit=shadow.STEP_SECONDS)
def shadow_step() -> None:
    if shadow.step():
        shadow.wake_worker()
