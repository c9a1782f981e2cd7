import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from guards.kinds import NAMES
from reviewqueue.accounts.models import Role
from reviewqueue.delivery.models import Delivery
from reviewqueue.jobs.models import Job
from reviewqueue.setup.changes import changes
from reviewqueue.workflows.kinds import get_recipe
from reviewqueue.workflows.models import Workflow
from tests import files
from tests.jobs_helper import run_job
from tests.pages import element_text, send_form, signed_in, text_of

SAVE = "Save as a draft"


@pytest.fixture
def root(make_user):
    return signed_in(make_user("root", superuser=True))


def save(client, workflow, **settings):
    changed = {f"settings-{name}": value for name, value in settings.items()}
    return send_form(client, f"/workflows/{workflow.slug}/", SAVE, changed)


def newest(workflow):
    return workflow.versions.latest("number").settings


@pytest.mark.parametrize("kind", NAMES)
def test_every_kind_is_made_saved_and_tried_with_its_forms_as_they_come(root, ollama, kind):
    send_form(root, f"/workflows/+new/{kind}/", "Create workflow", {"name": "Front Désk"})
    workflow = Workflow.objects.get(slug="front-desk")
    assert workflow.live.settings == get_recipe(kind).starter_settings
    assert "no new version" in text_of(save(root, workflow))
    assert "would" in element_text(send_form(root, "/workflows/front-desk/versions/1/", "Try it"), "trial")
    assert not Job.objects.exists() and not Delivery.objects.exists()


def test_a_change_is_a_draft_until_activated_and_going_back_is_one_click(root, make_workflow):
    workflow = make_workflow("invoice", {"currency": "EUR"})
    page = text_of(save(root, workflow, date_order="DMY", currency="", read_xml=None))
    save(root, workflow, date_order="DMY", currency="", read_xml=None)  # a double click
    assert "Draft, not in use" in page and "Usual currency EUR (empty)" in page
    assert newest(workflow) == {"date_order": "DMY", "read_xml": False} and workflow.versions.count() == 2
    assert Workflow.objects.get().live.number == 1
    send_form(root, "/workflows/invoice/versions/2/", "Activate")
    assert Workflow.objects.get().live.number == 2
    send_form(root, "/workflows/invoice/versions/2/", "Go back to version 1")
    assert Workflow.objects.get().live.number == 1


def test_lines_and_pairs_become_lists_and_objects(root, make_workflow):
    workflow = make_workflow("triage")
    save(root, workflow, categories="orders\r\n\r\n returns \r\n", actions="orders = ship\r\nreturns: refund")
    assert newest(workflow) == {"categories": ["orders", "returns"], "actions": {"orders": "ship", "returns": "refund"}}


def test_what_was_not_edited_stays_exactly_as_written(root, make_workflow):
    written = {
        "kb": ["Open daily.\nClosed at Easter.", " Parking is free. "],
        "prompt": "Be brief.\n",
        "audit_share": 0.02,
    }
    workflow = make_workflow("faq", written)
    save(root, workflow, overdue_hours="2")
    assert json.dumps(newest(workflow)) == json.dumps(written | {"overdue_hours": 2})


@pytest.mark.parametrize(
    ("kind", "typed", "message"),
    [
        ("triage", {"threshold": "80"}, "less than or equal to 1"),
        ("triage", {"actions": "billing"}, "not written as name = value"),
        ("triage", {"examples": '[{"text": "Hello"}]'}, "entry 1: category: Field required"),
        ("contract", {"schema": '{"type": '}, "not valid JSON"),
        ("contract", {"schema": '{"type": "thing"}'}, "thing"),
        ("lead", {"hot_from": "70.5"}, "valid integer"),
        ("lead", {"hot_from": "1e200"}, "too large"),
        ("faq", {"kb": "a\x00b"}, "Null characters"),
    ],
)
def test_a_bad_setting_is_named_and_nothing_is_saved(root, make_workflow, kind, typed, message):
    workflow = make_workflow(kind, get_recipe(kind).starter_settings)
    assert message in text_of(save(root, workflow, **typed))
    assert workflow.versions.count() == 1


