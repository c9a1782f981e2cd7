"""Contract findings for people who do not program. The API, the model's retry and drift keep the exact message."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from importlib import resources
from typing import Any

from django.utils.text import Truncator

from guards import Finding
from guards.findings import CONTRACT_MISMATCHES, NEW_KEY
from guards.plain_json import storable

LONGEST_VALUE = 60
_GUARDS = {*CONTRACT_MISMATCHES, NEW_KEY, "not_grounded", "shape_only"}
_RULES = tomllib.loads(resources.files(__package__).joinpath("wording.toml").read_text(encoding="utf-8"))["rules"]
_POSITION = re.compile(r"0|[1-9]\d{0,2}")
_IN_WORDS = {"null": "empty", "true": "yes", "false": "no", "[": "a list", "{": "a set of fields"}


def in_plain_words(finding: Finding, schema: Mapping[str, Any], *, under_its_field: bool = False) -> str:
    """Other guards' messages are plain as they are."""
    # A mismatch that only warns is in an answer that was set aside, not in the value shown.
    is_set_aside = finding.guard in CONTRACT_MISMATCHES and finding.severity == "warning"
    subject = "" if not (under_its_field and finding.field) else "The model's value" if is_set_aside else "This"
    for rule in _RULES if finding.guard in _GUARDS else ():
        if found := re.search(rule["pattern"], finding.message, re.DOTALL):
            named = f"“{title_in(schema, finding.field)}”" if finding.field else "The answer"
            return f"{subject or named} {rule['say'].format(*found.groups(), value=_spell(finding.value or 'null'))}"
    return re.sub(f"^“{re.escape(finding.field or '')}”", subject, finding.message) if subject else finding.message


def title_in(schema: Mapping[str, Any], name: str) -> str:
    """Of a field as findings name it."""
    if isinstance(shape := schema.get("properties", {}).get(name), dict) and shape.get("title"):
        return field_title([shape["title"]])
    return field_title(int(step) if _POSITION.fullmatch(step) else step for step in name.split("."))


def field_title(steps: Iterable[str | int]) -> str:
    """People count the entries of a list from 1."""
    title = " · ".join(str(step + 1) if isinstance(step, int) else step.replace("_", " ") for step in steps)
    return title[:1].upper() + title[1:]


def _spell(value: str) -> str:
    """`value` is JSON, perhaps cut short."""
    if not value.startswith('"'):
        return _IN_WORDS.get(value) or _IN_WORDS.get(value[0], value)
    try:
        text = storable(json.loads(value))
    except ValueError:
        text = value[1:]
    return f"“{Truncator(text).chars(LONGEST_VALUE)}”"
