"""What `up`, `demo`, `web`, `worker` and `scheduler` share."""

import errno
import os
import socket
import subprocess
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from reviewqueue import config
from reviewqueue.local import roles
from reviewqueue.local.errors import CannotStart
from reviewqueue.local.ollama import Ollama
from reviewqueue.local.process import wait_for
from reviewqueue.local.server import LOOPBACK, answers_ok, check_port
from reviewqueue.local.services import connected
from reviewqueue.local.supervisor import Supervisor, own_folder, say, until_stopped

WEB_START_SECONDS = 120
LOOPBACK_OF_ANY = {"0.0.0.0": LOOPBACK, "::": "::1"}
IP_FAMILIES = (socket.AF_INET, socket.AF_INET6)


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        """As reached from this machine."""
        return f"http://{self._replace(host=LOOPBACK_OF_ANY.get(self.host, self.host))}"

    @property
    def names(self) -> list[str]:
        """What a request to it may carry as its host."""
        hosts = [self.host]
        if self.host in LOOPBACK_OF_ANY:
            cards = psutil.net_if_addrs().values()
            hosts = [found.address for card in cards for found in card if found.family in IP_FAMILIES]
            hosts += [socket.gethostname(), f"{socket.gethostname()}.local"]
        return [f"[{host}]" if ":" in host else host for host in hosts]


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
    for variable, value in roles.THRIFT.items():
        os.environ.setdefault(variable, value)
    with until_stopped(), own_folder(name, only_one=name == "up") as folder:
        commands: dict[str, list[str]] = {}
        if web:
            _require_free(web)
            os.environ["REVIEWQUEUE_PUBLIC_URL"] = os.environ.get("REVIEWQUEUE_PUBLIC_URL") or web.url
            os.environ["REVIEWQUEUE_HOSTS"] = ",".join([os.environ.get("REVIEWQUEUE_HOSTS", ""), *web.names])
            commands |= roles.web(str(web))
        if workers:
            commands |= roles.workers(folder.name, with_scheduler=scheduler)
        elif scheduler:
            commands |= roles.scheduler()
        with _supervised(folder, commands, ollama=bool(web or workers)) as supervisor:
            if any(isinstance(server, Ollama) for server in supervisor.servers):
                options = ["--chat"] if workers else []  # the web server only compares embeddings
                supervisor.start_once("models", [*roles.PYTHON, "reviewqueue.commands._models", *options])
            if web:
                _wait_until_healthy(web, supervisor)
                options = ["--samples"] if samples else []
                supervisor.start_once("welcome", [*roles.PYTHON, "reviewqueue.commands._welcome", *options])
            else:
                say(f"The {name} is running. Ctrl-C stops it.")
            supervisor.watch()


@contextmanager
def _supervised(folder: Path, commands: dict[str, list[str]], *, ollama: bool) -> Iterator[Supervisor]:
    with connected(database=True, redis=True, ollama=ollama) as servers:
        # In a process of its own, so that this one does not carry Django for as long as it runs.
        if subprocess.run([*roles.PYTHON, "reviewqueue", "migrate"], start_new_session=True).returncode:
            raise SystemExit(1)
        supervisor = Supervisor(folder, commands, servers)
        with supervisor.started():
            yield supervisor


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
        return answers_ok(address.url, "/healthz")

    if not wait_for(is_healthy, WEB_START_SECONDS):
        raise CannotStart(f"The web server does not answer at {address.url}/healthz. The lines above may say why.")
