"""A callback receiver on loopback."""

import json
import threading
from typing import NamedTuple

from tests.scripted_ollama import Handler, LocalServer


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes
    status: int

    @property
    def job(self):
        return json.loads(self.body)["data"]


class Receiver(LocalServer):
    """Answers `status` with `reply` and `reply_headers`, after `delay` seconds."""

    def __init__(self, port=0):
        self.calls = []
        self.status = 200
        self.reply = {}
        self.reply_headers = {}
        self.delay = 0
        super().__init__(_ReceiverHandler, port)


class _ReceiverHandler(Handler):
    def do_POST(self):
        headers, status = {name.lower(): value for name, value in self.headers.items()}, self.server.status
        self.server.calls.append(Received(self.path, headers, self.read_body(), status))
        threading.Event().wait(self.server.delay)
        self.answer(status, self.server.reply, **self.server.reply_headers)
