"""Webhook, Celery, guards, a person in Chromium and a signed callback, all in their real processes."""

from standardwebhooks import Webhook

from tests.browser.reviewer import correct_in_browser
from tests.stack import SHORT_TIMES, Stack, until


def test_a_held_invoice_corrected_in_the_browser_arrives_signed(tmp_path, receiver):
    with Stack(tmp_path, **SHORT_TIMES) as stack:
        stack.up()
        stack.apply(slug="bills", kind="invoice", settings={}, endpoint=receiver.url)
        text = "Corner Print Shop\nInvoice No: 5521\nDate: 03/04/2026\nTotal 40.00"
        job = stack.submit("bills", {"text": text}, wait=60)
        assert (job["status"], job["result"], receiver.calls) == ("needs_review", None, [])

        correct_in_browser(stack.url, stack.password, job["id"], {"Invoice date": "4 March 2026"})
        until(lambda: receiver.calls, "the callback")
        secret = stack.run("workflow", "secret", "bills").stdout.strip()
        delivered = Webhook(secret).verify(receiver.calls[0].body, receiver.calls[0].headers)["data"]
        assert (delivered["result"]["invoice_date"], delivered["origins"]["invoice_date"]) == ("2026-03-04", "reviewer")
        assert delivered == stack.job(job["id"])
