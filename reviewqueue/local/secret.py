"""Secrets that are generated once and kept in the home."""

import os
import secrets
from pathlib import Path

from reviewqueue import config
from reviewqueue.local.locks import locked


def private_folder(path: Path) -> Path:
    """A folder that already exists is the user's, and keeps its permissions."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def write_private(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.new")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def kept_secret(path: Path) -> str:
    if not path.exists():
        with locked(private_folder(path.parent) / f"{path.name}.lock"):
            if not path.exists():
                write_private(path, secrets.token_hex(32))
    return path.read_text().strip()


def secret_key_file() -> Path:
    return config.home() / "secret_key"


def secret_key() -> str:
    return os.environ.get("SECRET_KEY") or kept_secret(secret_key_file())
