from reviewqueue.accounts.models import Grant, Role
from reviewqueue.jobs.models import Job
from reviewqueue.review import bulk
from reviewqueue.review.models import Pending
from reviewqueue.review.views import queue
from tests.forms import form_of, text_of
from tests.jobs_helper import check_job
from tests.review.helpers import end_undo_window, held_invoice, held_order, ids, signed_in


def act(client, action, query="?tab=quarantined", form=None, **more):
    form = form or form_of(client.get(f"/{query}"), "list")
    chosen = {} if "item" in more else {"everything": "on"}
    return text_of(client.post(f"/bulk/{query}", form | chosen | {"action": action} | more, follow=True))


def statuses(*jobs):
    end_undo_window(*jobs)
    return [job.status for job in jobs]


def test_all_that_match_reaches_past_the_page_but_not_past_the_filter(first, orders, invoices, monkeypatch, receiver):
    monkeypatch.setattr(queue, "PAGE", 2)
    jobs, other = [held_order(orders) for _ in range(5)], held_invoice(invoices)
    query = "?tab=quarantined&reason=not_grounded"
    assert first.get(f"/count/{query}").content == b"5"
    assert "Approved: 5." in act(first, "approve", query)
    assert statuses(*jobs, other) == ["approved"] * 5 + ["needs_review"]
    assert len(receiver.calls) == 5


def test_what_came_in_after_the_list_was_drawn_is_left_alone(first, orders):
    seen = held_order(orders)
    form = form_of(first.get("/"), "list")
    unseen = held_order(orders)
    act(first, "approve", form=form)
    assert statuses(seen, unseen) == ["approved", "needs_review"]


def test_approval_skips_what_must_not_go_out_and_says_so(first, second, orders, invoices, make_workflow, ollama):
    sound, duplicate = held_invoice(invoices), held_invoice(invoices)
    broken, unreadable, taken = held_order(orders, size="huge"), check_job(orders, {"a": 1}, "{"), held_order(orders)
    faq = make_workflow("faq", {"kb": ["We open at nine."]})
    unanswered = check_job(faq, {"question": "Is there parking?"}, {"answer": "No.", "kb_line": None, "escalate": True})
    second.get(f"/items/{taken.id}/")
    said = act(first, "approve")
    for part in (
        "Approved: 1.",
        "1 that may be a duplicate",
        "2 with a broken contract",
        "1 that cannot go",
        "1 that some",
    ):
        assert part in said
    assert statuses(sound, duplicate, broken, unreadable, unanswered, taken) == ["approved"] + ["needs_review"] * 5


def test_approval_teaches_nothing(first, make_workflow, ollama):
    triage = make_workflow("triage", {"review_all": True})
    job = check_job(triage, {"body": "My card was charged twice."}, {"category": "billing", "confidence": 0.9})
    act(first, "approve", "?tab=all")
    assert (statuses(job), triage.lessons.count()) == (["approved"], 0)


def test_reject_and_rerun_of_ticked_rows(first, orders):
    rejected, rerun, left = (held_order(orders) for _ in range(3))
    assert "give a reason" in act(first, "reject", item=ids(rejected))
    act(first, "reject", item=ids(rejected), reason="Test orders")
    act(first, "rerun", item=ids(rerun))
    assert statuses(rejected, rerun, left) == ["rejected", "needs_review", "needs_review"]
    assert (rejected.reject_reason, rerun.attempts.count(), left.attempts.count()) == ("Test orders", 2, 1)


def test_one_undo_takes_back_the_whole_batch(first, orders):
    jobs = [held_order(orders) for _ in range(3)]
    assert "Approved 3 items" in act(first, "approve")
    first.post(f"/undo/{Pending.objects.first().batch}/")
    assert statuses(*jobs) == ["needs_review"] * 3


def test_past_the_limit_it_says_that_more_remain(first, orders, monkeypatch):
    monkeypatch.setattr(bulk, "LIMIT", 2)
    jobs = [held_order(orders) for _ in range(3)]
    assert "repeat it for the rest" in act(first, "approve")
    assert statuses(*jobs) == ["approved", "approved", "needs_review"]


def test_it_reaches_neither_audits_nor_workflows_that_one_may_only_view(make_user, orders, invoices):
    user = make_user("reviewer", orders)
    Grant.objects.create(user=user, workflow=invoices, role=Role.VIEWER)
    own, viewed, audit = held_order(orders), held_invoice(invoices), held_order(orders, count=2)
    Job.objects.filter(id=audit.id).update(tray="audit")
    act(signed_in(user), "approve", "?tab=all", item=ids(own, viewed, audit))
    assert list(Pending.objects.values_list("job", flat=True)) == [own.id]
