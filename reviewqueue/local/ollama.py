"""A private Ollama on loopback. Its models are in the cache, so a new home needs no new import."""

import os
import sys
from contextlib import AbstractContextManager
from pathlib import Path

import psutil

from reviewqueue import config
from reviewqueue.local import programs
from reviewqueue.local.server import LOOPBACK, Server, answers_ok

# On Linux the solver would otherwise be free to take a CUDA build of several gigabytes.
PACKAGE = "ollama >=0.24 cpu*" if sys.platform == "linux" else "ollama >=0.24"


class Ollama(Server):
    name = "Ollama"
    variable = "OLLAMA_HOST"

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    def launch(self) -> None:
        tools = programs.installed("ollama", PACKAGE, otherwise=self.advice)
        tuning = {"OLLAMA_KEEP_ALIVE": "-1", "OLLAMA_NUM_PARALLEL": str(_slots())}
        fixed = {
            "HOME": str(self.folder),
            "OLLAMA_HOST": self.url,
            "OLLAMA_MODELS": str(config.models()),
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_NOPRUNE": "1",  # another home's Ollama may be half way through an import
        }
        self.spawn([tools / "ollama", "serve"], cwd=self.folder, env=tuning | dict(os.environ) | fixed)

    def answers(self) -> bool:
        return answers_ok(self.url, "/api/version")


def _slots() -> int:
    """Each slot keeps its own prompt prefix, and costs 768 MB with the default model and context.

    Three leave one free for a short question beside the two invoices that a worker reads at once.
    OLLAMA_MULTIUSER_CACHE would spread prefixes over the slots better, but crashes this model's runner in 0.24.
    """
    gigabytes = psutil.virtual_memory().total / 2**30
    return 3 if gigabytes > 11 else 2 if gigabytes > 7 else 1


def running(home: Path) -> AbstractContextManager[str]:
    return Ollama(home).running()