def test_only_a_superuser_names_a_model(make_workflow, make_user):
    workflow = make_workflow("lead", {"model": "chosen"})
    save(signed_in(make_user("admin", workflow, Role.ADMIN)), workflow, model="enormous", hot_from="80")
    assert newest(workflow) == {"model": "chosen", "hot_from": 80}


def test_a_short_name_that_is_taken_is_refused(root, make_workflow):
    make_workflow("faq")
    assert "Another workflow" in text_of(send_form(root, "/workflows/+new/faq/", "Create workflow", {"name": "FAQ"}))


def test_the_diff_of_a_long_list_shows_only_what_changed():
    lines = [f"Fact {number}." for number in range(10_000)]
    [change] = changes("faq", {"kb": lines}, {"kb": [*lines[:5000], "New.", *lines[5001:]]})
    assert [line for line in change.lines if line[0] != "kept"] == [("removed", "Fact 5000."), ("added", "New.")]
    assert len(change.lines) == 6


def test_a_trial_says_when_the_model_is_down(root, make_workflow, ollama):
    make_workflow("contract", get_recipe("contract").starter_settings)
    ollama.fault = "500"
    assert "Ollama" in element_text(send_form(root, "/workflows/contract/versions/1/", "Try it"), "trial")


def test_a_trial_shows_a_doubt_under_its_field(root, make_workflow, ollama):
    make_workflow("invoice", {"currency": "EUR"})
    result = try_file(root, files.text_pdf([line.replace("23 March 2026", "03/04/2026") for line in files.INVOICE]))
    assert "whether the day or the month" in result.partition("Invoice date")[2].partition("Due date")[0]


def try_file(client, data, **typed):
    sent = {"file": SimpleUploadedFile("bill.dat", data), **typed}
    return " ".join(element_text(send_form(client, "/workflows/invoice/versions/1/", "Try it", sent), "trial").split())


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (files.text_pdf(), "bill.dat"),
        (files.scan(), "bill.dat"),
        (files.email(attachments={"a.pdf": files.text_pdf(), "b.xml": files.cii("9")}), "a.pdf, the first of 2"),
    ],
    ids=["pdf", "photo", "e-mail"],
)
def test_a_file_is_tried_in_place_of_the_text(root, make_workflow, ollama, data, name):
    make_workflow("invoice")
    result = try_file(root, data).partition("Try it")[2]
    assert name in result and "Invoice number 5521" in result and "Total 40.00" in result
    assert not Job.objects.exists()


@pytest.mark.parametrize(("read_xml", "verdict"), [(True, "would be held"), (False, "would go out")])
def test_a_tried_file_is_read_with_the_settings_of_the_version(root, make_workflow, ollama, read_xml, verdict):
    make_workflow("invoice", {"read_xml": read_xml, "currency": "EUR"})
    contradicted = files.with_attachments(files.text_pdf(), {"factur-x.xml": files.cii(total="400.00")})
    assert verdict in try_file(root, contradicted, text="")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(files.encrypted_pdf(), "encrypted"), (files.scan(file_type="JPEG")[:-2000], "image is broken")],
    ids=["locked", "cut"],
)
def test_a_tried_file_that_cannot_be_read_names_the_cause(root, make_workflow, data, cause):
    make_workflow("invoice")
    assert cause in try_file(root, data)


def test_only_a_workflow_without_jobs_is_deleted(root, make_workflow, ollama):
    make_workflow("lead")
    run_job(make_workflow("faq"), {"question": "Open today?"})
    root.post("/workflows/lead/delete/"), root.post("/workflows/faq/delete/")
    assert [workflow.slug for workflow in Workflow.objects.all()] == ["faq"]
