import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guards.kinds import NAMES
from guards.kinds.invoice import FIELDS
from reviewqueue.review.editing import typed
from reviewqueue.review.editing.fields import Field
from reviewqueue.workflows.kinds import get_recipe
from tests.forms import form_of, text_of
from tests.jobs_helper import check_job, run_job
from tests.review.helpers import approve, edited, end_undo_window, held_invoice

SHAPES = FIELDS | {"count": {"type": "integer"}, "weight": {"type": "number"}, "rows": {"type": "array"}}


def read(name, text, order=None):
    return typed.read(Field(name, (name,), SHAPES[name], None), text, order)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        *(
            ("total", text, "1234.55")
            for text in ("1234.55", "1,234.55", "1.234,55 €", "eur 1 234,55", "１２３４.５５")
        ),
        *(("total", text, "-40.00") for text in ("-40.00", "- 40,00", "(40.00)", "40.00-", "−£40.00", "40.00 CR")),
        ("total", "Rs. 1,20,000.00", "120000.00"),
        ("total", "0,125", "0.125"),
        ("total", " ", None),
        *(("due_date", text, "2026-03-23") for text in ("2026-03-23", "23.3.26", "March 23, 2026", "2026年3月23日")),
        ("due_date", "4/4/2026", "2026-04-04"),
        ("currency", " eur", "EUR"),
        ("count", "1,250", 1250),
        ("count", "1.250", 1250),
        ("weight", "0.125", 0.125),
        ("weight", "2,5", 2.5),
        ("weight", "3.1420", 3.142),
    ],
)
def test_printed_spellings_are_understood(name, text, value):
    assert read(name, text) == value


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("total", "1.250", "could be 1250 or 1.250"),
        ("total", "$1,250", "could be 1250 or 1.250"),
        *(("total", text, "number") for text in ("1.5k", "2 million", "40 or 50", "4o.00", "20%", "1e5", "1.2.3")),
        ("due_date", "03/04/2026", "4 March 2026 or 3 April 2026"),
        ("due_date", "2026-02-30", "one date"),
        ("count", "2.5", "whole number"),
        ("count", "", "needs a value"),
        ("rows", "[1,", "not valid JSON"),
    ],
)
def test_what_is_ambiguous_or_unreadable_is_refused_with_advice(name, text, advice):
    with pytest.raises(typed.NotUnderstood, match=advice):
        read(name, text)


def test_the_workflows_date_order_settles_a_date():
    assert [read("due_date", "03/04/2026", order) for order in ("DMY", "MDY")] == ["2026-04-03", "2026-03-04"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(list(SHAPES)), st.text("0123456789.,-/ ()€e٣²'", max_size=40) | st.text(max_size=20))
def test_any_text_gives_plain_json_or_advice(name, text):
    with contextlib.suppress(typed.NotUnderstood):
        json.dumps(read(name, text), allow_nan=False)


def test_an_edit_is_checked_as_it_is_made_and_nothing_is_saved(first, invoices):
    job = held_invoice(invoices)
    form = form_of(first.get(url := f"/items/{job.id}/"))
    checked = text_of(first.post(url, edited(form, total="£240,00"), headers={"HX-Request": "true"}))
    assert "Read as 240.00" in checked and job.why not in checked and "Approve anyway" not in checked
    end_undo_window(job)
    assert (job.status, job.output["total"]) == ("needs_review", "280.00")


def test_a_person_can_overrule_the_amount_due_until_they_take_it_back(first, invoices):
    job = held_invoice(invoices)
    assert job.output["amount_due"] == "280.00"
    for typed_in, due, origin in [
        ({"total": "240", "amount_due": "£280"}, "280.00", "reviewer"),
        ({"invoice_number": "5522"}, "280.00", "reviewer"),
        ({"document_type": "credit_note"}, "-280.00", "reviewer"),
        ({"amount_due": ""}, "-240.00", "rule"),
    ]:
        form = edited(form_of(first.get(url := f"/items/{job.id}/?correct")), **typed_in)
        first.post(url, form_of(first.post(url, form | {"action": "check"})))
        end_undo_window(job)
        assert (job.output["amount_due"], job.origins["amount_due"]) == (due, origin)
    assert job.revision == 4
    assert job.output.keys() == {*FIELDS, "document_type", "amount_due"}


