"""After a call has timed out, a short probe goes before the next, so a hung Ollama costs no job a full timeout."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from reviewqueue import config

PROBE_SECONDS = 15
# Then a real call gets its whole time again: a model that is slow to load would fail every probe.
SUSPICION_SECONDS = 300


@dataclass
class Suspicion:
    ends: float = 0
    next_probe: float = 0

    def raise_it(self) -> None:
        self.ends, self.next_probe = time.monotonic() + SUSPICION_SECONDS, 0

    def holds(self, answers_within: Callable[[float], bool]) -> bool:
        if time.monotonic() >= self.ends:
            return False
        if time.monotonic() < self.next_probe:
            return True
        seconds = min(PROBE_SECONDS, config.model_timeout())
        if answers_within(seconds):
            self.ends = 0
            return False
        self.next_probe = time.monotonic() + seconds
        return True
