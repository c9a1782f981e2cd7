import pytest

from reviewqueue.jobs import decisions
from reviewqueue.jobs.models import Job
from reviewqueue.operations.erasure import erase
from reviewqueue.review import pending
from reviewqueue.review.models import Pending, SearchEntry
from reviewqueue.review.tasks import settle_decisions
from tests.forms import form_of, text_of
from tests.jobs_helper import check_job, work_off
from tests.review.helpers import REPLY, REVIEW, approve, edited, end_undo_window, held_invoice, held_order, ids, listed


def undo(client):
    return client.post(f"/undo/{Pending.objects.first().batch}/", follow=True)


def test_an_edit_is_delivered_with_its_origin_and_the_next_item_opens(first, orders, receiver):
    job, following = held_order(orders), held_order(orders)
    assert approve(first, job, "?workflow=orders", count="2").url == f"/items/{following.id}/?workflow=orders"
    end_undo_window(job)
    (call,) = receiver.calls
    assert call.job["result"] == {"size": "large", "count": 2}
    assert call.job["origins"] == {"size": "model", "count": "reviewer"}
    history = text_of(first.get(f"/items/{job.id}/"))
    assert "first · Approved" in history and "count: 7 → 2" in history and "Revision 1 was delivered" in history


def test_within_the_undo_window_nothing_is_delivered_learned_or_visible(first, make_workflow, api, ollama, receiver):
    faq = make_workflow("faq", {"kb": ["We open at nine."]}, endpoint=receiver.url, allowed_hosts=["127.0.0.1"])
    job = check_job(faq, {"question": "Is there parking?"}, {"answer": "", "kb_line": None, "escalate": True})
    before, url = api.get(f"jobs/{job.id}").json(), f"/items/{job.id}/"
    form = edited(form_of(first.get(url)), answer="Park behind the shop.") | {"remember": "on"}
    first.post(url, form_of(first.post(url, form | {"action": "check"})))
    assert Pending.objects.count() == 1

    settle_decisions()
    work_off()
    assert (api.get(f"jobs/{job.id}").json(), receiver.calls, faq.lessons.count()) == (before, [], 0)
    assert listed(first, "?tab=quarantined") == []

    end_undo_window()
    assert api.get(f"jobs/{job.id}").json()["result"]["answer"] == "Park behind the shop."
    assert (len(receiver.calls), faq.lessons.count()) == (1, 1)


def test_undo_gives_back_what_was_typed(first, orders, receiver):
    job = held_order(orders)
    approve(first, job, count="2")
    assert form_of(undo(first))["field.count"] == "2"
    end_undo_window(job)
    assert (job.status, job.output["count"], receiver.calls) == ("needs_review", 7, [])


def test_no_one_else_can_undo_and_neither_can_a_late_click(first, second, orders):
    job = held_order(orders)
    approve(first, job, count="2")
    assert "too late" in text_of(undo(second))
    Pending.objects.update(due_at=job.created_at)
    assert "too late" in text_of(undo(first))
    settle_decisions()  # the sweep alone, as after a lost message
    assert Job.objects.get().status == "approved"


@pytest.mark.parametrize("settled", [False, True])
def test_a_stale_or_double_submit_changes_nothing_and_keeps_what_was_typed(first, orders, receiver, settled):
    job = held_order(orders)
    form = form_of(first.get(url := f"/items/{job.id}/"))
    first.post(url, edited(form, count="2"))
    if settled:
        end_undo_window()
    again = first.post(url, edited(form, count="2", size="small"))
    assert "Nothing was changed" in text_of(again) and form_of(again)["field.size"] == "small"
    assert b"/wait/" not in again.content  # a reload would lose it
    end_undo_window(job)
    assert (job.revision, job.output["size"], len(receiver.calls)) == (1, "large", 1)


def test_overruling_is_recorded_but_a_new_finding_must_be_seen_first(first, invoices):
    job = held_invoice(invoices)
    warned = approve(first, job, total="240.00", invoice_number="9999")
    assert "something new to say" in text_of(warned) and not Pending.objects.exists()
    first.post(f"/items/{job.id}/", form_of(warned))
    end_undo_window(job)
    assert job.output["invoice_number"] == "9999"
    assert "Overruled: Not on the document" in text_of(first.get(f"/items/{job.id}/"))


@pytest.mark.parametrize("typed", [{}, {"size": "huge"}, {"size": "large", "count": "0"}, {"count": "many"}])
def test_no_approval_releases_a_broken_contract(first, orders, typed):
    job = held_order(orders, size="Large")
    refused = approve(first, job, **typed)
    first.post(f"/items/{job.id}/", edited(form_of(refused), **typed))
    assert "cannot go out" in text_of(refused) and not Pending.objects.exists()


