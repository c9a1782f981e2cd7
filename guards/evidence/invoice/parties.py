"""The parts of a document that a label gives to the seller or to the buyer."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from guards.evidence.invoice.names import Name, name_in
from guards.evidence.invoice.sheet import Cell, Label, Sheet
from guards.evidence.invoice.words import find_terms, key
from guards.evidence.words import is_chinese

_BLOCK_ROWS = 9
_MOST_BLOCKS = 40
_UPRIGHT_ROWS = 5
_NOT_A_PARTY = (
    "number",
    "date",
    "tax_id",
    "tax",
    "total",
    "amount",
    "reference",
    "order",
    "other",
    "contact",
    "copy",
    "form",
    "short_form",
    "dated",
    "bank",
)
_MAIL_SENDER = re.compile(r":([^<@]*)<?[^@]*@(\S+)")
_AFTER_LABEL = re.compile(r"(?:\(s\)| Sr|[ .)]){0,8}(?::|$)")


class Block(NamedTuple):
    side: str  # seller, payee or buyer
    cells: list[Cell]
    name: Name | None


def find_blocks(sheet: Sheet) -> list[Block]:
    cells = dict.fromkeys(
        sheet.cell_at(term.start) for term in sheet.terms if not term.tags.isdisjoint(("seller", "buyer"))
    )
    heads = {cell: head for cell in cells if (head := _heading(sheet, cell))}
    blocks = []
    for cell, (label, end) in list(heads.items())[:_MOST_BLOCKS]:
        if label.has("seller") and _is_mail_header(sheet, cell):
            continue
        if label.has("filler") and len(label.text) < 3 and cell.row > min(sheet.money_rows, default=cell.row):
            continue  # a "To" below the sums addresses the payment, not the invoice
        side = next(side for side in ("buyer", "payee", "seller") if label.has(side))
        members = _members(sheet, cell, end, heads)
        name = _name(sheet, members, label, end)
        # "Attn" is the second line of an address, below the company.
        above = next(sheet.column(cell, -1, 1), None) if label.has("attention") else None
        if above and abs(above.left - cell.left) < 3 and (company := name_in(sheet, above)):
            # A typed note opens with its sender, but a page may open with a logo that has no text.
            opens_note = not above.row and (sheet.is_narrow or cell.row in sheet.after_blank)
            members, name = (members, name) if opens_note else ([above, *members], company)
        blocks.append(Block(side, members, name))
    return blocks + list(islice(_beside_upright_labels(sheet), _MOST_BLOCKS))


def _beside_upright_labels(sheet: Sheet) -> Iterator[Block]:
    """China's official form writes "buyer" and "seller" downwards, each to the left of its box."""
    for head in sheet.cells:
        if head.end - head.start > 1 or not is_chinese(sheet.text[head.start]):
            continue
        # Wide characters shift the columns of a line, so the label's next ones are known by their order in the row.
        place = _lone_characters(sheet, head.row).index(head) if len(sheet.rows[head.row]) < 12 else 12
        rows = range(head.row, min(len(sheet.rows), head.row + _UPRIGHT_ROWS))
        column = [cell for row in rows for cell in _lone_characters(sheet, row)[place : place + 1]]
        terms = find_terms("".join(sheet.text[cell.start] for cell in column))
        for side in terms[0].tags & {"seller", "buyer"} if terms else ():
            besides = (sheet.beside(cell) for cell in column)
            members = [cell for cell in besides if cell and cell.end - cell.start > 1]
            yield Block(side, members, _name(sheet, members, Label(), 0))


def _lone_characters(sheet: Sheet, row: int) -> list[Cell]:
    return [cell for cell in sheet.rows[row][:12] if cell.end - cell.start == 1 and is_chinese(sheet.text[cell.start])]


