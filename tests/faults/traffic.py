"""A caller who sends jobs and a reviewer who decides the held ones. Both try again when a request fails."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
import psycopg

from tests.faults.cluster import QUESTION, invoice, order
from tests.stack import until

HELD = """
    SELECT j.id, j.stamp, j.metadata::text AS metadata, w.slug
    FROM jobs_job AS j JOIN workflows_workflow AS w ON w.id = j.workflow_id
    WHERE status = 'needs_review' AND NOT EXISTS (SELECT FROM review_pending WHERE job_id = j.id)"""


class Traffic:
    def __init__(self, cluster, browser):
        self.cluster = cluster
        self.sent = {}  # each job's number, by its id
        self.browser = browser

    @contextmanager
    def flowing(self, jobs, seconds):
        """Sends jobs at the pace of that many in that time. Yields a function that ends this once all are sent."""
        enough, done = threading.Event(), threading.Event()
        with ThreadPoolExecutor() as threads:
            reviewing = threads.submit(self._review, done)
            sending = threads.submit(self._send, len(self.sent) + jobs, seconds / jobs, enough, done)

            def finish_sending():
                enough.set()
                sending.result()

            try:
                yield finish_sending
            finally:
                done.set()
            reviewing.result()

    def _send(self, total, pause, enough, done):
        while not (enough.is_set() and len(self.sent) >= total) and not done.wait(pause):
            until(lambda: done.is_set() or self._submit(len(self.sent)), "a job to be accepted")

    def _submit(self, number):
        others = {3: ("invoice", invoice(number)), 4: ("faq", QUESTION)}
        slug, input = others.get(number % 5, ("orders", order(number, drifts=number % 5 == 1)))
        body, key = {"input": input, "metadata": {"number": number}}, {"Idempotency-Key": f"job-{number}"}
        try:
            answer = self.cluster.api.post(f"workflows/{slug}/jobs", json=body, headers=key)
        except httpx.TransportError:
            return False
        assert answer.status_code in (202, 503), answer.text
        if answer.is_success:
            self.sent[answer.json()["id"]] = number
        return answer.is_success

    def _review(self, done):
        while not done.wait(0.3):
            with suppress(httpx.TransportError, psycopg.OperationalError):
                for job in self.cluster.sql(HELD):
                    self._decide(job)

    def _decide(self, job):
        """Each decision is followed by a rival one on the same form, and only one of the two may count."""
        number = json.loads(job.metadata)["number"]
        if job.slug == "orders" and number % 10 != 6:
            self._post(f"/items/{job.id}/", stamp=job.stamp, **{"field.": json.dumps({"number": number})})
        else:
            self._post(f"/items/{job.id}/reject/", stamp=job.stamp, reason="Not ours")
        self._post(f"/items/{job.id}/reject/", stamp=job.stamp, reason="Second thoughts")

    def _post(self, path, **form):
        return self.browser.post(path, data=form)
