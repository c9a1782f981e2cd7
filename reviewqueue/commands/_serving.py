"""What `up`, `demo`, `web`, `worker` and `scheduler` share."""

import errno
import os
import subprocess
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx

from reviewqueue import config
from reviewqueue.llm.install import prepare_in_background
from reviewqueue.local import roles
from reviewqueue.local.errors import CannotStart
from reviewqueue.local.ollama import Ollama
from reviewqueue.local.process import wait_for
from reviewqueue.local.server import LOOPBACK, check_port
from reviewqueue.local.services import connected
from reviewqueue.local.supervisor import Supervisor, own_folder, say, until_stopped

WEB_START_SECONDS = 120


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        """As reached from this machine."""
        return f"http://{self._replace(host={'0.0.0.0': LOOPBACK, '::': '::1'}.get(self.host, self.host))}"


def add_address(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, default=8000, help="default: 8000")
    parser.add_argument("--host", default=LOOPBACK, help="default: this machine only; 0.0.0.0 is every network")


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**16):
        raise ArgumentTypeError("give a number from 1 to 65535")
    return int(text)


def serve(
    name: str, *, web: Address | None = None, workers: bool = False, scheduler: bool = False, samples: bool = False
) -> None:
    """Runs until Ctrl-C or SIGTERM."""
    # The children work in another folder, where a relative path would mean something else.
    os.environ.update(REVIEWQUEUE_HOME=str(config.home()), REVIEWQUEUE_CACHE=str(config.cache()))
    with until_stopped(), own_folder(name, only_one=name == "up") as folder:
        commands = {}
        if web:
            _require_free(web)
            os.environ["REVIEWQUEUE_PUBLIC_URL"] = os.environ.get("REVIEWQUEUE_PUBLIC_URL") or web.url
            commands |= roles.web(str(web))
        if workers:
            commands |= roles.workers(folder.name)
        if scheduler:
            commands |= roles.scheduler()
        with _supervised(folder, commands, ollama=bool(web or workers)) as supervisor:
            if any(isinstance(server, Ollama) for server in supervisor.servers):
                prepare_in_background(chat=workers)  # the web server only compares embeddings
            if web:
                _wait_until_healthy(web, supervisor)
                _step("reviewqueue.commands._welcome", *["--samples"] * samples)
            else:
                say(f"The {name} is running. Ctrl-C stops it.")
            supervisor.watch()


@contextmanager
def _supervised(folder: Path, commands: dict[str, list[str]], *, ollama: bool) -> Iterator[Supervisor]:
    with connected(database=True, redis=True, ollama=ollama) as servers:
        if not _step("reviewqueue", "migrate"):
            raise SystemExit(1)
        supervisor = Supervisor(folder, commands, servers)
        with supervisor.started():
            yield supervisor


def _step(module: str, *arguments: str) -> bool:
    """In a process of its own, so that this one does not carry Django for as long as it runs."""
    return subprocess.run([*roles.PYTHON, module, *arguments], start_new_session=True).returncode == 0


def _require_free(address: Address) -> None:
    try:
        check_port(*address)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            advice = f"Stop the program that uses it, or choose another port with --port {address.port + 1}."
            raise CannotStart(f"Port {address.port} is already in use. {advice}") from None
        advice = "--host takes an address of this machine, and a --port below 1024 needs root."
        raise CannotStart(f"Cannot listen on {address}: {error.strerror}. {advice}") from None


def _wait_until_healthy(address: Address, supervisor: Supervisor) -> None:
    def is_healthy() -> bool:
        if not supervisor.processes["web"].is_running():
            raise CannotStart("The web server stopped for the reason above.")
        try:
            return client.get(f"{address.url}/healthz", headers={"Host": "localhost"}).is_success
        except httpx.HTTPError:
            return False

    with httpx.Client(trust_env=False) as client:
        if not wait_for(is_healthy, WEB_START_SECONDS):
            raise CannotStart(f"The web server does not answer at {address.url}/healthz. The lines above may say why.")