def test_a_rejection_needs_a_reason(first, orders, receiver):
    job = held_order(orders)
    url = f"/items/{job.id}/reject/"
    assert "give a reason" in text_of(first.post(url, {"stamp": job.stamp, "reason": " "}))
    assert "“Not ours”" in text_of(first.post(url, {"stamp": job.stamp - 1, "reason": "Not ours"}))
    assert not Pending.objects.exists()
    first.post(url, {"stamp": job.stamp, "reason": "Not ours"})
    end_undo_window(job)
    assert (job.status, receiver.calls[0].job["reject_reason"]) == ("rejected", "Not ours")


def test_a_correction_is_a_new_revision(first, orders, receiver):
    job = held_order(orders, count=2)
    assert "nowhere to go" not in text_of(first.get(f"/items/{job.id}/?correct"))
    approve(first, job, "?correct", size="small")
    end_undo_window()
    assert [(call.job["revision"], call.job["result"]["size"]) for call in receiver.calls] == [
        (1, "large"),
        (2, "small"),
    ]


def test_a_correction_with_nowhere_to_go_says_so(first, orders):
    orders.endpoint = ""
    orders.save()
    job = held_order(orders, count=2)
    assert "nowhere to go" in text_of(first.get(f"/items/{job.id}/?correct"))
    assert "nowhere to go" in text_of(first.get(approve(first, job, "?correct", size="small").url))


def test_approving_an_audit_unchanged_only_confirms_it(first, orders, receiver):
    job = held_order(orders, count=2)
    Job.objects.update(tray="audit")
    assert listed(first, "?tab=audit") == ids(job)
    approve(first, job)
    end_undo_window(job)
    assert (job.tray, job.revision, job.events.last().type, len(receiver.calls)) == ("", 1, "confirmed", 1)
    assert listed(first, "?tab=all&outcome=audited") == listed(first, "?tab=all&outcome=automatic") == ids(job)


def test_a_decision_that_cannot_take_effect_holds_up_no_other(first, orders, monkeypatch):
    failing, sound = held_order(orders), held_order(orders)
    first.post(f"/items/{failing.id}/reject/", {"stamp": failing.stamp, "reason": "No"})
    approve(first, sound, count="2")
    monkeypatch.setattr(decisions, "reject", lambda *args, **named: 1 / 0)
    end_undo_window(failing, sound)
    assert (failing.status, failing.events.last().type, sound.status) == ("needs_review", "not_applied", "approved")
    assert not pending.settle_next()


@pytest.mark.parametrize("ticked_in_the_window", [False, True])
def test_a_reply_with_no_endpoint_is_not_posted_until_ticked_off(first, make_workflow, ticked_in_the_window):
    replies = make_workflow("review_reply", {"review_url": "https://reviews.example/shop"})
    job = check_job(replies, REVIEW, {"reply": REPLY})
    assert "Copy and open" in text_of(first.get(f"/items/{job.id}/"))
    assert "Not posted yet" in text_of(first.get(approve(first, job).url))
    if not ticked_in_the_window:
        end_undo_window()
        assert (listed(first, "?tab=unposted"), listed(first, "?tab=done")) == (ids(job), [])
    first.post(f"/items/{job.id}/posted/")
    end_undo_window()
    assert listed(first, "?tab=done") == ids(job)
    assert "Ticked off as posted" in text_of(first.get(f"/items/{job.id}/"))


def test_a_reply_with_an_endpoint_is_sent(first, make_workflow, receiver):
    replies = make_workflow("review_reply", endpoint=receiver.url, allowed_hosts=["127.0.0.1"])
    job = check_job(replies, REVIEW, {"reply": REPLY})
    approve(first, job)
    end_undo_window(job)
    assert (job.tray, receiver.calls[0].job["result"]) == ("", {"reply": REPLY})


def test_a_rerun_waits_and_then_reloads(first, orders):
    job = held_order(orders)
    first.post(f"/items/{job.id}/rerun/", {"stamp": job.stamp})
    assert "being read" in text_of(first.get(f"/items/{job.id}/"))
    assert first.get(f"/items/{job.id}/wait/").status_code == 204
    work_off()
    assert first.get(f"/items/{job.id}/wait/")["HX-Refresh"] == "true"
    first.post(f"/items/{job.id}/rerun/", {"stamp": job.stamp})  # the same form again
    assert (Job.objects.get().status, job.attempts.count()) == ("needs_review", 2)


def test_an_erased_item_still_opens_and_is_not_found_by_its_words(first, orders):
    job = held_order(orders, "2 crates of marmalade", count=2)
    first.post(f"/items/{job.id}/comment/", {"text": "Ask about the marmalade"})
    erase(job, actor="first")
    for response in (first.get(f"/items/{job.id}/?correct"), first.post(f"/items/{job.id}/"), first.get("/?tab=done")):
        assert "Erased item" in text_of(response) and b"marmalade" not in response.content
    assert not SearchEntry.objects.exists()
