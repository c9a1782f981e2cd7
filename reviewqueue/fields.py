"""Column types that several apps share."""

import os
import time
from typing import Any
from uuid import UUID

from django.db import models
from psycopg.types.json import Json


class OrderedJSONField(models.JSONField):
    """`json`, not `jsonb`, which sorts keys: prompts, forms and spans all depend on their order."""

    def db_type(self, connection: Any) -> str:
        return "json"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> Any:
        return Json(value)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return value  # psycopg has parsed it


def time_ordered_id() -> UUID:
    """A version 7 UUID: new rows land together at the end of an index."""
    bits = (time.time_ns() // 1_000_000) << 80 | int.from_bytes(os.urandom(10))
    return UUID(int=bits & ~(0xF << 76 | 0x3 << 62) | 0x7 << 76 | 0x2 << 62)
