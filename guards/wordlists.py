"""Word lists are TOML files under `guards/data`, so that adding a word or a language needs no code."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads(files("guards").joinpath("data", f"{name}.toml").read_text(encoding="utf-8"))