@pytest.mark.parametrize("typed_in", [{"amount_due": "some"}, {"amount_due": "9" * 20}, {"document_type": "poem"}])
def test_a_correction_must_fit_its_field(first, invoices, typed_in):
    job = held_invoice(invoices)
    assert "cannot go out as it is" in text_of(approve(first, job, total="240", **typed_in))


NESTED = {
    "$defs": {"Row": {"type": "object", "properties": {"qty": {"type": "integer"}, "note": {"type": "string"}}}},
    "type": "object",
    "required": ["items"],
    "additionalProperties": True,
    "properties": {
        "items": {"type": "array", "items": {"$ref": "#/$defs/Row"}},
        "weight": {"anyOf": [{"type": "number"}, {"type": "null"}]},
        "gift": {"type": "boolean"},
    },
}
OUTPUT = {"items": [{"qty": 1, "note": "\na\r\nb "}, {"qty": 2}], "weight": 1.125, "gift": False, "extra": {"a": None}}


@pytest.fixture
def nested(make_workflow):
    return check_job(make_workflow("contract", {"schema": NESTED, "review_all": True}), {"text": "Boxes"}, OUTPUT)


def test_untouched_fields_keep_their_exact_values(first, nested):
    assert "Only the shape was checked" in text_of(first.get(f"/items/{nested.id}/"))
    approve(first, nested)
    end_undo_window(nested)
    assert (nested.status, nested.output, nested.origin) == ("approved", OUTPUT, "model")


def test_nested_values_are_fields(first, nested):
    approve(first, nested, items__1__qty="12", weight="", gift="true")
    end_undo_window(nested)
    assert nested.output == OUTPUT | {"items": [OUTPUT["items"][0], {"qty": 12}], "weight": None, "gift": True}


def test_the_whole_can_be_edited_as_json(first, nested):
    assert "not valid JSON" in text_of(approve(first, nested, "?json", **{"": "{"}))
    approve(first, nested, "?json", **{"": '{"items": []}'})
    end_undo_window(nested)
    assert nested.output == {"items": []}


@pytest.mark.parametrize(("schema", "value"), [({"type": "array"}, [1]), ({"type": "string"}, "12")])
def test_a_result_that_is_no_object(first, make_workflow, schema, value):
    job = check_job(make_workflow("contract", {"schema": schema}), {"text": "Boxes"}, "not JSON")
    approve(first, job, **{"": json.dumps(value)})
    end_undo_window(job)
    assert (job.status, job.output) == ("approved", value)


def test_a_leads_sum_follows_the_edit(first, make_workflow):
    facts = {"has_budget": True, "is_decision_maker": True, "timeline_weeks": 2, "company_size": None}
    job = check_job(make_workflow("lead"), {"text": "I own a bakery. The budget is approved."}, facts)
    assert "Score 85" in text_of(first.get(f"/items/{job.id}/"))
    approve(first, job, timeline_weeks="")
    end_undo_window(job)
    assert (job.output["score"], job.output["tier"]) == (60, "warm")


def test_an_edited_note_alone_becomes_the_reviewers(first, make_workflow, ollama):
    ollama.fault = "down"
    job = run_job(make_workflow("inspection"), {"issues": [{"id": 1, "check": "late"}, {"id": "a.b", "check": "late"}]})
    approve(first, job, notes__1__cause="The nightly load is late.")
    end_undo_window(job)
    assert (job.revision, job.origins) == (2, {"1": "reviewer", "a.b": "template"})
    assert "The nightly load is late" in job.output["markdown"]


@pytest.mark.parametrize("kind", NAMES)
def test_every_kinds_page_opens_and_refuses_whatever_the_model_wrote(first, make_workflow, ollama, kind):
    recipe = get_recipe(kind)
    workflow = make_workflow(kind, recipe.starter_settings)
    names = check_job(workflow, recipe.samples[0], {}).guard.contract.schema["properties"]
    for output in (
        "<p>{",
        None,
        [],
        7,
        *(dict.fromkeys(names, value) for value in (None, [{"id": []}], {}, "x", -1.5)),
    ):
        job = check_job(workflow, recipe.samples[0], output)
        for query in ("", "?json"):
            form = form_of(first.get(f"/items/{job.id}/{query}"))
            assert first.post(f"/items/{job.id}/", form | {"action": "check"}).status_code == 200
