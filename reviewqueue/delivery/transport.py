"""One signed POST: to the address that was checked, with no redirect, a deadline and a capped reply."""

import base64
import contextlib
import http.client
import socket
import ssl
import threading
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from django.conf import settings
from django.utils import timezone
from standardwebhooks import Webhook

from reviewqueue.delivery.addresses import Refused, Target, parse_url, resolve

MAX_REPLY_BYTES = 4096


class Answer(NamedTuple):
    status: int  # 0 if there was no HTTP answer
    summary: str  # safe to show: nothing of the URL's path or of the reply's body
    body: bytes = b""

    @property
    def accepted(self) -> bool:
        return 200 <= self.status < 300


def post_signed(url: str, body: str, *, webhook_id: str, secret: str, allowed_hosts: Iterable[str]) -> Answer:
    now = timezone.now()
    headers = {
        "content-type": "application/json",
        "user-agent": "reviewqueue",
        "webhook-id": webhook_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(webhook_id, now, body),
    }
    try:
        target = parse_url(url)
        status, reply = _post(target, resolve(target, allowed_hosts), body.encode(), headers)
    except Refused as error:
        return Answer(0, str(error))
    except (OSError, http.client.HTTPException) as error:
        return Answer(0, f"No answer: {getattr(error, 'strerror', None) or type(error).__name__}")
    return Answer(status, f"HTTP {status}", reply)


def _post(target: Target, addresses: list[str], body: bytes, headers: dict[str, str]) -> tuple[int, bytes]:
    url = target.url
    headers["host"] = url.netloc.rpartition("@")[2].encode("idna").decode()
    if url.username:
        credentials = f"{unquote(url.username)}:{unquote(url.password or '')}"
        headers["authorization"] = "Basic " + base64.b64encode(credentials.encode()).decode()
    path = quote((url.path or "/") + (f"?{url.query}" if url.query else ""), safe="%/?:@!$&'()*+,;=[]{}|^`\"<>")
    with contextlib.closing(http.client.HTTPConnection(target.host, target.port)) as connection:
        connection.sock = _connect(target, addresses)
        # A socket's timeout is per read, so a receiver that drips its answer could hold a worker for good.
        deadline = threading.Timer(settings.CALLBACK_TIMEOUT_SECONDS, _hang_up, [connection.sock])
        deadline.start()
        try:
            connection.request("POST", path, body, headers)
            with connection.getresponse() as response:
                return response.status, response.read(MAX_REPLY_BYTES) if response.status >= 400 else b""
        finally:
            deadline.cancel()


def _connect(target: Target, addresses: list[str]) -> socket.socket:
    timeout = settings.CALLBACK_TIMEOUT_SECONDS
    for index, address in enumerate(addresses):
        try:
            sock = socket.create_connection((address, target.port), timeout / len(addresses))
            break
        except OSError:
            if index == len(addresses) - 1:
                raise
    sock.settimeout(timeout)
    return _tls().wrap_socket(sock, server_hostname=target.host) if target.url.scheme == "https" else sock


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _hang_up(sock: socket.socket) -> None:
    with contextlib.suppress(OSError):
        sock.shutdown(socket.SHUT_RDWR)
