"""The fields of an edit form, from the contract's JSON Schema and the output. What has no plain shape is JSON text."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from django.utils.formats import date_format

from guards import Finding
from reviewqueue.jobs import corrections
from reviewqueue.jobs.wording import field_title
from reviewqueue.workflows.kinds import Json

ABSENT: Any = object()
MAX_FIELDS = 1000
MAX_KEYS = 9  # a digit picks an option
LINE_LENGTH = 300
_SCALARS = {"string", "number", "integer", "boolean", "null"}
Path = tuple[str | int, ...]


class Option(NamedTuple):
    text: str  # as the input holds it
    title: str
    label: str = ""  # what the source calls it


@dataclass
class Field:
    name: str  # dotted, as findings and evidence name it; empty for the whole output
    path: Path
    schema: Json
    value: Any
    required: bool = True
    id: str = ""
    text: str = ""
    origin: str = ""
    error: str = ""  # the text could not be read
    read_as: str = ""  # the value, where the text spells it otherwise
    findings: list[Finding] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.text = self.spell(self.value)
        self.options = [Option(self.spell(value), self.in_words(value)) for value in self.choices]

    @property
    def input_name(self) -> str:
        return f"field.{self.name}"

    @property
    def title(self) -> str:
        return field_title([*self.path[:-1], self.schema.get("title") or self.path[-1]]) if self.path else "Result"

    @property
    def types(self) -> set[str]:
        named = self.schema.get("type", [])
        return {named} if isinstance(named, str) else set(named)

    @property
    def choices(self) -> list[Any]:
        if self.types - {"null"} == {"boolean"}:
            return [True, False, None] if "null" in self.types else [True, False]
        return self.schema.get("enum", [])

    @property
    def is_json(self) -> bool:
        return not self.choices and not (self.types and self.types <= _SCALARS - {"boolean"})

    @property
    def widget(self) -> str:
        if self.choices:
            return "choice" if len(self.choices) <= MAX_KEYS else "select"
        if self.is_json:
            return "json"
        several_lines = isinstance(self.value, str) and (len(self.value) > LINE_LENGTH or {*"\r\n"} & {*self.value})
        return "prose" if several_lines or self.schema.get("maxLength", 0) > LINE_LENGTH else "line"

    @property
    def outline(self) -> str:
        """The shape that JSON typed here must have."""
        return json.dumps(_outline(self.schema), ensure_ascii=False) if self.schema else ""

    def spell(self, value: Any) -> str:
        if value is ABSENT or (value is None and not self.is_json):
            return ""
        if isinstance(value, str) and not self.is_json:
            return value
        return json.dumps(value, ensure_ascii=False, indent=2 if self.is_json else None)

    def in_words(self, value: Any) -> str:
        if isinstance(value, bool | None):
            return {True: "Yes", False: "No", None: "None"}[value]
        if self.schema.get("format") == "date":
            with suppress(TypeError, ValueError):
                return date_format(date.fromisoformat(value), "j F Y")
        return self.spell(value)


def _outline(schema: Any) -> Any:
    match schema:
        case {"properties": dict(properties)}:
            return {key: _outline(inner) for key, inner in properties.items()}
        case {"items": items}:
            return [_outline(items)]
        case {"type": "integer" | "number"}:
            return 0
    return "…"


def whole(output: Any) -> Field:
    return Field("", (), {}, output)


def correction(name: str, schema: Json, value: Any) -> Field:
    """Empty until a person overrules code."""
    found = Field(name, (corrections.key(name),), schema, value)
    found.options = [Option(one.text, field_title([one.text]) if one.text else "As read") for one in found.options]
    return found


def fields_of(schema: Json, output: Json, *, hidden: set[str], by_id: bool) -> list[Field]:
    """Empty if only the whole can be edited. With `by_id`, an object in a list is named by its id, not its place."""

    def walk(part: Any, value: Any, path: Path, names: tuple[str, ...], required: bool) -> Iterator[Field]:
        part = _plain(part, schema)
        if isinstance(value, dict) and part.get("properties"):
            needed = part.get("required", [])
            for key in dict.fromkeys([*part["properties"], *needed, *value]):
                if not ((key in hidden and not path) or (by_id and key == "id")):
                    inner = part["properties"].get(key)
                    yield from walk(inner, value.get(key, ABSENT), (*path, key), (*names, key), key in needed)
        elif isinstance(value, list) and value and isinstance(part.get("items"), dict):
            for place, item in enumerate(value):
                name = item.get("id", place) if by_id and isinstance(item, dict) else place
                yield from walk(part["items"], item, (*path, place), (*names, str(name)), True)
        elif path:
            yield Field(".".join(names), path, part, value, required)

    found = list(walk(schema, output, (), (), True))
    return found if len({one.name for one in found}) == len(found) <= MAX_FIELDS else []


def _plain(part: Any, root: Json) -> Json:
    """The two forms that schema generators write: "this or null", and a reference to a definition."""
    if not isinstance(part, dict):
        return {}
    others = [branch for branch in part.get("anyOf", ()) if branch != {"type": "null"}]
    nullable = len(others) == 1 < len(part["anyOf"]) and isinstance(others[0], dict)
    part = others[0] | part if nullable else part
    match part.get("$ref", "").split("/"):
        case ["#", "$defs" | "definitions" as section, name] if isinstance(root.get(section, {}).get(name), dict):
            part = root[section][name] | part
    if nullable and isinstance(part.get("type"), str):
        return part | {"type": [part["type"], "null"]} | ({"enum": [*part["enum"], None]} if "enum" in part else {})
    return part
