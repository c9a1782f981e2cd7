"""Gets a model into Ollama: imported from Hugging Face, or pulled from Ollama's library."""

import hashlib
import logging
import re
import shutil
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING

import httpx
from filelock import FileLock

from reviewqueue import config
from reviewqueue.llm.client import ModelUnavailable, installed_models

if TYPE_CHECKING:
    import ollama

log = logging.getLogger(__name__)
Progress = Callable[[str], None]

HUGGING_FACE_NAME = re.compile(r"[\w-]+/[\w.-]+")
FIRST_RETRY_SECONDS = 30
LAST_RETRY_SECONDS = 1800


class InstallFailed(ModelUnavailable):
    """The message says what to do."""


def has_model(name: str) -> bool:
    return name.lower().removesuffix(":latest") in installed_models(config.ollama_url())


def _to_stderr(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def ensure_model(name: str, progress: Progress = _to_stderr) -> None:
    """Raises ModelUnavailable when Ollama is down or the model cannot be had."""
    if has_model(name):
        return
    # Imported late: a worker that never installs a model should not carry these libraries.
    import ollama

    from reviewqueue.llm import hugging_face

    downloads = config.cache() / "downloads" / hashlib.sha256(name.lower().encode()).hexdigest()[:16]
    try:
        downloads.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(downloads.parent / "import.lock"):
            if has_model(name):
                return
            client = ollama.Client(config.ollama_url(), trust_env=False)
            if HUGGING_FACE_NAME.fullmatch(name) and hugging_face.has_repository(name):
                hugging_face.import_model(client, name, downloads, progress)
                _remove_leftovers(downloads)
            else:
                _pull(client, name, progress)
    except (ollama.ResponseError, httpx.HTTPError, hugging_face.ImportFailed, OSError) as error:
        raise InstallFailed(
            f"Could not install the model {name}: {str(error).strip()[:400]}\n"
            f"Check the name, the network connection and the free space in {config.cache()}. "
            "Or set REVIEWQUEUE_MODEL (REVIEWQUEUE_EMBEDDING_MODEL for embeddings) to a model that Ollama has."
        ) from error
    progress(f"The model {name} is ready.")


def _pull(client: "ollama.Client", name: str, progress: Progress) -> None:
    said = ""
    for step in client.pull(name, stream=True):
        share = f" {10 * (10 * (step.completed or 0) // step.total)}%" if step.total else ""
        if (message := f"{name}: {step.status}{share}") != said:
            progress(said := message)


def _remove_leftovers(downloads: Path) -> None:
    """An import leaves three copies of the original weights, each three times the size of the finished model."""
    shutil.rmtree(downloads)
    folder = config.models()
    in_use = "".join(path.read_text() for path in (folder / "manifests").rglob("*") if path.is_file())
    for blob in (folder / "blobs").glob("sha256-" + "?" * 64):
        if blob.name.removeprefix("sha256-") not in in_use:
            blob.unlink()


_installers: dict[str, threading.Thread] = {}
_starting = threading.Lock()


def ensure_in_background(name: str) -> None:
    """Returns at once. One thread per model keeps trying, ever more slowly, until the model is there."""
    with _starting:
        if name not in _installers or not _installers[name].is_alive():
            _installers[name] = threading.Thread(target=keep_trying, args=[name], daemon=True)
            _installers[name].start()


def keep_trying(name: str) -> None:
    pause = FIRST_RETRY_SECONDS
    while True:
        try:
            return ensure_model(name)
        except ModelUnavailable as error:
            log.warning("%s\nTrying again in %d seconds.", error, pause)
        sleep(pause)
        pause = min(2 * pause, LAST_RETRY_SECONDS)
