"""JSON that every database and receiver can take: what parsers let through but should not."""

import json
import re
from typing import Any

MAX_DEPTH = 32
MAX_NUMBER = 10**30
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class NotPlainJson(ValueError):
    def __init__(self, reason: str, path: tuple[str | int, ...] = ()) -> None:
        super().__init__(reason)
        self.reason = reason
        self.path = path

    @property
    def field(self) -> str:
        return storable(".".join(map(str, self.path)))


def storable(text: str) -> str:
    """Text with NUL and lone surrogates replaced one for one, so that offsets hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def escaped(text: str) -> str:
    """A model's raw text with the same spelt as JSON escapes: it can be stored, and is still refused as JSON."""
    return _UNSTORABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def require_plain(value: Any, depth: int = 1) -> None:
    if isinstance(value, str):
        if _UNSTORABLE.search(value):
            raise NotPlainJson("holds a NUL character or a lone surrogate")
    elif isinstance(value, dict | list):
        if depth > MAX_DEPTH:
            raise NotPlainJson(f"is nested more than {MAX_DEPTH} levels deep")
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            try:
                require_plain(key)
                require_plain(item, depth + 1)
            except NotPlainJson as error:
                error.path = (key, *error.path)
                raise
    elif isinstance(value, int | float):
        if not abs(value) < MAX_NUMBER:  # NaN fails every comparison
            raise NotPlainJson("is not a finite number below 1e30")
    elif value is not None:
        raise NotPlainJson("is not a JSON value")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise NotPlainJson("names one key twice")
    return found


def parse(text: str | bytes) -> Any:
    """Strict parsing alone; `require_plain` checks the values."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except NotPlainJson:
        raise
    except RecursionError:
        raise NotPlainJson(f"is nested more than {MAX_DEPTH} levels deep") from None
    except ValueError as error:
        raise NotPlainJson(f"is not valid JSON ({error})") from None


def loads(text: str | bytes) -> Any:
    value = parse(text)
    require_plain(value)
    return value
