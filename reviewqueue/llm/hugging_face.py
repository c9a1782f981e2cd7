"""Downloads a model's weights from Hugging Face and has Ollama convert them."""

import json
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# Both are read when the library is imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")

import huggingface_hub
import ollama
from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

from reviewqueue.llm.chat_formats import chat_format

DESCRIPTION_FILES = [
    "config.json",
    "generation_config.json",
    "tokenizer*.json",
    "tokenizer.model",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.*",
    "merges.txt",
    "chat_template.jinja",
    "modules.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
]
WEIGHT_FILES = ["model*.safetensors"]
PROGRESS_SECONDS = 10


class ImportFailed(Exception):
    pass


@contextmanager
def _download_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the library passes on those of each of its transports
        raise ImportFailed(f"Hugging Face: {error}") from error


def has_repository(name: str) -> bool:
    """Ollama's library has names of the form owner/model too."""
    with _download_errors():
        try:
            huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(name, "config.json"))
        except GatedRepoError:
            raise
        except RepositoryNotFoundError:
            return False
    return True


def import_model(client: ollama.Client, name: str, folder: Path, progress: Callable[[str], None]) -> None:
    _download(name, folder, DESCRIPTION_FILES)
    options = {} if (folder / "modules.json").exists() else chat_options(folder)
    progress(f"{name}: downloading from Hugging Face (once).")
    with _reporting(lambda: progress(f"{name}: {_megabytes(folder):,} MB downloaded.")):
        _download(name, folder, WEIGHT_FILES)
    progress(f"{name}: converting for Ollama.")
    with _reporting(lambda: progress(f"{name}: still converting; this takes a few minutes.")):
        paths = [path for pattern in DESCRIPTION_FILES + WEIGHT_FILES for path in folder.glob(pattern)]
        files = {path.relative_to(folder).as_posix(): client.create_blob(path) for path in paths}
        client.create(name.lower(), files=files, **options)


def chat_options(folder: Path) -> dict[str, Any]:
    if (separate := folder / "chat_template.jinja").exists():
        jinja = separate.read_text()
    else:
        jinja = str(json.loads((folder / "tokenizer_config.json").read_text()).get("chat_template"))
    if not (turns := chat_format(jinja)):
        raise ImportFailed("It has no chat template of a known family. Use its name in Ollama's library.")
    return {"template": turns.template, "parameters": {"stop": [turns.stop]}, "quantize": "q4_K_M"}


def _download(name: str, folder: Path, patterns: list[str]) -> None:
    with _download_errors():
        huggingface_hub.snapshot_download(name, local_dir=folder, allow_patterns=patterns, max_workers=1)


def _megabytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) // 10**6


@contextmanager
def _reporting(report: Callable[[], None]) -> Iterator[None]:
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(PROGRESS_SECONDS):
            report()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        done.set()
