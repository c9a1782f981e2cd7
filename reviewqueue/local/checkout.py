"""Tests and benchmarks are in the repository, not in the installed package."""

import os
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[2]


def run_module(name: str, arguments: list[str]) -> NoReturn:
    if not (ROOT / "run").is_file():
        raise SystemExit("This command needs a checkout: clone the repository and use ./run there.")
    os.chdir(ROOT)
    os.execv(sys.executable, [sys.executable, "-m", name, *arguments])
