"""Keeps a command's processes running until it is told to stop."""

import itertools
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from reviewqueue import config
from reviewqueue.local.errors import CannotStart, command_line, folder_advice
from reviewqueue.local.locks import try_lock
from reviewqueue.local.process import Process
from reviewqueue.local.secret import private_folder
from reviewqueue.local.server import Server

STOP_SECONDS = 10  # for work in hand; what takes longer is taken up again when its lease ends
LONGEST_PAUSE_SECONDS = 30


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ends the block on Ctrl-C, SIGTERM or a closed terminal. Later signals do not cut the clean-up short."""
    signals = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as nohup leaves it
        signals.append(signal.SIGHUP)

    def stop(*_: object) -> None:
        for number in signals:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in signals:
        signal.signal(number, stop)
    try:
        yield
    except KeyboardInterrupt:
        say("Stopped.")


@contextmanager
def own_folder(name: str, *, only_one: bool = False) -> Iterator[Path]:
    """A folder for this command's pid files, cleared of the processes of a predecessor that was killed."""
    home = config.home()
    for number in itertools.count(1):
        with folder_advice():
            folder = private_folder(private_folder(home) / "run" / f"{name}-{number}")
        with (folder / "owner.lock").open("a") as lock:
            if try_lock(lock):
                _stop_all([Process(path) for path in folder.glob("*.pid")])
                yield folder
                return
        if only_one:
            raise CannotStart(
                f"reviewqueue is already running on {home}. Stop it with Ctrl-C first, or start another "
                f"installation: REVIEWQUEUE_HOME=/another/folder {command_line('up --port 8001')}"
            )


def _stop_all(processes: Sequence[Process]) -> None:
    for process in processes:
        process.ask_to_stop()
    deadline = time.monotonic() + STOP_SECONDS
    for process in processes:
        process.finish(deadline - time.monotonic())


@dataclass
class _Pace:
    """The first restart is at once. What keeps dying is restarted ever more slowly."""

    last: float = float("-inf")
    pause: float = 0

    def is_due(self) -> bool:
        waited = time.monotonic() - self.last
        if waited < self.pause:
            return False
        self.pause = 1 if waited > 2 * LONGEST_PAUSE_SECONDS else min(2 * self.pause, LONGEST_PAUSE_SECONDS)
        self.last = time.monotonic()
        return True


class Supervisor:
    def __init__(self, folder: Path, commands: dict[str, list[str]], servers: Sequence[Server]) -> None:
        self.folder = folder
        self.commands = commands
        self.servers = servers
        self.processes = {name: Process(folder / f"{name}.pid") for name in commands}
        self._errands: list[Process] = []

    @contextmanager
    def started(self) -> Iterator[None]:
        try:
            for name, process in self.processes.items():
                process.start(self.commands[name], cwd=self.folder)
            yield
        finally:
            _stop_all([*self.processes.values(), *self._errands])

    def start_once(self, name: str, command: list[str]) -> None:
        self._errands.append(Process(self.folder / f"{name}.pid"))
        self._errands[-1].start(command, cwd=self.folder)

    def watch(self) -> None:
        paces = {name: _Pace() for name in (*self.processes, *(server.name for server in self.servers))}
        while True:
            time.sleep(0.5)
            self._errands = [errand for errand in self._errands if errand.is_running()]
            try:
                self._restart_the_dead(paces)
            except (CannotStart, OSError) as error:  # such as a full disk; what still runs is left running
                say(str(error))

    def _restart_the_dead(self, paces: dict[str, _Pace]) -> None:
        for server in self.servers:
            if not server.process.is_running() and paces[server.name].is_due():
                say(f"{server.name} stopped; starting it again. Its log is in {server.folder}.")
                server.revive()
        for name, process in self.processes.items():
            if not process.is_running() and paces[name].is_due():
                say(f"The {name} process stopped; starting it again.")
                process.start(self.commands[name], cwd=self.folder)
