"""A long-running process that any later command can find and stop, even after its starter was killed."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from reviewqueue.local.errors import CannotStart
from reviewqueue.local.locks import is_held, locked

KILL_SECONDS = 30


def wait_for(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


@dataclass
class Process:
    """The process and its children inherit a lock on the pid file.

    So a free lock proves that all of them are gone, and a number left by an earlier boot is never signalled.
    """

    pid_file: Path
    stop_signal: signal.Signals = signal.SIGTERM
    _child: subprocess.Popen[bytes] | None = field(default=None, init=False)

    def start(self, command: Sequence[str | Path], **options: Any) -> None:
        self.stop()
        with locked(self.pid_file) as file:
            file.truncate(0)
            # A session of its own keeps Ctrl-C from it: things are stopped in order, the database last.
            self._child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, start_new_session=True, pass_fds=[file.fileno()], **options
            )
            file.write(str(self._child.pid))

    @property
    def pid(self) -> int | None:
        return int(self.pid_file.read_text() or 0) or None if is_held(self.pid_file) else None

    def is_running(self) -> bool:
        self._reap()
        try:
            return (pid := self.pid) is not None and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    def ask_to_stop(self) -> None:
        if self.is_running() and (pid := self.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, self.stop_signal)

    def finish(self, patience: float) -> None:
        """Wait for the process to leave, then kill whatever is left of it and its children."""
        wait_for(lambda: not self.is_running(), patience)
        if pid := self.pid:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
        if not wait_for(lambda: not is_held(self.pid_file), KILL_SECONDS):
            raise CannotStart(f"A process that has {self.pid_file} open does not stop. End it, then try again.")
        if self._child:
            self._child.wait()

    def stop(self, patience: float = 30) -> None:
        self.ask_to_stop()
        self.finish(patience)

    def _reap(self) -> None:
        if self._child:
            self._child.poll()
