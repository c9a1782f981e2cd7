"""The desk as people use it: on a keyboard, on a phone, and two at a time."""

import re

import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from reviewqueue.jobs.intake import Upload
from reviewqueue.review.models import Pending
from tests.files import drawn_pdf, show, text_pdf, typeset
from tests.jobs_helper import check_job, run_job
from tests.review.helpers import (
    REPLY,
    REVIEW,
    end_undo_window,
    held_invoice,
    invoice_fields,
    invoice_lines,
)


@pytest.fixture
def ops(make_user, settings):
    settings.UNDO_SECONDS = 120  # the tests end the window themselves
    return make_user("ops", superuser=True)


@pytest.fixture
def invoices(make_workflow, receiver):
    return make_workflow("invoice", endpoint=receiver.url, allowed_hosts=["127.0.0.1"])


def field(page, title):
    return page.get_by_role("textbox", name=title, exact=True)


def arrive(page, job):
    page.wait_for_url(re.compile(str(job.id)))


def test_the_amount_due_is_corrected_by_keyboard(open_page, check_page, ops, invoices):
    job, page = held_invoice(invoices), open_page(ops)
    page.goto(f"/items/{job.id}/")
    for key in ("1", "j", "j", "j", "e", "0"):
        page.keyboard.press(key)
    expect(page.locator(".sum strong")).to_have_text("0.00 GBP")
    check_page(page)
    page.keyboard.press("Enter")
    expect(page.get_by_text("All clear")).to_be_visible()
    end_undo_window(job)
    assert (job.output["total"], job.output["amount_due"]) == ("240.00", "0.00")


def test_invoices_by_keyboard_alone(open_page, check_page, ops, invoices, receiver):
    picked, typed, rejected = (held_invoice(invoices, number) for number in (1001, 1002, 1003))
    page = open_page(ops)
    page.goto("/")
    page.keyboard.press("n")
    arrive(page, picked)
    expect(page.get_by_role("group", name="Total", exact=True)).to_be_focused()
    page.keyboard.press("?")
    expect(page.get_by_text("Pick that candidate")).to_be_visible()
    check_page(page)
    page.keyboard.press("Escape")

    page.keyboard.press("1")
    page.keyboard.press("Enter")
    arrive(page, typed)

    page.keyboard.press("e")
    page.keyboard.type("240,00")
    expect(page.get_by_text("Read as 240.00")).to_be_visible()
    page.keyboard.press("Enter")
    arrive(page, rejected)

    page.keyboard.press("r")
    page.keyboard.type("Not ours")
    page.keyboard.press("Enter")
    expect(page.get_by_text("All clear")).to_be_visible()

    end_undo_window()
    sent = {call.job["id"]: Webhook(invoices.secret).verify(call.body, call.headers)["data"] for call in receiver.calls}
    for job in (picked, typed):
        assert (sent[str(job.id)]["result"]["total"], sent[str(job.id)]["origins"]["total"]) == ("240.00", "reviewer")
    assert sent[str(rejected.id)]["reject_reason"] == "Not ours"


def test_a_pick_brings_the_next_doubt_into_focus(open_page, ops, invoices):
    wrong = invoice_fields(1001, invoice_date="2026-03-24", total="280.00")
    job = check_job(invoices, {"text": "\n".join(invoice_lines(1001))}, wrong)
    page = open_page(ops)
    page.goto(f"/items/{job.id}/")
    page.keyboard.type("11")
    expect(field(page, "Invoice date")).to_have_value("2026-03-23")
    expect(field(page, "Total")).to_have_value("240.00")


def test_a_box_on_the_page_or_a_dragged_one_fills_the_field(open_page, check_page, ops, invoices):
    file = Upload("invoice.pdf", text_pdf(["Cover letter"], invoice_lines(1001)))
    job = run_job(invoices, file=file, is_check=True, output=invoice_fields(1001, total="280.00"))
    page = open_page(ops)
    page.goto(f"/items/{job.id}/")
    box = page.locator(".picture mark.current.doubt")
    expect(box).to_be_in_viewport()  # on the second page
    check_page(page)
    box.click()
    expect(field(page, "Total")).to_have_value("240.00")

    field(page, "Seller's tax id").click()
    box = page.locator(".picture mark.doubt").bounding_box()
    page.mouse.move(box["x"] + box["width"] + 20, box["y"] + 4)
    page.mouse.down()
    page.mouse.move(box["x"] + 6, box["y"] + box["height"] - 4, steps=3)
    page.mouse.up()
    expect(field(page, "Seller's tax id")).to_have_value("240.00")


