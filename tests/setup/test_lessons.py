import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from reviewqueue.accounts.models import Role
from reviewqueue.workflows.kinds import Lesson
from reviewqueue.workflows.lessons import keep_lessons, memory_of
from tests.pages import send_form, signed_in, text_of


@pytest.fixture
def admin_of(make_user):
    return lambda workflow: signed_in(make_user("admin", workflow, Role.ADMIN))


def add(client, workflow, name=None, content="", **typed):
    file = name and SimpleUploadedFile(name, content.encode())
    return text_of(send_form(client, f"/workflows/{workflow.slug}/knowledge/", "Add", {"file": file, **typed}))


def known(workflow):
    workflow.refresh_from_db()
    return list(memory_of(workflow).lessons.values())


def test_lines_are_typed_imported_searched_edited_and_removed_with_no_new_version(make_workflow, admin_of):
    client = admin_of(workflow := make_workflow("faq"))
    add(client, workflow, line="Parking is free.\r\n\r\nDogs are welcome.")
    add(client, workflow, "kb.txt", "Parking is free.\nWe open at 9, daily.\n")
    add(client, workflow, "kb.CSV", "Our FAQ\nQuestion;Answer\nCards?;We take cards.\n")
    assert len(known(workflow)) == 4 and {"line": "We take cards.", "question": "Cards?"} in known(workflow)
    found = text_of(client.get("/workflows/faq/knowledge/?q=WELCOME dogs"))
    assert "Dogs are welcome." in found and "Parking" not in found
    dogs = workflow.lessons.get(summary="Dogs are welcome.")
    send_form(client, f"/workflows/faq/knowledge/{dogs.id}/", "Save", {"line": "No dogs, please."})
    send_form(client, "/workflows/faq/knowledge/?q=parking", "Remove")
    assert [lesson["line"] for lesson in known(workflow)] == [
        "We open at 9, daily.",
        "We take cards.",
        "No dogs, please.",
    ]
    assert workflow.versions.count() == 1


def test_a_bad_row_or_two_rows_that_disagree_stop_the_import(make_workflow, admin_of):
    client = admin_of(workflow := make_workflow("triage"))
    page = add(client, workflow, "a.csv", "text,category\nPay me,billing\nHello,greeting\nPay me,spam\n")
    assert "Row 3:" in page and "Row 4: it would take the place of row 2" in page and known(workflow) == []


def test_a_typed_category_serves_every_line(make_workflow, admin_of):
    workflow = make_workflow("triage")
    add(admin_of(workflow), workflow, text="Pay me\nWhere is my bill", category="Billing")
    assert [lesson["category"] for lesson in known(workflow)] == ["billing", "billing"]


def test_a_learned_rule_is_listed_and_removed_only_through_its_own_workflow(make_workflow, admin_of):
    ours, theirs = make_workflow("invoice"), make_workflow("invoice", slug="theirs")
    for workflow in (ours, theirs):
        keep_lessons(workflow, [Lesson("acme", {"order": "MDY"}, "Acme: its dates are month first")])
    client = admin_of(ours)
    assert "its dates are month first" in text_of(client.get("/workflows/invoice/knowledge/"))
    assert client.post(f"/workflows/invoice/knowledge/{theirs.lessons.get().id}/remove/").status_code == 404
    send_form(client, "/workflows/invoice/knowledge/", "Remove")
    assert (len(known(ours)), len(known(theirs))) == (0, 1)
