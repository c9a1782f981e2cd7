import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guards import Guard

ANY_VALUE = Guard("contract", {"schema": {"properties": {"value": {}}}, "grounded": ["value"]})
ITEM = {"type": "object", "properties": {"name": {"type": "string"}, "qty": {"type": "integer"}}}
ORDER = {"properties": {"items": {"type": "array", "items": {"$ref": "#/$defs/item"}}}, "$defs": {"item": ITEM}}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("twenty-five chairs", 25),
        ("Meet at 3pm", "15:00"),
        ("我要三十把椅子", 30),
        ("我要三十把椅子", "椅子"),
        ("Total 1.234,50 EUR", 1234.5),
        ("Total $1,234.50", "1234.5"),
        ("a budget of $1.5 million", 1_500_000),
        ("up 12.5%", 0.125),
        ("it is -4 degrees", -4),
        ("pages 3-4", 4),
        ("due on 3rd March 2026", "2026-03-03"),
        ("due on 25/03/2026", "2026-03-25"),
        ("due on 03/04/2026", "03/04/2026"),
        ("call (020) 7946 0000", "+44 20 7946 0000"),
        ("Write to Ann@Example.com.", "ann@example.com"),
        ("Two DESKS, and boxes", "box"),
        ("order no. A-12.", "A-12"),
        ("nothing", None),
    ],
)
def test_a_value_is_found_in_any_spelling(text, value):
    assert ANY_VALUE.judge({"text": text}, {"value": value}).findings == []


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("125 chairs", 25),
        ("Meet at 3pm", "03:00"),
        ("Two desks", ""),
        ("Two desks", " "),
        ("Total 1.234,50 EUR", 50),
        ("a budget of $1.5 million", 1.5),
        ("it is -4 degrees", 4),
        ("due on 15 March 2026", 15),
        ("due on 03/04/2026", "2026-04-03"),
        ("Write to joann@example.com", "ann@example.com"),
        ("Ask Williams", "William"),
        ("the start", "art"),
        ("order A-123", "A-12"),
        ("order A-12-7", "A-12"),
        ("written in C", "C++"),
        ("it costs $50", "€50"),
        ("agent 7", "007"),
        ("one thing", ["thing", "other"]),
    ],
)
def test_a_value_that_is_not_there_is_held(text, value):
    assert [found.guard for found in ANY_VALUE.judge({"text": text}, {"value": value}).errors] == ["not_grounded"]


def test_the_names_of_the_input_are_no_evidence():
    input = {"customer": {"city": "Leeds"}, "sizes": [10, 20]}
    assert [ANY_VALUE.judge(input, {"value": v}).passed for v in ("Leeds", 20, "city", 1)] == [True, True, False, False]
    [candidate] = ANY_VALUE.evidence(input, {"value": "leeds"})
    assert ANY_VALUE.source(input)[candidate.span.start : candidate.span.end] == "Leeds"


def test_paths_go_through_lists_and_an_article_is_a_quantity():
    guard = Guard("contract", {"schema": ORDER, "grounded": ["items[].name", "items.qty"]})
    items = [{"name": "desk", "qty": 1}, {"name": "lamp", "qty": 1}, {"name": "sofa", "qty": 2}]
    verdict = guard.judge({"text": "Two desks and a lamp"}, {"items": items})
    assert {found.field for found in verdict.errors} == {"items.0.qty", "items.2.name"}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "schema"),
        ({"schema": {"type": "objekt"}}, "objekt"),
        ({"schema": ORDER, "grounded": ["items.price"]}, "no field “items.price”"),
        ({"schema": ORDER, "grounded": ["item"]}, "no field “item”"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        Guard("contract", settings)


def test_without_grounded_fields_a_warning_says_so():
    verdict = Guard("contract", {"schema": ORDER}).judge({}, {"items": []})
    assert verdict.passed
    assert [found.guard for found in verdict.findings] == ["shape_only"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from(["desk", "A-12", "椅子", "3 May 2026", "1,200", "a@b.co", "Café"]), min_size=1), st.text()
)
def test_what_is_copied_from_the_input_is_found(values, noise):
    assert ANY_VALUE.judge({"noise": noise, "values": values}, {"value": values}).passed
