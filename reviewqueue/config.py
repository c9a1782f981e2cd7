"""The installation's settings, from the environment. Read on each call: `up` sets some after this is imported."""

import os
from pathlib import Path

DEFAULT_CHAT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
DEFAULT_EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def home() -> Path:
    """Everything that is this installation's own: database, secrets, logs."""
    return Path(os.environ.get("REVIEWQUEUE_HOME") or "~/.local/share/reviewqueue").expanduser().resolve()


def cache() -> Path:
    """What can be downloaded again, shared between homes: programs and models."""
    return Path(os.environ.get("REVIEWQUEUE_CACHE") or "~/.cache/reviewqueue").expanduser().resolve()


def models() -> Path:
    """The private Ollama's models."""
    return cache() / "models"


def ollama_url() -> str:
    """Ollama's own variable, which people also write as `host` or `host:port`."""
    host = (os.environ.get("OLLAMA_HOST") or "127.0.0.1").rstrip("/")
    if "://" in host:
        return host
    return f"http://{host}" if host.rpartition(":")[2].isdigit() else f"http://{host}:11434"


def chat_model() -> str:
    return os.environ.get("REVIEWQUEUE_MODEL") or DEFAULT_CHAT_MODEL


def embedding_model() -> str:
    return os.environ.get("REVIEWQUEUE_EMBEDDING_MODEL") or DEFAULT_EMBEDDING_MODEL


def context_size() -> int:
    return int(os.environ.get("REVIEWQUEUE_CONTEXT") or 4096)


def model_threads() -> int:
    """0 leaves it to Ollama, which counts the host's cores even in a container that may use fewer."""
    return int(os.environ.get("REVIEWQUEUE_MODEL_THREADS") or 0)


def model_timeout() -> float:
    return float(os.environ.get("REVIEWQUEUE_MODEL_TIMEOUT") or 180)