def test_highlights_and_selection_with_emoji_chinese_crlf_and_markup(open_page, ops, invoices):
    seller = "<img src=x onerror=alert(1)>"
    text = "\r\n".join([*invoice_lines(1001)[:3], f"👩‍👩‍👧 谢谢惠顾 {seller}", "Quayside", *invoice_lines(1001)[3:]])
    job = check_job(invoices, {"text": text}, invoice_fields(1001, total="280.00"))
    page = open_page(ops)
    page.goto(f"/items/{job.id}/")
    assert page.locator("#source-text").text_content() == text.replace("\r\n", "\n")
    expect(page.locator("mark.doubt")).to_have_text("240.00")

    field(page, "Seller").click()
    place = page.evaluate(
        """() => {
          const texts = document.createTreeWalker(document.getElementById("source-text"), NodeFilter.SHOW_TEXT);
          while (!texts.nextNode().data.includes("Quayside"));
          const range = new Range(), start = texts.currentNode.data.indexOf("Quayside");
          range.setStart(texts.currentNode, start);
          range.setEnd(texts.currentNode, start + 8);
          return range.getBoundingClientRect().toJSON();
        }"""
    )
    page.mouse.move(place["left"] + 1, place["bottom"] - 3)
    page.mouse.down()
    page.mouse.move(place["right"] - 1, place["bottom"] - 3, steps=3)
    page.mouse.up()
    expect(field(page, "Seller")).to_have_value("Quayside")


