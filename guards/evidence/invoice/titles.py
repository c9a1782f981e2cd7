"""What a document calls itself."""

import re
from typing import NamedTuple

from guards.evidence.invoice.sheet import Cell, Sheet
from guards.findings import Span

_KINDS = {"not_invoice": "other", "credit": "credit_note", "invoice": "invoice", "receipt": "receipt"}
_IN_A_FIELD = ("date", "total", "amount", "due", "other", "address", "buyer", "customer", "reference", "form")
_ORDINAL = re.compile(r"^\d(?:\. |st|nd|rd|th)")
_VALUE = re.compile(r"(?<=[ :#])[A-Z]{1,4}[-/]?\d|[\d\x01]")  # the letters of AV-0044 are no word
_WORDS = {*_KINDS, "statement"}
_HEAD_ROWS = 30


class Title(NamedTuple):
    kind: str = ""  # invoice, receipt, credit_note or other; empty if it does not say
    span: Span | None = None
    row: int | None = None


def read_title(sheet: Sheet) -> Title:
    for term in sheet.terms if "disclaimer" in sheet.tags else ():
        if "disclaimer" in term.tags:
            return Title("other", Span(term.start, term.end), sheet.cell_at(term.start).row)
    cells = dict.fromkeys(sheet.cell_at(term.start) for term in sheet.terms if not term.tags.isdisjoint(_WORDS))
    titles = [found for cell in cells if cell.row < _HEAD_ROWS and (found := _as_title(sheet, cell))]
    if not titles:
        return Title()
    # An invoice may list "Delivery note 77" among its references, and a delivery note "Invoice no. 12".
    return min(titles, key=lambda found: (found[0], found[1].kind in ("invoice", "receipt") and not found[0]))[1]


def _as_title(sheet: Sheet, cell: Cell) -> tuple[int, Title] | None:
    """The title, and how much else is in its cell: 0 for a heading by itself."""
    text = _ORDINAL.sub("   ", sheet.masked[cell.start : min(cell.end, cell.start + 80)])
    figures = match.start() if (match := _VALUE.search(text)) else None
    label = sheet.label(cell.start, cell.start + (len(text) if figures is None else figures))
    kind = next((kind for tag, kind in _KINDS.items() if label.has(tag)), None)
    if label.has("self_billed"):
        kind = "invoice"  # which German also calls a Gutschrift
    if label.has("statement") and figures is None and len(label.text.split()) == 1:
        kind = "other"
    if not kind or label.has(*_IN_A_FIELD) or label.unknown > 3 or cell.row in sheet.money_rows:
        return None
    if text[:1].islower() and label.text.islower() and " " in label.text:
        return None  # "on receipt"
    is_field = figures is not None or label.has("number") or text.endswith(":")
    if kind == "other" and not is_field and len(sheet.rows[cell.row]) > 2:
        return None  # a column's heading
    title = Title(kind, cell.span, cell.row)
    if kind == "receipt" and label.unknown:
        return 4, title
    if not is_field:
        return (0, 2, 2, 4)[label.unknown] if not text.endswith(".") else 4, title
    if kind == "other" and cell.row > 2 and not sheet.tags.isdisjoint(("invoice", "credit")):
        return 3, title
    return (1 if label.unknown <= 1 else 2), title
