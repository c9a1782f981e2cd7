from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guards.evidence.contacts import find_contacts
from guards.evidence.numbers import find_numbers


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("95 minutes old", [(95, "minute")]),
        ("12.5% or .5 percent", [(12.5, "percent"), (0.5, "percent")]),
        ("$20,000 for 120 employees", [(20000, "money"), (120, "employees")]),
        ("Rs 5,00,000 or RM50 or 30 €", [(500000, "money"), (50, "money"), (30, "money")]),
        ("20k rows, $1.5m, 2 million, 5m", [(20000, "rows"), (1500000, "money"), (2000000, ""), (5, "m")]),
        ("a 40-person firm, 200+ staff", [(40, "person"), (200, "staff")]),
        ("twenty-five days", [(25, "day")]),
        ("a hundred and twenty people", [(120, "people")]),
        ("two thousand five hundred", [(2500, "")]),
        ("an hour, half an hour, a couple of weeks", [(1, "hour"), (0.5, "hour"), (2, "week")]),
        ("two and a half hours", [(2.5, "hour")]),
        ("9am to 6pm", [(9, "am"), (6, "pm")]),
        ("one of the best, no one came, a second look, someone often", []),
        ("K1 in utf8 and col_2", []),
        ("数据已中断约三小时。", [(3, "hour")]),
        ("九十五分钟，十分钟，半小时，两个半小时", [(95, "minute"), (10, "minute"), (0.5, "hour"), (2.5, "hour")]),
        ("百分之十二点五", [(12.5, "percent")]),
        ("预算20万元，一百二十名员工，三个月", [(200000, "money"), (120, ""), (3, "month")]),
        ("一万两千，一百二，一百零二，二〇二六年", [(12000, ""), (120, ""), (102, ""), (2026, "year")]),
        ("十分感谢，看一下是否一致，万一第三方有一个问题", []),
    ],
)
def test_numbers_are_read_with_their_unit(text, wanted):
    assert [(float(number.value), number.unit) for number in find_numbers(text)] == wanted


def test_spans_cover_the_number_and_then_its_unit():
    text = "live in six weeks."
    (number,) = find_numbers(text)
    assert (text[number.start : number.end], text[number.start : number.unit_end]) == ("six", "six weeks")
    assert number.seconds == Decimal(6 * 7 * 86400)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Write to Owner@Example.com.", [("email", "owner@example.com")]),
        ("请写信至owner@example.com。", [("email", "owner@example.com")]),
        ("See https://www.example.com/menu/, or example.org!", [("link", "example.com/menu"), ("link", "example.org")]),
        ("Call 080-5550-1234 or (202) 555-0142.", [("phone", "8055501234"), ("phone", "2025550142")]),
        ("On 2026-10-15 09:30, 1234567.89 of 1,200,000 in report.csv, open 9.00-17.00", []),
    ],
)
def test_contacts(text, wanted):
    assert [(contact.kind, contact.value) for contact in find_contacts(text)] == wanted


def test_a_phone_is_the_same_with_its_country_code():
    local, international, other = find_contacts("020 7946 0958, +44 20 7946 0958, 020 7946 0959")
    assert local.same_as(international)
    assert not local.same_as(other)


PIECES = ["1", "٣", "５", ",", ".", " ", "-", "one", "a", "hundred", "and", "ſix", "İ", "K", "m", "$", "@", "www."]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, *"一两十百万点半个天零", "百分之"])).map("".join))
def test_any_text_gives_ordered_spans(text):
    for found in (find_numbers(text), find_contacts(text)):
        edges = [edge for item in found for edge in (item.start, item.end)]
        assert edges == sorted(edges)
        assert all(0 <= edge <= len(text) for edge in edges)
