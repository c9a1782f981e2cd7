"""What the benchmarks share: clocks, percentiles and a throwaway installation."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from reviewqueue import config
from reviewqueue.llm.install import ensure_model
from reviewqueue.local.services import connected
from tests.stack import Stack


def seconds(call: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def milliseconds(value: float) -> str:
    return f"{value * 1000:,.{3 if value < 0.001 else 1}f} ms"


@contextmanager
def throwaway_stack(**environment: str | None) -> Iterator[Stack]:
    """The real processes, with an Ollama that answers at once unless OLLAMA_HOST is given."""
    for name in ("DATABASE_URL", "REDIS_URL"):  # never fill a real installation's database
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder), **environment) as stack:
        yield stack


@contextmanager
def real_models() -> Iterator[None]:
    with connected(ollama=True):
        for name in (config.chat_model(), config.embedding_model()):
            ensure_model(name)
        yield
