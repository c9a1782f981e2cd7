"""Comparing values, not spellings."""

from decimal import Decimal
from typing import Any

from guards.evidence.invoice.names import same_name
from guards.evidence.invoice.tax_ids import compact
from guards.evidence.invoice.words import plain

MONEY_FIELDS = ("subtotal", "tax", "total")
ALWAYS_PRINTED = ("vendor", "invoice_date", "total")


def same(field: str, printed: Any, proposed: Any) -> bool:
    """Both must fit the contract."""
    if printed is None or proposed is None or printed == proposed:
        return bool(printed == proposed)
    if field in MONEY_FIELDS:
        return Decimal(str(printed)) == Decimal(str(proposed))
    if field == "vendor":
        return same_name(printed, proposed)
    if field == "tax_id":
        return compact(printed) == compact(proposed)
    return _bare(printed) == _bare(proposed)


def _bare(code: str) -> str:
    return "".join(plain(code).casefold().split()).removeprefix("#")
