"""Who issued the document."""

import re

from guards.evidence.invoice.answer import Answer, distinct, unsettled
from guards.evidence.invoice.names import Name, is_form, name_in, whole
from guards.evidence.invoice.parties import Block
from guards.evidence.invoice.sheet import Cell, Sheet
from guards.evidence.invoice.words import key

_HEAD_ROWS = 12
_FOOT_ROWS = 8
_MOST_NAMES = 40
_DOMAIN = re.compile(r"(?:@|www\.|//)(?:[\w-]{1,30}\.)?([\w-]{4,40})\.(?!\d)(?:com?\.)?[a-z]{2,6}\b", re.IGNORECASE)
_SENDER_LINE = re.compile(r" ?(?:[-–•·●∙*,]|\t) ?.{4,60}\d{4}")
_REGISTRATION = re.compile(r"\(?[A-Z]{0,3} ?\d{5,}[ -]*[A-Z]?\)?")
_UNCLEAR = unsettled("It is not clear which of the names is the seller's.")


def read_seller(sheet: Sheet, blocks: list[Block], page_ends: list[int], at_till: bool) -> Answer:
    of_buyer = {cell for block in blocks if block.side == "buyer" for cell in block.cells}
    buyers = [block.name for block in blocks if block.side == "buyer" and block.name]
    labelled = [whole(sheet, block.name) for block in blocks if block.side == "seller" and block.name]
    companies, head = _companies(sheet), _letterhead(sheet, of_buyer)
    bought = {name.key for name in buyers} | {name.key for name in companies if name.cell in of_buyer and not at_till}
    free = [name for name in companies if name.key not in bought and (at_till or name.cell not in of_buyer)]
    head = [name for name in head if name.key not in bought]
    everyone = labelled + [name for name in free if name.cell.row < _HEAD_ROWS] + head + free + buyers
    others = tuple(distinct(name.option for name in everyone))
    if labelled:
        best, sure = labelled[0], len({name.key for name in labelled}) == 1 or labelled[0].key in _keys(head + free)
        best = next((name for name in free if name.key == best.key and not best.legal), best)
    elif not head and not free:
        return Answer(None, others, doubt=unsettled("No seller's name was found."))
    elif at_till or (sheet.is_narrow and len(_keys(free)) < 2):
        best, sure = _on_receipt(sheet, head, free)
    else:
        best, sure = _on_letter(sheet, head, free, of_buyer, bool(buyers), page_ends)
    confirmed = key(sheet.text).count(best.key) > 1
    return Answer(best.option, others, doubt=None if sure else _UNCLEAR, confirmed=confirmed)


def _keys(names: list[Name]) -> set[str]:
    return {name.key for name in names}


def _companies(sheet: Sheet) -> list[Name]:
    """Names with a legal form, other than banks where an account is kept."""
    terms = (term for term in sheet.terms if not term.tags.isdisjoint(("form", "short_form")))
    found = []
    for cell in list(dict.fromkeys(sheet.cell_at(term.start) for term in terms if is_form(sheet, term)))[:_MOST_NAMES]:
        name = name_in(sheet, cell)
        if name and name.legal and (cell.row < 3 or not sheet.label_of(cell).has("bank")):
            found.append(whole(sheet, name))
    return [name for name in found if name.cell.row not in sheet.money_rows or name.cell.row < _HEAD_ROWS]


def _letterhead(sheet: Sheet, of_buyer: set[Cell]) -> list[Name]:
    """The names at the top, down to the first address."""
    found: list[Name] = []
    for row in sheet.rows[:_HEAD_ROWS]:
        if row[0].row in sheet.money_rows and found:
            break
        names = [name for cell in row[:4] if cell not in of_buyer and (name := name_in(sheet, cell))]
        names = [name for name in names if not _is_value(sheet, name.cell)]
        label = sheet.label_of_row(row[0].row)
        if found and not names and (label.has("address", "contact", "date", "invoice") or label.unknown > 1):
            break
        for name in map(lambda name: whole(sheet, name), names):
            found = [earlier for earlier in found if earlier.cell != name.cell] + [name]
    return found


def _is_value(sheet: Sheet, cell: Cell) -> bool:
    """It follows a label, as in "Cashier:  Ann"."""
    row = sheet.rows[cell.row]
    return cell != row[0] and sheet.masked[row[row.index(cell) - 1].end - 1] == ":"


