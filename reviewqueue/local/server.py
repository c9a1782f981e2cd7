"""What the private PostgreSQL, Redis and Ollama share: a loopback port, a log, and who starts and stops them.

These modules import no client library: `up` would carry each for as long as it runs.
"""

import random
import signal
import socket
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from reviewqueue.local.errors import CannotStart
from reviewqueue.local.locks import is_held, locked
from reviewqueue.local.process import Process, wait_for
from reviewqueue.local.secret import private_folder

LOOPBACK = "127.0.0.1"
# Below the ports that the system hands to outgoing connections, so a server finds its own free after a restart.
PORTS = range(20_000, 32_000)
START_SECONDS = 300  # recovery after a crash can be slow; a server that exits is noticed at once


def check_port(host: str, port: int) -> None:
    """Raises OSError unless a server could listen there."""
    socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()


def free_port(preferred: int | None = None) -> int:
    for port in ([preferred] if preferred else []) + random.SystemRandom().sample(PORTS, 100):
        try:
            check_port(LOOPBACK, port)
        except OSError:
            continue
        return port
    raise CannotStart(f"No free port was found on {LOOPBACK} between {PORTS[0]} and {PORTS[-1]}.")


def answers_ok(url: str, path: str) -> bool:
    try:
        with closing(HTTPConnection(urlsplit(url).netloc, timeout=5)) as connection:
            connection.request("GET", path, headers={"Host": "localhost"})
            return connection.getresponse().status == HTTPStatus.OK
    except (OSError, HTTPException):
        return False


class Server(ABC):
    name: str
    variable: str
    stop_signal = signal.SIGTERM

    def __init__(self, home: Path) -> None:
        self.folder = private_folder(home).resolve() / self.name.lower()
        private_folder(self.folder)
        self.log = self.folder / "server.log"
        self.process = Process(self.folder / "pid", self.stop_signal)
        self._port_file = self.folder / "port"
        self._turn = self.folder / "turn.lock"
        self._users = self.folder / "users.lock"

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def launch(self) -> None:
        """Install and set up whatever is missing, then call `spawn`."""

    @abstractmethod
    def answers(self) -> bool: ...

    @property
    def port(self) -> int:
        return int(self._port_file.read_text())

    @property
    def advice(self) -> str:
        return f"Or set {self.variable} to use your own {self.name}."

    @contextmanager
    def running(self) -> Iterator[str]:
        """The first user starts the server and the last one to leave stops it, whichever commands they are."""
        try:
            with ExitStack() as using:
                with locked(self._turn):
                    if not self.process.is_running():
                        self._start(keep_port=is_held(self._users))
                    using.enter_context(locked(self._users, shared=True))
                    self._wait_until_ready()
                yield self.url
        finally:
            with locked(self._turn):
                if not is_held(self._users):
                    self.process.stop()

    def revive(self) -> None:
        """Start it again where its users expect it."""
        with locked(self._turn):
            if not self.process.is_running():
                self._start(keep_port=True)
                self._wait_until_ready()

    def spawn(self, command: Sequence[str | Path], **options: Any) -> None:
        if self.log.exists():
            self.log.replace(self.log.with_name("previous.log"))
        with self.log.open("ab") as log:
            self.process.start(command, stdout=log, stderr=log, **options)

    def _start(self, *, keep_port: bool) -> None:
        self.process.stop()  # children of one that crashed
        if not keep_port:
            last = self._port_file.read_text() if self._port_file.exists() else ""
            self._port_file.write_text(str(free_port(int(last or 0))))
        self.launch()

    def _wait_until_ready(self) -> None:
        wait_for(lambda: not self.process.is_running() or self.answers(), START_SECONDS)
        if not (self.process.is_running() and self.answers()):
            ending = "\n".join(self.log.read_text(errors="replace").splitlines()[-5:])
            raise CannotStart(f"{self.name} did not start. The end of {self.log}:\n{ending}\nFix that. {self.advice}")
