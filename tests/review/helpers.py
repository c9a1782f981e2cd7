"""Held items to work on, and the forms that a browser would send for them."""

from django.test import Client
from django.utils import timezone

from reviewqueue.review import pending
from reviewqueue.review.models import Pending
from tests.forms import form_of, page_of
from tests.jobs_helper import check_job, work_off

SCHEMA = {
    "type": "object",
    "required": ["size", "count"],
    "properties": {"size": {"enum": ["small", "large"]}, "count": {"type": "integer", "minimum": 1}},
}
ORDERS = {"schema": SCHEMA, "grounded": ["count"]}
REVIEW = {"text": "The sourdough was still warm.", "rating": 5, "author": "Sam"}
REPLY = "Warm sourdough is what we get up early for, Sam."


def invoice_lines(number):
    return [
        "Harbour Supplies Ltd",
        f"Invoice No: {number}",
        "Date: 23 March 2026",
        "Paper clips             200.00",
        "Subtotal                200.00",
        "VAT 20%                  40.00",
        "Total GBP               240.00",
    ]


def invoice_fields(number, **changes):
    fields = {"vendor": "Harbour Supplies Ltd", "invoice_number": str(number), "invoice_date": "2026-03-23"}
    money = {"currency": "GBP", "subtotal": "200.00", "tax": "40.00", "total": "240.00"}
    return fields | money | {"due_date": None, "tax_id": None} | changes


def held_invoice(workflow, number=5521, **submission):
    """Its total has the tax added twice."""
    text = "\n".join(invoice_lines(number))
    return check_job(workflow, {"text": text}, invoice_fields(number, total="280.00"), **submission)


def held_order(workflow, text="2 large boxes", **output):
    """Its count is not in the text."""
    return check_job(workflow, {"text": text}, {"size": "large", "count": 7} | output)


def signed_in(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def edited(form, **fields):
    return form | {f"field.{name.replace('__', '.')}": text for name, text in fields.items()}


def approve(client, job, query="", **fields):
    url = f"/items/{job.id}/{query}"
    return client.post(url, edited(form_of(client.get(url)), **fields))


def listed(client, query=""):
    """The ids in the queue's list, in its order."""
    return [link.get("id").removeprefix("row-") for link in page_of(client.get(f"/{query}")).xpath("//ol/li/a")]


def ids(*jobs):
    return [str(job.id) for job in jobs]


def end_undo_window(*jobs):
    Pending.objects.update(due_at=timezone.now())
    while pending.settle_next():
        pass
    work_off()
    for job in jobs:
        job.refresh_from_db()
