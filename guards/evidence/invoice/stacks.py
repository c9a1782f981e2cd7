"""Text that was copied column by column: some labels, one to a line, and then as many amounts."""

from itertools import groupby

from guards.evidence.invoice.roles import role_of
from guards.evidence.invoice.sheet import Label, Sheet


def stacked_labels(sheet: Sheet) -> dict[int, Label]:
    """By the row of each amount."""
    bare = [row for row in sorted(sheet.money_rows) if len(sheet.rows[row]) == 1 and not sheet.label_of_row(row).speaks]
    found: dict[int, Label] = {}
    for _, pairs in groupby(enumerate(bare), key=lambda pair: pair[1] - pair[0]):
        rows = [row for _, row in pairs]
        above = [row - len(rows) for row in rows]
        if len(rows) > 1 and all(_is_label(sheet, row) for row in above) and not _is_label(sheet, above[0] - 1):
            found |= {row: sheet.label_of_row(row - len(rows)) for row in rows}
    return found


def _is_label(sheet: Sheet, row: int) -> bool:
    if row < 0 or row in sheet.money_rows or len(sheet.rows[row]) > 1:
        return False
    return role_of(sheet.label_of_row(row)) not in ("", "count")
