from dataclasses import replace

import pytest

from guards import Finding
from guards.checks.contract import Contract
from reviewqueue.jobs.wording import in_plain_words
from reviewqueue.workflows.kinds import get_recipe
from tests.jobs_helper import check_job
from tests.pages import signed_in, text_of


@pytest.mark.parametrize(
    ("schema", "value", "said"),
    [
        ({"type": "integer"}, "three", "is “three”, but must be a whole number."),
        ({"type": ["number", "null"]}, [1], "is a list, but must be a number."),
        ({"type": "boolean"}, "maybe", "is “maybe”, but must be a plain yes or no."),
        ({"type": "string"}, True, "is yes, but must be text."),
        ({"type": "array"}, {}, "is a set of fields, but must be a list."),
        ({"type": "object"}, 3, "is 3, but must be a set of fields."),
        ({"type": "number"}, None, "is empty, but must be filled in."),
        ({"minLength": 1}, "", "is empty, but must be filled in."),
        ({"minItems": 1}, [], "is empty, but must be filled in."),
        ({"enum": list("abcd")}, 'a "b" {0}', 'is “a "b" {0}”, which is not one of the choices.'),
        ({"maximum": 1}, 93, "is 93, but may be at most 1."),
        ({"minimum": 1}, 0, "is 0, but must be at least 1."),
        ({"exclusiveMaximum": 1.5}, 2, "is 2, but must be less than 1.5."),
        ({"exclusiveMinimum": 0}, 0, "is 0, but must be more than 0."),
        ({"multipleOf": 5}, 3, "is 3, but must be a multiple of 5."),
        ({"maxLength": 2}, "abc", "is longer than 2 characters."),
        ({"minLength": 3}, "a", "is shorter than 3 characters."),
        ({"minItems": 2}, [1], "has too few entries: it needs at least 2."),
        ({"maxItems": 1}, [1, 2], "has too many entries: it may have at most 1."),
        ({"uniqueItems": True}, [1, 1], "lists something twice."),
        ({"format": "date"}, "soon", "is “soon”, but must be a date written like 2026-03-23."),
        ({"format": "email"}, "sales", "is “sales”, but must be an e-mail address."),
        ({"pattern": "^a"}, "b", "is “b”, which is not written the way it must be."),
        ({"const": "a"}, "b", "is “b”, which is not allowed here."),
        ({"maxLength": 2}, "a" * 400, f"is “{'a' * 59}…”, which is not allowed here."),
        ({}, 1e31, "is not a usable number."),
        ({}, "\x00", "holds a character that cannot be stored."),
    ],
)
def test_a_value_that_breaks_the_contract(schema, value, said):
    [finding] = Contract({"properties": {"unit_price": schema}}).check({"unit_price": value})[1]
    assert in_plain_words(finding, {}) == f"“Unit price” {said}"


@pytest.mark.parametrize(
    ("output", "said"),
    [
        ("Sure! Here it is", "The answer could not be read: it is not in the form that was asked for."),
        ('{"id": 1, "id": 2}', "The answer gives one field twice."),
        ({}, "“Id” is missing."),
        ({"id": 1, "why": 2}, "“Why” was not asked for, and is left out of the result."),
    ],
)
def test_an_answer_of_the_wrong_shape(output, said):
    [finding] = Contract({"required": ["id"], "properties": {"id": {}}}).check(output)[1]
    assert in_plain_words(finding, {}) == said


def test_a_row_calls_a_field_what_its_form_does(make_workflow):
    assert check_job(make_workflow("invoice"), {"text": "A bill"}, {}).why == "“Seller” is missing."


def test_a_fault_in_an_answer_that_was_set_aside_is_not_laid_on_the_value_shown():
    [finding] = Contract({"required": ["id"], "properties": {"id": {}}}).check({})[1]
    set_aside = replace(finding, severity="warning")
    assert in_plain_words(set_aside, {}, under_its_field=True) == "The model's value is missing."


def test_another_guard_keeps_its_words():
    finding = Finding("not_in_line", "answer", "The line does not fit: it says less.")
    assert in_plain_words(finding, {}) == in_plain_words(finding, {}, under_its_field=True) == finding.message


@pytest.mark.parametrize(
    ("qty", "said", "exact"),
    [(0, "is 0, but must be at least 1.", "minimum of 1"), (7, "is 7, which is not in the text.", "items.0.qty")],
)
def test_the_row_and_the_item_are_plain_and_the_api_stays_exact(api, make_workflow, make_user, qty, said, exact):
    workflow = make_workflow("contract", get_recipe("contract").starter_settings)
    job = check_job(workflow, {"text": "Two desks"}, {"items": [{"name": "desks", "qty": qty}], "priority": "low"})
    client = signed_in(make_user("clerk", workflow))
    assert f"“Items · 1 · qty” {said}" in text_of(client.get("/"))
    assert f"This {said}" in text_of(client.get(f"/items/{job.id}/"))
    assert exact in api.get(f"jobs/{job.id}").json()["findings"][0]["message"]
