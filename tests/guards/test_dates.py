from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from guards.evidence.dates import find_dates


def readings(text, **options):
    return [[reading.iso for reading in found.readings] for found in find_dates(text, **options)]


@pytest.mark.parametrize(
    "text",
    [
        "14 Oct 2026",
        "14-OCT-26",
        "14Oct2026",
        "October 14th, 2026",
        "Oct. 14 2026",
        "14th of October 2026",
        "14. Oktober 2026",
        "14 de outubro de 2026",
        "14/10/2026",
        "10/14/26",
        "14.10.2026",
        "2026-10-14T09:30",
        "2026/10/14",
        "2026年10月14日",
        "DATE:14/10/2026TIME:09:30",
    ],
)
def test_spellings(text):
    assert readings(text) == [["2026-10-14"]]


def test_an_open_order_gives_both_readings():
    [found] = find_dates("Date: 03/04/2026")
    assert found.span[:2] == (6, 16)
    assert {reading.order: reading.iso for reading in found.readings} == {"DMY": "2026-04-03", "MDY": "2026-03-04"}


def test_both_ends_of_a_range_are_found():
    assert readings("15.05.14-31.05.14") == [["2014-05-15"], ["2014-05-31"]]


@pytest.mark.parametrize(
    "text",
    ["31/02/2026", "05.22.95.66.66", "FS/22/09/51", "HD03-04-06", "Oct 1 - Oct 31", "192.168.1.10", "12 May 4.50"],
)
def test_no_date(text):
    assert readings(text) == []


def test_partial_dates_only_when_asked_for():
    text = "October 15, then March 2027, 8 Oct and 10月3日"
    assert readings(text) == []
    assert readings(text, partial=True) == [["--10-15"], ["2027-03"], ["--10-08"], ["--10-03"]]


@settings(derandomize=True, deadline=None)
@given(
    st.dates(date(1990, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["en_US", "en_GB", "de", "fr", "es", "it", "nl", "pt", "zh"]),
    st.sampled_from(["medium", "long", "full"]),
)
def test_every_date_as_its_locale_writes_it(day, locale, length):
    [found] = readings(format_date(day, length, locale))
    assert day.isoformat() in found
