from datetime import timedelta

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from reviewqueue.accounts.models import Role
from reviewqueue.jobs import decisions
from reviewqueue.jobs.intake import Upload
from reviewqueue.jobs.models import Job, SourceFile
from reviewqueue.operations.erasure import purge_old_sources
from tests import files
from tests.jobs_helper import check_job, run_job, work_off

MESSAGE = {"subject": "Zanzibar", "body": "The Zanzibar order was charged twice."}


def tables_holding(word):
    found = []
    with connection.cursor() as cursor:
        for table in (model._meta.db_table for model in apps.get_models()):
            cursor.execute(f"SELECT FROM {table} AS row WHERE row::text ILIKE %s", [f"%{word}%"])
            found += [table] * bool(cursor.rowcount)
    return found


@pytest.fixture
def triage(make_workflow, ollama, receiver):
    return make_workflow("triage", endpoint=receiver.url, allowed_hosts=["127.0.0.1"])


def test_erasing_leaves_the_content_in_no_table(client, triage, make_user, api):
    job = check_job(triage, MESSAGE, {"category": "Zanzibar", "confidence": 0.9}, metadata={"customer": "Zanzibar"})
    client.force_login(make_user("admin", triage, Role.ADMIN))
    client.post(f"/items/{job.id}/erase/")
    assert Job.objects.get().erased_at is None  # it is not decided yet

    client.post(f"/items/{job.id}/comment/", {"text": "Zanzibar again"})
    decisions.approve(job, {"category": "billing", "confidence": 1}, actor="admin")
    assert client.get(f"/items/{job.id}/erase/").status_code == 200
    assert {"jobs_job", "workflows_lesson", "delivery_delivery"} <= set(tables_holding("Zanzibar"))

    page = client.post(f"/items/{job.id}/erase/", follow=True)
    assert page.status_code == 200 and tables_holding("Zanzibar") == []
    assert [event.type for event in job.events.exclude(type="comment")][-2:] == ["approved", "erased"]
    assert api.get(f"jobs/{job.id}").json()["result"] is None


def test_retention_is_off_by_default_and_then_keeps_results_and_whatever_waits(
    make_workflow, ollama, settings, receiver
):
    invoices = make_workflow("invoice", allowed_hosts=["127.0.0.1"])
    receiver.status = 500
    text = "Corner Print Shop\nInvoice No: {}\nDate: 23 March 2026\nTotal 40.00"
    old = run_job(invoices, file=Upload("a.pdf", files.text_pdf()))
    run_job(invoices, {"text": text.format(5521)}, callback_url=receiver.url)
    run_job(invoices, {"text": "no invoice"})
    Job.objects.filter(status="approved").update(decided_at=timezone.now() - timedelta(days=31), tray="audit")
    run_job(invoices, {"text": text.format(5522)})
    work_off()
    purge_old_sources()
    assert not Job.objects.exclude(erased_at=None).exists()

    settings.RETENTION_DAYS = 30
    purge_old_sources()
    purged = Job.objects.exclude(erased_at=None).get()
    assert (purged.id, purged.input, purged.output, purged.updated_at) == (old.id, {}, old.output, old.updated_at)
    assert not SourceFile.objects.exists()