def test_a_reply_is_edited_copied_and_ticked_off_on_a_phone(open_page, check_page, ops, make_workflow, receiver):
    job = check_job(make_workflow("review_reply"), REVIEW | {"url": f"{receiver.url}/review"}, {"reply": REPLY})
    page = open_page(ops, phone=True, permissions=["clipboard-read", "clipboard-write"])
    page.context.route("**/review", lambda route: route.fulfill(body="The review's own page"))
    page.goto("/")
    page.get_by_role("link", name=re.compile("sourdough")).tap()
    button, draft = page.get_by_role("button", name="Copy and open"), field(page, "Your reply")
    for part in (
        page.get_by_label("5 of 5 stars"),
        page.locator("#source-text"),
        draft,
        page.locator(".origin"),
        button,
    ):
        expect(part).to_be_in_viewport(ratio=1)
    assert button.bounding_box()["y"] > 700
    assert page.locator(".source mark").all_text_contents() == ["sourdough", "warm"]
    check_page(page)

    draft.fill(reply := "😀 <b>Sam</b>, the sourdough is baked at five.")
    expect(page.locator(".origin")).to_have_text("Reviewer")
    expect(page.locator(".behind mark.evidence")).to_have_text("sourdough")
    with page.context.expect_page() as opened:
        button.tap()
    opened.value.wait_for_url("**/review")
    page.bring_to_front()
    expect(page.get_by_text("Not posted yet.")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == reply

    end_undo_window(job)
    expect(page.locator(".desk-header")).to_contain_text("Not posted yet")
    assert (job.status, job.tray, job.output) == ("approved", "unposted", {"reply": reply})
    page.get_by_role("button", name="I have posted it").tap()
    expect(page.get_by_text("Ticked off as posted.")).to_be_visible()
    job.refresh_from_db()
    assert job.tray == ""


def test_an_answer_joins_the_knowledge_base_and_is_then_used(open_page, ops, make_workflow, ollama):
    faq = make_workflow("faq", {"kb": ["We open at nine.", "Refunds take 14 days."]})
    question, answer = {"question": "Is there parking nearby?"}, "There is free parking behind the shop."
    job = run_job(faq, question)
    page = open_page(ops)
    page.goto(f"/items/{job.id}/")
    page.get_by_role("button", name=re.compile("We open at nine")).click()
    expect(field(page, "Answer")).to_have_value("We open at nine.")
    expect(field(page, "Cited line")).to_have_value("1")

    field(page, "Answer").fill(answer)  # in their own words, it cites that line no longer
    expect(field(page, "Cited line")).to_have_value("")
    page.get_by_label("Add this answer to the knowledge base").check()
    page.locator("#approve").click()
    expect(page.get_by_text("All clear")).to_be_visible()
    end_undo_window()
    again = run_job(faq, question)
    assert (again.status, again.output["answer"]) == ("approved", answer)


def test_two_reviewers_on_one_item(open_page, check_page, ops, make_user, invoices, receiver):
    job = held_invoice(invoices)
    one, other = open_page(ops), open_page(make_user("second", invoices))
    for page in (one, other):
        page.goto(f"/items/{job.id}/")
    expect(other.get_by_text("ops has this item open")).to_be_visible()
    check_page(other)
    other.get_by_role("button", name="Take over").click()
    expect(other.get_by_text("ops has this item open")).to_be_hidden()
    other.get_by_role("button", name=re.compile("^240.00")).click()
    other.keyboard.press("Enter")
    expect(other.get_by_text("All clear")).to_be_visible()

    field(one, "Total").fill("241.00")
    one.keyboard.press("Enter")
    expect(one.get_by_role("alert")).to_contain_text("Nothing was changed")
    expect(field(one, "Total")).to_have_value("241.00")
    end_undo_window()
    assert [call.job["result"]["total"] for call in receiver.calls] == ["240.00"]


def test_undo(open_page, ops, invoices, receiver):
    job, following = held_invoice(invoices, 1001), held_invoice(invoices, 1002)
    page = open_page(ops)
    page.goto(f"/items/{job.id}/")
    page.keyboard.type("1\n")
    arrive(page, following)
    page.keyboard.press("u")
    arrive(page, job)
    expect(field(page, "Total")).to_have_value("240.00")
    end_undo_window(job)
    assert (job.status, receiver.calls) == ("needs_review", [])


def test_a_comment_and_an_assignment_leave_an_edit_in_place(open_page, ops, invoices):
    page = open_page(ops)
    page.goto(f"/items/{held_invoice(invoices).id}/")
    page.keyboard.type("1cRang them\n")
    expect(page.locator("blockquote")).to_have_text("Rang them")
    page.get_by_label("Assignee").select_option("ops")
    expect(page.get_by_text("Assigned to ops")).to_be_visible()
    expect(field(page, "Total")).to_have_value("240.00")


def test_search_filters_live_counts_and_bulk(open_page, ops, invoices):
    for number in (1001, 1002):
        held_invoice(invoices, number)
    page = open_page(ops)
    page.goto("/")
    page.keyboard.press("j")
    held_invoice(invoices, 1003)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # as on coming back to the tab
    expect(page.locator("#tab-quarantined")).to_have_text("Quarantined 3")
    expect(page.locator(".rows a").first).to_be_focused()
    page.keyboard.type("/1002")
    expect(page.locator(".rows li")).to_have_count(1)
    expect(page).to_have_url(re.compile(r"/\?q=1002$"))

    page.goto("/")
    page.get_by_label("Reason").select_option(label="Not on the document")
    page.wait_for_url("**/?tab=quarantined&reason=not_in_source")
    page.keyboard.type("jx")
    expect(page.get_by_text("1 selected")).to_be_visible()
    page.keyboard.press("a")
    expect(page.get_by_text("All 3 that match")).to_be_visible()
    page.get_by_role("button", name="Reject", exact=True).click()
    page.keyboard.type("A test run\n")
    expect(page.get_by_text("Rejected: 3.")).to_be_visible()
    assert set(Pending.objects.values_list("action", "reason")) == {("reject", "A test run")}


def test_the_forms_work_without_javascript(open_page, ops, invoices):
    job, other = held_invoice(invoices, 1001), held_invoice(invoices, 1002)
    page = open_page(ops, java_script_enabled=False)
    page.goto(f"/items/{job.id}/")
    field(page, "Total").fill("240.00")
    page.locator("#approve").click()
    arrive(page, other)
    page.get_by_role("button", name=re.compile("^Reject R")).click()
    page.get_by_label("Why is this rejected?").fill("Not ours")
    page.get_by_role("button", name="Reject it").click()
    page.wait_for_url(lambda url: "items" not in url)
    end_undo_window(job, other)
    assert (job.output["total"], other.status) == ("240.00", "rejected")


def test_going_back_to_the_queue_keeps_the_place(open_page, ops, invoices):
    _, second, third = (held_invoice(invoices, number) for number in (1001, 1002, 1003))
    page = open_page(ops)
    page.goto(f"/items/{second.id}/")
    page.keyboard.press("q")
    expect(page.locator(f"#row-{second.id}")).to_be_focused()
    page.wait_for_load_state()
    page.keyboard.press("j")
    expect(page.locator(f"#row-{third.id}")).to_be_focused()


def test_a_comment_that_did_not_go_through_says_so(open_page, ops, invoices):
    page = open_page(ops)
    page.goto(f"/items/{held_invoice(invoices).id}/")
    page.get_by_placeholder("Leave a comment").fill("Asked the seller")
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.get_by_text("That did not go through")).to_be_visible()
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    expect(page.locator("blockquote")).to_have_text("Asked the seller")
    expect(page.get_by_text("That did not go through")).to_be_hidden()
    page.errors.clear()


def test_zoom_keeps_a_long_value_in_view(open_page, ops, invoices, ollama):
    seller = "Harbour Supplies and Stationers of the North Ltd"
    pdf = drawn_pdf(show(seller, 200, 800) + typeset(invoice_lines(5521)[1:]))
    job = run_job(invoices, file=Upload("bill.pdf", pdf))
    page = open_page(ops)
    page.goto(f"/items/{job.id}/?correct")
    page.get_by_role("group", name="Seller", exact=True).focus()
    page.keyboard.press("z")
    expect(page.get_by_label("Zoom")).to_be_checked()
    expect(page.locator(".picture mark.chosen")).to_be_in_viewport(ratio=0.99)


def test_the_buttons_keep_to_one_line_on_a_laptop(open_page, ops, invoices):
    page = open_page(ops)
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"/items/{held_invoice(invoices).id}/")
    expect(page.locator("#approve")).to_contain_text("Approve anyway")
    assert len({button.bounding_box()["y"] for button in page.locator(".decide .button").all()}) == 1
