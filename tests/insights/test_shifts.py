"""Simulated weeks, counted by the real measures. The tallies are never saved."""

from datetime import date, timedelta
from math import comb
from random import Random
from types import SimpleNamespace

import pytest

from reviewqueue.insights.drift.shifts import shifts
from reviewqueue.insights.drift.week import WEEK, VersionWeek
from reviewqueue.insights.models import Tally
from reviewqueue.insights.stats import chance_of_rise, wilson_interval
from reviewqueue.insights.tally.counts import Counts
from reviewqueue.insights.tally.measures import of_work
from tests.insights.helpers import CATEGORIES

MONDAY = date(2026, 3, 23)


def simulate(version, chance, first, days, jobs, mix=(4, 3, 2, 1), held=0.15, fallback=0.05, confidence=None):
    for day in (first + timedelta(days=number) for number in range(days)):
        counts = Counts()
        for _ in range(round(jobs * chance.uniform(0.5, 1.5))):
            output = {
                "category": chance.choices(CATEGORIES, mix)[0],
                "confidence": confidence(chance) if confidence else chance.betavariate(8, 2),
            }
            verdict = "hold" if chance.random() < held else "pass"
            costs = {"prompt_tokens": 0, "output_tokens": 0, "seconds": 1, "digest": "", "origins": {}}
            attempt = SimpleNamespace(
                version_id=version.id, output=output, verdict=verdict, fallback=chance.random() < fallback, **costs
            )
            counts.add(of_work(attempt, []))
        yield Tally(version=version, day=day, counts=counts)


def notices_in_quiet_weeks(version, seed, jobs_a_day, weeks=20):
    """Each week is looked at after each of its days, as the alerts do."""
    tallies, found = list(simulate(version, Random(seed), MONDAY, 7 * (weeks + 1), jobs_a_day)), set()
    for day in range(7, len(tallies)):
        monday = MONDAY + day // 7 * WEEK
        week = VersionWeek(version, monday, tallies[day // 7 * 7 - 7 : day + 1])
        found |= {(monday, shift.key) for shift in shifts(week)}
    return len(found)


@pytest.mark.parametrize("jobs_a_day", [4, 15, 60, 300])
def test_twenty_quiet_weeks_raise_at_most_one_notice(sorting, jobs_a_day):
    assert notices_in_quiet_weeks(sorting.live, jobs_a_day, jobs_a_day) <= 1


@pytest.mark.parametrize(
    ("from_day", "change", "said"),
    [
        (0, {"mix": (1, 1, 1, 3)}, "The mix of “category” has shifted: “spam” went from"),
        (0, {"held": 0.4}, "The hold rate rose from"),
        (0, {"fallback": 0.25}, "The fallback rate rose from"),
        (0, {"confidence": lambda chance: chance.betavariate(4, 3)}, "The mix of “confidence” has shifted: up to"),
        (5, {"confidence": lambda chance: 0.85}, "“confidence” has collapsed to one value: 0.85 in"),
        (5, {"mix": (0, 1, 0, 0)}, "“category” has collapsed to one value: “support” in"),
    ],
)
def test_a_change_is_named_and_nothing_else(sorting, from_day, change, said):
    chance, version = Random(1), sorting.live
    usual = simulate(version, chance, MONDAY - WEEK, 7 + from_day, 30)
    changed = simulate(version, chance, MONDAY + timedelta(days=from_day), 7 - from_day, 30, **change)
    [shift] = shifts(VersionWeek(version, MONDAY, [*usual, *changed]))
    assert shift.sentence.startswith(said)


def test_what_was_always_constant_is_no_news(sorting):
    tallies = simulate(sorting.live, Random(1), MONDAY - WEEK, 14, 30, mix=(1, 0, 0, 0), confidence=lambda chance: 1)
    assert shifts(VersionWeek(sorting.live, MONDAY, list(tallies))) == []


@pytest.mark.parametrize(
    ("hits", "jobs", "earlier_hits", "earlier_jobs"), [(9, 10, 2, 12), (1, 50, 30, 40), (0, 5, 0, 5)]
)
def test_fishers_test_equals_its_definition(hits, jobs, earlier_hits, earlier_jobs):
    both = hits + earlier_hits
    ways = sum(comb(jobs, count) * comb(earlier_jobs, both - count) for count in range(hits, both + 1))
    assert chance_of_rise(hits, jobs, earlier_hits, earlier_jobs) == pytest.approx(
        ways / comb(jobs + earlier_jobs, both)
    )


def test_wilsons_interval():
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert wilson_interval(5, 100) == pytest.approx((0.0215, 0.1118), abs=1e-4)
