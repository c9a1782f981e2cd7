"""Opening files in a child process. A crash in pdfium or libheif would end a web worker with all of its requests."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar

from reviewqueue.documents.document import Unreadable

P = ParamSpec("P")
T = TypeVar("T")


class Isolated:
    """One call at a time, each within `seconds`. The child is kept, so that only the first call waits for its start."""

    def __init__(self, seconds: int) -> None:
        self._command = [sys.executable, "-P", "-m", __name__, str(seconds)]
        self._child: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()

    def call(self, function: Callable[P, T], *args: P.args, **options: P.kwargs) -> T:
        """Raises Unreadable if the function does, crashes or runs out of time."""
        with self._turn:
            if self._child is None or self._child.poll() is not None:
                self.close()
                self._child = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert self._child.stdin and self._child.stdout
            try:
                pickle.dump((function, args, options), self._child.stdin)
                self._child.stdin.flush()
                answer = pickle.load(self._child.stdout)
            except (EOFError, BrokenPipeError, pickle.UnpicklingError):
                raise _failure(self._child.wait()) from None
        if isinstance(answer, Unreadable):
            raise answer
        return answer

    def close(self) -> None:
        if self._child:
            with suppress(BrokenPipeError), self._child:  # leaving closes the pipes and waits
                self._child.kill()


def _failure(status: int) -> Exception:
    if status >= 0:  # a fault of ours, not of the file
        return RuntimeError("The process that opens files failed. Its traceback is above.")
    if status == -signal.SIGALRM:
        return Unreadable("This file takes too long to open.")
    return Unreadable("This file is broken: opening it crashed the reader.")


def _serve(seconds: int) -> None:
    """Until the parent's end of the pipe closes, however the parent ends."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the answers
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, args, options = pickle.load(sys.stdin.buffer)
        signal.alarm(seconds)  # with no handler it ends native code, too
        try:
            answer = function(*args, **options)
        except Unreadable as error:
            answer = error
        signal.alarm(0)
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
