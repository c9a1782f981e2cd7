"""Which keys a JSON Schema knows of, at each depth, so that new ones can be named and left out."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]
_ANYTHING: Schema = {"additionalProperties": True}


class Shape:
    """All the subschemas that may apply at one place. Children are made on demand, since schemas can recurse."""

    def __init__(self, schemas: list[Any], root: Schema) -> None:
        seen: set[int] = set()
        self._root = root
        self._schemas = [part for schema in schemas for part in _parts(schema, root, seen)]
        self._children: dict[str | int, Shape] = {}

    @cached_property
    def _named(self) -> frozenset[str]:
        return frozenset(key for s in self._schemas for group in ("properties", "required") for key in s.get(group, ()))

    @cached_property
    def _patterns(self) -> list[tuple[str, Any]]:
        return [pair for s in self._schemas for pair in s.get("patternProperties", {}).items()]

    @cached_property
    def _for_other_keys(self) -> list[Any]:
        keywords = ("additionalProperties", "unevaluatedProperties")
        return [s[keyword] for s in self._schemas for keyword in keywords if s.get(keyword, False) is not False]

    @cached_property
    def _positions(self) -> list[list[Any]]:
        return [s[k] for s in self._schemas for k in ("prefixItems", "items") if isinstance(s.get(k), list)]

    @cached_property
    def _is_open(self) -> bool:
        """A schema that lists no properties describes a free-form object, in which no key is new."""
        listed = any("properties" in s or s.get("additionalProperties") is False for s in self._schemas)
        return bool(self._for_other_keys) or not listed

    def _of_key(self, key: str) -> "Shape | None":
        if key in self._children:
            return self._children[key]
        schemas = [schema for pattern, schema in self._patterns if _matches(pattern, key)]
        if key in self._named:
            schemas += [s["properties"][key] for s in self._schemas if key in s.get("properties", ())]
            return self._children.setdefault(key, Shape(schemas, self._root))
        return Shape(schemas or self._for_other_keys, self._root) if schemas or self._is_open else None

    def _of_item(self, index: int) -> "Shape":
        index = min(index, max(map(len, self._positions))) if self._positions else 0
        if index not in self._children:
            schemas = [schemas[index] for schemas in self._positions if index < len(schemas)]
            schemas += [s.get(keyword) for s in self._schemas for keyword in ("items", "additionalItems")]
            self._children[index] = Shape(schemas, self._root)
        return self._children[index]

    def without_new_keys(self, value: Any, prefix: str, new: dict[str, Any]) -> Any:
        """A copy of `value`; what was left out goes into `new` by its dotted path, list positions omitted."""
        if isinstance(value, list):
            return [self._of_item(index).without_new_keys(item, prefix, new) for index, item in enumerate(value)]
        if not isinstance(value, dict) or not self._schemas:
            return value
        kept = {}
        for key, item in value.items():
            if (child := self._of_key(key)) is None:
                new.setdefault(prefix + key, item)
            else:
                nested = isinstance(item, dict | list)
                kept[key] = child.without_new_keys(item, f"{prefix}{key}.", new) if nested else item
        return kept


def _matches(pattern: str, key: str) -> bool:
    try:
        return bool(re.search(pattern, key))
    except re.error:  # valid in JSON Schema but not in Python: keep the key, and the validator decides
        return True


def _parts(schema: Any, root: Schema, seen: set[int]) -> Iterator[Schema]:
    if not isinstance(schema, dict) or id(schema) in seen:
        return
    seen.add(id(schema))
    yield schema
    inner = [part for keyword in ("allOf", "anyOf", "oneOf") for part in schema.get(keyword, ())]
    inner += [schema.get(keyword) for keyword in ("if", "then", "else")]
    inner += [part for keyword in ("dependentSchemas", "dependencies") for part in schema.get(keyword, {}).values()]
    inner += [_follow(schema[keyword], root) for keyword in ("$ref", "$dynamicRef") if keyword in schema]
    for part in inner:
        yield from _parts(part, root, seen)


def _follow(reference: str, root: Schema) -> Any:
    """The target of a JSON Pointer. Behind any other reference every key is kept: nothing may be lost."""
    if reference != "#" and not reference.startswith("#/"):
        return _ANYTHING
    target: Any = root
    try:
        for step in unquote(reference).split("/")[1:]:
            target = target[int(step) if isinstance(target, list) else step.replace("~1", "/").replace("~0", "~")]
    except (LookupError, TypeError, ValueError):
        return _ANYTHING
    return target
