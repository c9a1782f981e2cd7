"""Tags for the queue, the item page and the kinds' templates."""

import json
from datetime import datetime
from typing import Any

from django import template
from django.utils import timezone

from guards.findings import Candidate
from reviewqueue.review import highlights
from reviewqueue.review.editing.fields import Field
from reviewqueue.review.editing.sheet import Sheet
from reviewqueue.review.reasons import reason_title
from reviewqueue.review.tabs import COUNT_LIMIT

register = template.Library()
register.filter(reason_title)


@register.simple_tag
def marked_source(sheet: Sheet, tags: bool = False) -> str:
    return highlights.marked(sheet.source, sheet.marks["source"], tags=tags)


@register.simple_tag
def marked_text(sheet: Sheet, field: Field) -> str:
    """A field's own text, with the passages that evidence and findings point to."""
    text = field.value if isinstance(field.value, str) else field.text
    return highlights.marked(text, sheet.marks[field.name])


@register.simple_tag
def field_at(sheet: Sheet, *steps: object) -> Field | None:
    return sheet.fields.get(".".join(map(str, steps)))


@register.simple_tag
def evidence_at(sheet: Sheet, *steps: object) -> list[Candidate]:
    name = ".".join(map(str, steps))
    return [candidate for candidate in sheet.evidence if candidate.field == name]


@register.filter
def pairs(mapping: dict[str, Any]) -> list[tuple[str, Any]]:
    """In a template, `mapping.items` would be the value of a key named "items"."""
    return list(mapping.items())


@register.filter
def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)


@register.filter
def percent(share: float | None) -> int:
    return round((share or 0) * 100)


@register.filter
def capped(count: int) -> str:
    return f"{COUNT_LIMIT - 1}+" if count >= COUNT_LIMIT else str(count)


@register.filter
def age(moment: datetime) -> str:
    minutes = int((timezone.now() - moment).total_seconds() // 60)
    for unit, length in (("y", 525_600), ("d", 1440), ("h", 60), ("m", 1)):
        if minutes >= length:
            return f"{minutes // length}{unit}"
    return "now"
