"""An installation as on several machines: a web server, a scheduler, and two workers with an Ollama each."""

import os
import re
import signal
import threading
import time
from contextlib import contextmanager

from tests.receiver import Receiver
from tests.scripted_ollama import ScriptedOllama
from tests.stack import Stack, until

WORKERS = ("worker-1", "worker-2")
ORDER = {"type": "object", "properties": {"number": {"type": "integer"}}, "required": ["number"]}
LINES = ["We are open from 9am to 5pm on weekdays.", "Delivery costs 4 euros.", "Dogs are welcome."]
QUESTION = {"question": "How much does delivery cost?"}


def invoice(number):
    return {"text": f"Corner Print Shop Ltd\nInvoice No: {10_000 + number}\nDate: 23 March 2026\nTotal {number + 1}.00"}


def order(number, *, drifts=False):
    return {"text": f"order #{number}{' drifts' if drifts else ''}"}


def model(request):
    """Repeats an order's number, as text if it is told to drift. Like a real one, it takes a moment."""
    time.sleep(0.1)
    if found := re.search(r"order #(\d+)( drifts)?", request["messages"][-1]["content"]):
        return {"number": found[1] if found[2] else int(found[1])}
    return {}


class Cluster(Stack):
    def __enter__(self):
        super().__enter__()
        try:
            self._set_up()
        except BaseException as error:
            self.__exit__(type(error))
            raise
        return self

    def _set_up(self):
        self.ollamas = [self.ollama, ScriptedOllama()]
        self.receiver = Receiver()
        self._exits.callback(self.ollamas[1].stop)
        self._exits.callback(lambda: self.receiver.stop())
        self.up("web")
        self.start("scheduler")
        for ollama in self.ollamas:
            ollama.default = model
            self.start("worker", OLLAMA_HOST=ollama.url).wait_to_say("is running")
        endpoint = self.receiver.url
        self.apply(slug="orders", kind="contract", settings={"schema": ORDER}, endpoint=endpoint)
        self.apply(slug="faq", kind="faq", settings={"kb": LINES}, endpoint=endpoint)
        self.apply(slug="invoice", kind="invoice", settings={"ask_model": "always"}, endpoint=endpoint)
        until(lambda: self.count("operations_pulse") == 2 * len(WORKERS) + 1, "the workers and the scheduler")

    def set_ollamas(self, fault):
        for ollama in self.ollamas:
            ollama.fault = fault

    @contextmanager
    def model_held(self):
        """Chat calls get no answer until the block ends. Yields an event that is set by the first of them."""
        asked, released = threading.Event(), threading.Event()

        def held(request):
            asked.set()
            released.wait()
            return model(request)

        try:
            for ollama in self.ollamas:
                ollama.default = held
            yield asked
        finally:
            released.set()

    def kill(self, name, *owners):
        for owner in owners:
            os.killpg(self.child(name, of=owner).pid, signal.SIGKILL)

    def count(self, rows, *values):
        return self.sql(f"SELECT count(*) FROM {rows}", *values)[0].count

    def accepted(self):
        return {call.job["id"]: call.job for call in list(self.receiver.calls) if call.status == 200}
