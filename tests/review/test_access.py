import pytest
from django.test import Client

from reviewqueue.accounts.models import Role
from reviewqueue.jobs.intake import Upload
from reviewqueue.jobs.models import Event, Job
from reviewqueue.review.models import Claim, Pending
from reviewqueue.review.urls import urlpatterns
from tests.files import text_pdf
from tests.forms import text_of
from tests.jobs_helper import run_job
from tests.review.helpers import held_order, ids, invoice_fields, invoice_lines, listed, signed_in

ITEM_PATHS = [str(url.pattern) for url in urlpatterns if "<uuid:pk>" in str(url.pattern)]
READS = ("", "wait/", "file/", "pages/1/", "pages/1/text/")


@pytest.fixture
def job(invoices):
    file = Upload("invoice.pdf", text_pdf(invoice_lines(5521)))
    return run_job(invoices, file=file, is_check=True, output=invoice_fields(5521, total="280.00"))


def test_who_may_read_and_who_may_act(job, invoices, orders, make_user):
    outsider, viewer = signed_in(make_user("outsider", orders)), signed_in(make_user("viewer", invoices, Role.VIEWER))
    reviewer, events = signed_in(make_user("reviewer", invoices)), Event.objects.count()
    for path in ITEM_PATHS:
        end = path.removeprefix("items/<uuid:pk>/").replace("<int:number>", "1")
        url = f"/items/{job.id}/{end}?box=0,0,1,1"
        assert Client().get(url).url.startswith("/sign-in/"), url
        if end in READS:
            assert (outsider.get(url).status_code, viewer.get(url).status_code) == (404, 200), url
        else:
            assert reviewer.get(url).status_code == 405, url  # no GET decides anything
        if end not in READS[1:]:
            form = {"stamp": job.stamp, "reason": "No", "text": "Hello", "force": ""}
            assert (outsider.post(url, form).status_code, viewer.post(url, form).status_code) == (404, 403), url
    assert viewer.post("/bulk/").status_code == 403
    assert (Event.objects.count(), Pending.objects.count(), Claim.objects.count()) == (events, 0, 0)


def test_one_shop_never_sees_anothers_items_counts_or_people(job, invoices, orders, make_user):
    make_user("their-reviewer", invoices)
    own, client = held_order(orders), signed_in(make_user("shop", orders))
    for query in ("", "?tab=all", f"?after={job.id}"):
        assert listed(client, query) == ids(own)
    for query in ("?q=harbour", f"?q={job.id}", "?workflow=invoice", "?reason=not_in_source"):
        assert listed(client, query) == []
    text = text_of(client.get("/"))
    assert "Quarantined 1" in text and "their-reviewer" not in text and "Not on the document" not in text
    assert client.get("/count/").content == b"1"
    assert str(own.id) in client.get("/next/").url
    assert not Job.objects.get(id=job.id).touched
