from datetime import UTC, datetime, timedelta

import pytest

from reviewqueue.insights import alerts
from tests.insights.helpers import GOOD, MESSAGE, WEDNESDAY, at, go_live, listen, send, tick
from tests.jobs_helper import check_job


@pytest.fixture(autouse=True)
def _listening(db):
    listen()


def tick_at(day, hour, minute=1):
    with at(datetime(2026, 3, day, hour, minute, tzinfo=UTC)):
        return tick()


def test_each_version_alerts_once(api, sorting):
    with at(WEDNESDAY):
        send(api, sorting, {})
        assert [alert.splitlines()[0] for alert in tick()] == [
            "sorting, version 1: the output no longer fits the contract"
        ]
        send(api, sorting, GOOD | {"confidence": 93})
        assert tick() == []
        go_live(sorting, prompt="Again.")
        send(api, sorting, {})
        assert "version 2" in "".join(tick())


def test_an_alert_that_a_crash_cut_short_is_sent_after_it(api, sorting, monkeypatch):
    with at(WEDNESDAY):
        send(api, sorting, {})
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(alerts, "notify", lambda *_, **__: 1 / 0)
            tick()
        assert len(tick()) == 1


def test_the_digest_comes_at_seven_local_time_once_and_only_with_news(api, sorting, settings):
    settings.TIME_ZONE = "Asia/Kolkata"  # where it is seven at 01:30 UTC
    with at(WEDNESDAY):
        for output in (GOOD | {"confidence": 93}, GOOD | {"confidence": 94}, GOOD | {"more": 1}):
            send(api, sorting, output)
        tick()
    assert tick_at(26, 1, 29) == []
    assert tick_at(26, 1, 31) == [
        "sorting: contract mismatches since Wednesday 07:00\nRange drift in “confidence”, version 1: 2 jobs."
    ]
    assert tick_at(26, 1, 32) == []
    assert tick_at(27, 1, 31) == []


def test_digests_missed_while_down_come_as_one(api, sorting):
    with at(WEDNESDAY):
        send(api, sorting, GOOD | {"confidence": 93})
        tick()
    [digest] = tick_at(28, 15)
    assert "since Wednesday 07:00" in digest
    assert "1 job." in digest


@pytest.mark.parametrize("day", [30, 31])
def test_the_week_is_sent_on_monday_or_as_soon_after_as_possible(api, sorting, make_workflow, day):
    make_workflow("faq")
    with at(WEDNESDAY):
        send(api, sorting, GOOD)
    assert tick_at(30, 6) == []
    assert tick_at(day, 7) == [
        "sorting: the week of 23 March\n1 job, and 100% needed no person. None broke its contract."
    ]
    assert tick_at(day, 8) == []


def test_samples_alert_no_one(sorting):
    with at(WEDNESDAY):
        check_job(sorting, MESSAGE, {}, is_sample=True)
        assert tick() == []
    with at(WEDNESDAY + timedelta(days=5)):
        assert tick() == []
