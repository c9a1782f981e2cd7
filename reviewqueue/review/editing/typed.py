"""What a person typed or selected, as a value: dates and amounts in any printed spelling, unless it is ambiguous."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from guards import plain_json
from guards.evidence.amounts import find_amounts
from guards.evidence.dates import find_dates
from reviewqueue.review.editing.fields import ABSENT, Field

_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_PLAIN_NUMBER = re.compile(r"-?\d{1,29}(\.\d{1,29})?", re.ASCII)


class NotUnderstood(ValueError):
    """Its message tells the person what to type."""


def read(field: Field, text: str, date_order: str | None = None) -> Any:
    """ABSENT leaves the field out."""
    if not text.strip():
        return _nothing(field)
    if field.choices:
        return next((value for value in field.choices if field.spell(value) == text), text)
    if field.is_json:
        return _json(text)
    if field.schema.get("format") == "date":
        return _date(field, text, date_order)
    # Text or a number, where the text must follow a pattern, is money.
    if field.types & {"number", "integer"} and ("string" not in field.types or "pattern" in field.schema):
        return _as_type(field, _amount(text, whole="number" not in field.types))
    if field.widget == "prose":
        return text
    is_code = field.schema.get("pattern", "").startswith("^[A-Z]{")
    return text.strip().upper() if is_code else text.strip()


def _nothing(field: Field) -> Any:
    if "null" in field.types or None in field.choices:
        return None
    if not field.required:
        return ABSENT
    if "string" in field.types or "" in field.choices:
        return ""
    raise NotUnderstood("This needs a value.")


def _json(text: str) -> Any:
    try:
        return plain_json.loads(text)
    except plain_json.NotPlainJson as error:
        raise NotUnderstood(f"This {error.reason}.") from None


def _date(field: Field, text: str, order: str | None) -> str:
    found = find_dates(unicodedata.normalize("NFKC", text))
    if len(found) != 1:
        raise NotUnderstood("Write one date, such as 23 March 2026 or 2026-03-23.")
    readings = found[0].readings
    days = sorted({reading.iso for reading in readings if reading.order == order} or {one.iso for one in readings})
    if len(days) > 1:
        first, second = map(field.in_words, days)
        raise NotUnderstood(f"This could be {first} or {second}. Write the month as a word.")
    return days[0]


def _amount(text: str, *, whole: bool) -> Decimal:
    text = re.sub(r"^[-−–]\s*", "-", " ".join(unicodedata.normalize("NFKC", text).upper().split()))
    if _PLAIN_NUMBER.fullmatch(text) and not _EITHER_WAY.fullmatch(text.lstrip("-")):
        return Decimal(text)
    found = find_amounts(text)
    if len(found) != 1:
        raise NotUnderstood("Write one number, such as 1234.50.")
    amount, (start, end, _) = found[0], found[0].span
    # Any other word may change the value, as in "1.5k" or "2 million".
    if re.sub(r"CR$|[-−–+(). ]", "", f"{text[:start]} {text[end:]}".replace(amount.mark, "", 1)):
        raise NotUnderstood("Write only the number, such as 1234.50.")
    if not whole and _EITHER_WAY.fullmatch(figures := text[start:end]):
        large, small = re.sub("[.,]", "", figures), figures.replace(",", ".")
        raise NotUnderstood(f"This could be {large} or {small}. Write {large}, or {small}0.")
    return amount.value


def _as_type(field: Field, amount: Decimal) -> str | int | float:
    if "string" in field.types:
        return f"{amount:f}"
    if amount == int(amount):
        return int(amount)
    if "number" not in field.types:
        raise NotUnderstood("Write a whole number.")
    return float(amount)