def _is_mail_header(sheet: Sheet, cell: Cell) -> bool:
    """ "From: Ann Lee <ann@larch.example>" names a person, "From: Larch <bills@larch.example>" the seller."""
    match = _MAIL_SENDER.search(sheet.text, cell.start, min(sheet.rows[cell.row][-1].end, cell.start + 150))
    return match is not None and key(match[1])[:5] not in key(match[2])


def _heading(sheet: Sheet, cell: Cell) -> tuple[Label, int] | None:
    """The label that opens a party's block, and where it ends."""
    terms = sheet.terms_in(cell.start, min(cell.end, cell.start + 60))
    for term in terms[:5]:
        label = sheet.label(cell.start, term.end)
        if label.unknown or label.has(*_NOT_A_PARTY) or any(map(str.isdigit, label.text)):
            return None
        if not label.has("seller", "buyer"):
            continue
        if match := _AFTER_LABEL.match(sheet.masked, term.end, cell.end):
            return label, match.end()
        # "Bill to Acme" and "Herr Meier" need no colon, but "To our customers" and "Supplier Direct" open no block.
        following = terms[terms.index(term) + 1 :]
        is_phrase = " " in sheet.text[term.start : term.end] and not term.tags.isdisjoint(("seller", "buyer"))
        plainly = is_phrase or ("buyer" in term.tags and term.tags.isdisjoint(("filler", "customer")))
        if plainly and following and not following[0].tags:
            return label, term.end
    return None


def _members(sheet: Sheet, head: Cell, end: int, heads: dict[Cell, tuple[Label, int]]) -> list[Cell]:
    members, anchors = [head], [head]
    beside = sheet.beside(head)
    if end < head.end:
        anchors.append(head._replace(left=head.left + end - head.start))
    elif beside and beside not in heads and name_in(sheet, beside) and not _opens_column(sheet, head):
        members.append(beside)
        anchors = [beside, head]
    for row in range(head.row + 1, min(len(sheet.rows), head.row + 1 + _BLOCK_ROWS)):
        if row in sheet.after_blank and len(members) > 1:
            break
        cell = next((c for a in anchors for c in sheet.rows[row][:12] if _under(a, c)), None)
        cell = cell or sheet.paired(head, row)
        if cell is None:
            continue
        label = sheet.label_of(cell)
        if cell in heads and len(members) > 1 and _other_side(heads[cell][0], heads[head][0]):
            break
        if label.has("heading", "total", "bank") or (label.has("invoice", "date") and not label.unknown):
            break
        if sheet.has_price(cell):
            break
        members.append(cell)
        if sheet.masked[cell.end - 1] in ":." and not label.unknown and (value := sheet.beside(cell)):
            members.append(value)
    return members


def _other_side(one: Label, other: Label) -> bool:
    return one.has("buyer") != other.has("buyer")


def _opens_column(sheet: Sheet, head: Cell) -> bool:
    below = next(sheet.column(head, 1, 1), None)
    return bool(below and abs(below.left - head.left) <= 2 and name_in(sheet, below))


def _under(anchor: Cell, cell: Cell) -> bool:
    return -4 <= cell.left - anchor.left <= 6 or abs(cell.right - anchor.right) <= 1 < anchor.left


def _name(sheet: Sheet, members: list[Cell], label: Label, end: int) -> Name | None:
    found = []
    wanted = True
    for cell in members[:8]:
        start = max(end, cell.start)
        colon = sheet.masked.find(":", start, min(cell.end, start + 30))
        if colon >= 0:
            field = sheet.label(start, colon)
            wanted, start = field.has("name") and not field.unknown, colon + 1
        if wanted and start < cell.end and (name := name_in(sheet, cell, start, label.text)):
            # Two lines below the label, "Whitefield, Bangalore" is the address of a name that is missing.
            is_address = cell.row > members[0].row + 1 and sheet.masked.startswith(", ", name.span.end)
            found += [name] if name.legal or not is_address else []
        wanted = wanted or start < cell.end or colon < 0
    first = found[0] if found else None
    return next((name for name in found[:2] if name.legal and first and name.cell.row - first.cell.row <= 1), first)