def _on_receipt(sheet: Sheet, head: list[Name], companies: list[Name]) -> tuple[Name, bool]:
    """A till prints its owner first: a brand perhaps, then the registered name."""
    if at_top := [name for name in companies if name.cell.row < _HEAD_ROWS]:
        best = at_top[0]
        apart = head and best.cell not in [name.cell for name in head]
        # A company below another name and its address may be the customer.
        return best, len(_keys(at_top)) == 1 and not (apart and not _is_registered(sheet, best))
    if not head:
        return companies[0], False
    registered = [name for name in head if _is_registered(sheet, name)]
    trades = [name for name in head if sheet.label(*name.span[:2]).has("trade")]
    if registered and (registered[0] in trades or not trades):
        return registered[0], True
    best = (trades or head)[0]
    one_brand = all(best.key in name.key for name in head)
    plainly_first = len(trades) == 1 and not registered and all(n.key in best.key for n in head[: head.index(best)])
    return best, (one_brand or plainly_first) and _opens_document(sheet, best)


def _opens_document(sheet: Sheet, name: Name) -> bool:
    """Below an address or a date, the top line was a logo that could not be read, and this is something else."""
    above = sheet.label(sheet.rows[0][0].start, name.cell.start) if name.cell.row < 5 else None
    return above is not None and not above.has("address", "contact", "heading", "count") and above.unknown < 3


def _is_registered(sheet: Sheet, name: Name) -> bool:
    """A company number follows it directly."""
    cell = sheet.cell_at(name.span.end - 1)
    if _REGISTRATION.search(sheet.masked, name.span.end, cell.end):
        return True
    below = next(sheet.column(cell, 1, 1), None)
    if below is None:
        return False
    label = sheet.label_of(below)
    return bool(_REGISTRATION.fullmatch(sheet.masked, below.start, below.end)) or label.has("register") and not label.has("tax")


def _on_letter(
    sheet: Sheet, head: list[Name], companies: list[Name], of_buyer: set[Cell], buyer_named: bool, page_ends: list[int]
) -> tuple[Name, bool]:
    """The first name on a letter is often its recipient's, so the seller is the one with the marks of a sender."""
    last_rows = {sheet.cell_at(max(0, end - 1)).row for end in page_ends or [len(sheet.text)]}
    domains = {key(m[1]) for m in _DOMAIN.finditer(sheet.text) if sheet.cell_at(m.start()).row not in sheet.money_rows
               and sheet.cell_at(m.start()) not in of_buyer}  # fmt: skip
    first_money = min(sheet.money_rows, default=0)
    foot = key(" ".join(
        sheet.text[sheet.rows[row][0].start : sheet.rows[row][-1].end]
        for last in last_rows for row in range(max(first_money + 1, last - _FOOT_ROWS), last + 1)
        if row not in sheet.money_rows
    ))  # fmt: skip
    marks: dict[str, set[str]] = {}
    for name in companies + head:
        found = marks.setdefault(name.key, set())
        row_end = sheet.rows[name.cell.row][-1].end
        if name.cell.row < _HEAD_ROWS and _is_sender_line(sheet, name, row_end):
            found.add("sender line")
        if len(name.key) > 3 and name.key in foot:
            found.add("foot")
        if any(domain in name.key or (len(name.key) > 3 and name.key in domain) for domain in list(domains)[:20]):
            found.add("domain")
        if name.cell.row < _HEAD_ROWS and (name.legal or name == head[0]):
            found.add("top")
    ranked = sorted(companies + head, key=lambda name: (-len(marks[name.key]), not name.legal))
    best = ranked[0]
    rivals = [name for name in ranked if name.key not in best.key and best.key not in name.key]
    own, next_best = marks[best.key], max((len(marks[name.key]) for name in rivals), default=0)
    best = next((name for name in ranked if name.legal and name.key.startswith(best.key) and best not in companies), best)
    if len(own) > max(next_best, 1):
        return best, True
    alone = not any(name.legal or marks[name.key] for name in rivals)
    is_first = bool(head) and head[0].key in best.key
    if buyer_named:
        return best, (alone and bool(own)) or (best.legal and len(_keys(companies)) == 1 and "top" in own)
    return best, alone and is_first and not _has_second_address(sheet, best)


def _is_sender_line(sheet: Sheet, name: Name, row_end: int) -> bool:
    """Name and address in one line, as over the window of an envelope."""
    rest = sheet.masked[name.span.end : min(row_end, name.span.end + 90)]
    return bool(_SENDER_LINE.match(re.sub(r" +([•·●∙]) +", r"\1", rest)))


def _has_second_address(sheet: Sheet, name: Name) -> bool:
    """Then one of the two is the recipient's, and nothing says which."""
    rows = {sheet.cell_at(term.start).row for term in sheet.terms if "address" in term.tags} - sheet.money_rows
    return any(row > name.cell.row + 3 for row in rows)
