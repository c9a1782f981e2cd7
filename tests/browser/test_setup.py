"""Setting up without code, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from reviewqueue.accounts.invitations import invite
from reviewqueue.accounts.models import Role
from reviewqueue.accounts.tokens import create_token
from reviewqueue.delivery.models import Channel, Topic
from reviewqueue.jobs.models import Job
from reviewqueue.setup.exports.batches import make_batch
from reviewqueue.workflows.kinds import Lesson
from reviewqueue.workflows.lessons import keep_lessons
from reviewqueue.workflows.models import Workflow
from reviewqueue.workflows.versions import add_version, create_starters
from tests import files
from tests.jobs_helper import work_off
from tests.setup import orders

DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def root(make_user):
    return make_user("admin", superuser=True)


def press(page, name, role="button"):
    page.get_by_role("main").get_by_role(role, name=name, exact=True).click()


def test_a_new_workflow_from_form_to_first_result(open_page, check_page, root, ollama, receiver):
    page = open_page(root)
    page.goto("/workflows/")
    press(page, "New workflow", "link")
    page.get_by_role("link", name="Invoices").click()
    page.get_by_label("Name", exact=True).fill("Supplier bills")
    press(page, "Create workflow")

    invoice = "Corner Print Shop Ltd\nInvoice No: 5521\nDate: 03/04/2026\nTotal EUR 40.00"
    page.get_by_label("Text", exact=True).fill(invoice)
    press(page, "Try it")
    expect(page.get_by_text("This would be held for a person.")).to_be_visible()
    check_page(page)
    page.get_by_label("Or a file").set_input_files({"name": "a.pdf", "mimeType": "", "buffer": files.text_pdf()})
    press(page, "Try it")
    expect(page.get_by_role("definition").filter(has_text="2026-03-23")).to_be_in_viewport()

    press(page, "Settings", "link")
    page.get_by_label("Date order").select_option("DMY")
    press(page, "Save as a draft")
    expect(page.locator("ins")).to_have_text("DMY")
    press(page, "Activate")

    press(page, "Delivery", "link")
    page.get_by_label("Endpoint").fill(receiver.url)
    page.get_by_label("Allowed hosts").fill("127.0.0.1")
    press(page, "Save")
    press(page, "Send a test")
    expect(page.get_by_text("The endpoint took the test")).to_be_visible()

    press(page, "Add an item", "link")
    page.get_by_label("Text", exact=True).fill(invoice)
    press(page, "Add")
    expect(page.get_by_text("0 of 1 done")).to_be_visible()
    check_page(page)
    work_off()
    expect(page.get_by_text("Approved", exact=True)).to_be_visible()
    assert receiver.calls[-1].job["result"]["invoice_date"] == "2026-04-03"

    page.goto("/export/")
    expect(page.get_by_text("1 new, in no batch yet")).to_be_visible()
    press(page, "Make the next batch")
    with page.expect_download() as download:
        press(page, "CSV", "link")
    assert "2026-04-03" in download.value.path().read_text()


def test_an_owner_joins_on_a_phone_and_pastes_a_review(open_page, check_page, root, make_workflow, ollama):
    page = open_page(phone=True)
    page.goto(f"/join/{invite(root, Role.REVIEWER, [make_workflow('review_reply')])}/")
    check_page(page)
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password", exact=True).fill("purple ladder soup")
    page.get_by_label("The same again").fill("purple ladder soup")
    press(page, "Join")
    page.get_by_role("button", name="Menu").tap()
    page.get_by_role("link", name="Add", exact=True).tap()
    page.get_by_label("Review", exact=True).fill("The bread was still warm.")
    page.get_by_label("4 stars").tap()
    expect(page.get_by_role("button", name="Add", exact=True)).to_be_in_viewport(ratio=1)
    check_page(page)
    press(page, "Add")
    expect(page.get_by_text("0 of 1 done")).to_be_visible()
    work_off()
    expect(page).to_have_url(re.compile("/items/"))
    assert Job.objects.get().input == {"text": "The bread was still warm.", "rating": 4}


def test_many_files_are_dropped_and_followed(open_page, check_page, root, make_workflow, ollama):
    make_workflow("invoice")
    page = open_page(root)
    page.goto("/submit/")
    dropped = {"a.pdf": files.text_pdf(), "<b>empty.pdf": b"", "b.pdf": files.text_pdf(["A letter"])}
    page.evaluate(DROP, [[name, list(data)] for name, data in dropped.items()])
    expect(page.get_by_text("0 of 2 done")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("<b>empty.pdf was not added")
    page.get_by_label("Drop files here").set_input_files({"name": "c.txt", "mimeType": "", "buffer": b"A note"})
    expect(page.get_by_text("0 of 3 done")).to_be_visible()
    work_off()
    expect(page.get_by_text("3 of 3 done")).to_be_visible()
    check_page(page)
    press(page, "Review 2", "link")
    expect(page.get_by_text("A letter").first).to_be_visible()


@pytest.fixture
def pages(transactional_db, root, make_workflow, make_user, receiver):
    """The path of each page, with something on it."""
    create_starters()
    faq = Workflow.objects.get(slug="faq")
    add_version(faq, {"kb": ["Refunds take 30 days.", *faq.live.settings["kb"][1:]], "review_all": True})
    keep_lessons(faq, [Lesson("parking", {"line": "Parking is free."}, "Parking is free.")], actor="admin")
    shop = make_workflow("contract", orders.SETTINGS, "orders", endpoint=receiver.url, allowed_hosts=["127.0.0.1"])
    receiver.status = 410
    orders.passed(shop), make_batch(shop, actor="admin"), orders.passed(shop), work_off()
    Channel.objects.create(name="Office", url="unused", service="Slack", topics=Topic.values, failures=2)
    invite(root, Role.VIEWER, [faq], note="Accounts"), create_token("n8n")
    return [
        *("/account/", "/people/", f"/people/{make_user('clerk', faq).id}/", "/tokens/", "/notifications/"),
        *("/workflows/", "/workflows/+new/", "/workflows/+new/contract/", "/workflows/lead/", "/workflows/triage/"),
        *("/workflows/faq/versions/", "/workflows/faq/versions/2/", "/workflows/orders/delivery/"),
        *("/workflows/faq/knowledge/", f"/workflows/faq/knowledge/{faq.lessons.get().id}/"),
        *("/submit/", "/submit/invoice/", "/submit/review_reply/", "/export/", "/export/orders/"),
    ]


@pytest.mark.parametrize("phone", [False, True], ids=["light desktop", "dark phone"])
def test_no_page_has_a_serious_finding(open_page, check_page, root, pages, phone, settings):
    settings.PUBLIC_URL = "https://queue.example.com"
    page = open_page(root, phone=phone, dark=phone)
    for path in pages:
        assert page.goto(path, wait_until="networkidle").ok
        check_page(page)
    page.goto(pages[2])
    press(page, "Make a link for a new password")
    expect(page.get_by_alt_text("QR code")).to_be_visible()
    check_page(page)
    stranger = open_page(phone=phone, dark=phone)
    for path in ("/sign-in/", page.locator("#link").inner_text().removeprefix(settings.PUBLIC_URL)):
        assert stranger.goto(path).ok
        check_page(stranger)
