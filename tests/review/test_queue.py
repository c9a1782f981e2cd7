from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.big_database import fill
from reviewqueue.jobs.models import Job
from reviewqueue.review import search
from reviewqueue.review.views import queue
from tests.forms import form_of, page_of, text_of
from tests.jobs_helper import check_job
from tests.review.helpers import REPLY, REVIEW, approve, edited, end_undo_window, held_invoice, held_order, ids, listed


def test_an_empty_queue_says_how_to_send_a_first_job(first, invoices):
    assert "curl http://testserver/api/v1/workflows/invoice/jobs" in text_of(first.get("/"))


def test_rows_say_why_and_are_urgent_then_oldest_first(first, orders):
    old, new, urgent = (held_order(orders) for _ in range(3))
    held_order(orders, count=2)
    Job.objects.filter(id=urgent.id).update(urgent=True)
    Job.objects.filter(id=old.id).update(overdue_at=timezone.now())
    assert listed(first) == ids(urgent, old, new)
    text = text_of(first.get("/"))
    assert old.why in text and "Quarantined 3" in text and "Done 1" in text
    assert page_of(first.get("/")).xpath("//ol/li[.//*[.='Overdue']]/a/@id") == [f"row-{old.id}"]


def test_the_first_tab_with_work_opens(first, make_workflow):
    draft = check_job(make_workflow("review_reply"), REVIEW, {"reply": REPLY})
    assert listed(first) == ids(draft)


def test_filters(first, orders, invoices):
    order, broken, invoice = held_order(orders), held_order(orders, size="huge"), held_invoice(invoices)
    drifted = held_order(orders, count=2, reasoning="because")
    Job.objects.filter(id=order.id).update(created_at=(then := timezone.now() - timedelta(days=3)), origin="rule")
    for query, expected in {
        "workflow=invoice": [invoice],
        "workflow=unknown": [],
        "reason=enum_drift": [broken],
        "origin=rule": [order],
        "age=day": [order],
        "age=week": [],
        "tab=all&reason=new_key": [drifted],
        "tab=all&status=approved&workflow=orders&version=1": [drifted],
        "tab=all&version=2": [],
        "tab=all&outcome=automatic": [drifted],
        "tab=all&outcome=held&workflow=invoice": [invoice],
        "tab=all&outcome=decided": [],
        f"tab=all&since={then.date()}&until={then.date()}": [order],
        "tab=all&until=9999-12-31&since=0001-01-01&workflow=invoice": [invoice],
    }.items():
        assert listed(first, f"?{query}") == ids(*expected), query


@pytest.mark.parametrize("query", ["since=soon", "version=x", "origin=%00", "q=%00", "tab=other"])
def test_a_filter_that_cannot_be_read_says_so_and_matches_nothing(first, orders, query):
    held_order(orders)
    assert "cannot be read" in text_of(first.get(f"/?{query}")) and listed(first, f"?{query}") == []


@pytest.mark.parametrize("tab", ["quarantined", "all", "quarantined&reason=not_grounded&q=boxes"])
def test_paging_misses_and_repeats_nothing(first, orders, monkeypatch, tab):
    jobs = [held_order(orders) for _ in range(7)]
    Job.objects.update(created_at=timezone.now())
    Job.objects.filter(id__in=ids(*jobs[3:6])).update(urgent=True)
    whole, seen = listed(first, f"?tab={tab}"), []
    monkeypatch.setattr(queue, "PAGE", 2)
    while page := listed(first, f"?tab={tab}&after={seen[-1] if seen else ''}"):
        seen += page
    assert seen == whole and len(whole) == 7


@pytest.mark.parametrize("few", [0, 300])
def test_search_finds_text_and_numbers_however_they_are_spelled(first, orders, invoices, monkeypatch, few):
    monkeypatch.setattr(search, "FEW", few)
    invoice = held_invoice(invoices, "INV-0042", metadata={"order": "PO 77123"})
    done = held_order(orders, "2 boxes for Café Müller, 请尽快发货", count=2)
    for query in ("INV-0042", "inv0042", "42", "harb", "clips PAPER", "77123", str(invoice.id)):
        assert listed(first, f"?q={query}") == ids(invoice), query
    for query in ("cafe muller", "MÜLLER", "尽快", "货"):
        assert listed(first, f"?q={query}") == ids(done), query
    for query in ("INV-0043", "harbour boxes", "%25", "快尽", "'"):
        assert listed(first, f"?q={query}") == [], query


def test_search_finds_a_corrected_value(first, invoices):
    job = held_invoice(invoices)
    first.post(f"/items/{job.id}/", form_of(approve(first, job, vendor="Quayside Trading")))
    end_undo_window()
    assert listed(first, "?q=quayside") == ids(job)


def test_pages_make_as_many_queries_however_many_jobs_there_are(first):
    def queries():
        made = {}
        job = Job.objects.filter(workflow__slug="big-invoices", reasons=["not_in_source"], tray="quarantined")
        url = f"/items/{job.filter(pending=None, claim=None).latest('created_at').id}/?workflow=big-invoices"
        for name in ("/", "/?tab=done", "/?q=supplies", "/next/", url, "decision"):
            form = edited(form_of(first.get(url)), total="240.00")
            with CaptureQueriesContext(connection) as captured:
                response = first.post(url, form) if name == "decision" else first.get(name)
            made[name.replace(url, "item")] = (response.status_code, len(captured))
        return made

    fill(120, 20)
    queries()  # compiles the workflows' guards
    small = queries()
    fill(900, 300)
    assert Job.objects.count() == 1020
    assert queries() == small and small["decision"][0] == 302
