"""Fields named by dotted paths must have values that stand in the input."""

import json
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

from guards.checks.contract import MAX_FINDINGS
from guards.checks.known_keys import Shape
from guards.evidence.values import Values
from guards.evidence.words import words_in
from guards.findings import Finding, Span

_ARTICLES = {"a", "an", "single", "一"}


class Lookup(NamedTuple):
    field: str  # dotted, with list positions
    value: Any
    span: Span | None


def leaves(value: Any, steps: tuple[str, ...] = (), path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Every plain value at or below `steps`, with its dotted path. Lists are passed through."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from leaves(item, steps, (*path, str(index)))
    elif isinstance(value, dict):
        for key in (steps[:1] if steps[0] in value else ()) if steps else value:
            yield from leaves(value[key], steps[1:], (*path, str(key)))
    else:
        yield ".".join(path), value


def as_text(input: dict[str, Any], *, labels: bool = True) -> str:
    """A line for each value. Without `labels` the names are blanked out, and every value keeps its place."""
    values = [(path, value if isinstance(value, str) else json.dumps(value)) for path, value in leaves(input)]
    if len(values) == 1:
        return values[0][1]
    return "\n".join(f"{path if labels else ' ' * len(path)}: {text}" for path, text in values)


def schema_has(schema: dict[str, Any], path: str) -> bool:
    """Whether the contract would keep a value there, with or without a list at each step."""
    shape, steps = Shape([schema], schema), path.split(".")
    left_out: dict[str, Any] = {}
    for lists in product((False, True), repeat=len(steps)):
        probe: Any = None
        for step, in_list in zip(reversed(steps), lists, strict=True):
            probe = [{step: probe}] if in_list else {step: probe}
        shape.without_new_keys(probe, "", left_out)
    return not left_out


def look_up(paths: Iterable[str], input: dict[str, Any], proposal: Any) -> list[Lookup]:
    """Null says that the input has no such value, so it is left out. Empty text is found nowhere."""
    values = Values(as_text(input, labels=False))
    claimed = dict(leaf for path in paths for leaf in leaves(proposal, tuple(path.split("."))))
    found = []
    for field, value in claimed.items():
        if isinstance(value, bool):
            found.append(Lookup(field, value, None))
        elif value is not None:
            span = values.find(value) or (_article(values, proposal, field) if value == 1 else None)
            found.append(Lookup(field, value, span))
    return found


def _article(values: Values, proposal: Any, field: str) -> Span | None:
    """In "a lamp" the article is the quantity 1, but only for the item that is a lamp."""
    item = proposal
    for step in field.split(".")[:-1]:
        item = item[int(step)] if isinstance(item, list) else item.get(step, {})
    for sibling in item.values() if isinstance(item, dict) else ():
        if isinstance(sibling, str) and sibling and (span := values.find(sibling)):
            for word in words_in(values.text, Span(max(0, span.start - 24), span.start))[-2:]:
                if word.text in _ARTICLES:
                    return word.span
    return None


def not_in_input(lookups: list[Lookup]) -> Iterator[Finding]:
    for field, value, _ in [lookup for lookup in lookups if lookup.span is None][:MAX_FINDINGS]:
        shown = json.dumps(value, ensure_ascii=False)[:200]
        if isinstance(value, bool):
            message = f"“{field}” is a yes or no, which cannot be looked up in the input."
            yield Finding("shape_only", field, message, severity="warning")
        else:
            yield Finding("not_grounded", field, f"“{field}” is {shown}, which the input does not say.", value=shown)
