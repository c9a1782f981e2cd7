"""The names that could be the issuer's, and the marks that a sender leaves around its own."""

import re

from guards.evidence.invoice.names import Name, is_form, is_generic, name_in, whole
from guards.evidence.invoice.sheet import DATE_MASK, Cell, Sheet
from guards.evidence.invoice.words import key

HEAD_ROWS = 12
_FOOT_ROWS = 8
_OPENING_ROWS = 5
_MOST_NAMES = 40
_DOMAIN = re.compile(r"(?:@|www\.|//)(?:[\w-]{1,30}\.)?([\w-]{4,40})\.(?!\d)(?:com?\.)?[a-z]{2,10}\b", re.IGNORECASE)
_SENDER_LINE = re.compile(r"(?: ?[-–*,\t]| *[•·●∙]) ?.{4,60}\d{4}")
_REGISTRATION = re.compile(r"[(<]?[A-Z]{0,3} ?\d{5,}[ .-]*[A-Z]?[)>]?")
_CODE_IN_LINE = re.compile(r" \d{1,3}[A-Z]")
_POSTCODE_AND_TOWN = re.compile(r"(?:^|, )\d{4,5} [A-ZÄÖÜ]\w", re.MULTILINE)


def find_companies(sheet: Sheet) -> list[Name]:
    """Names with a legal form, other than banks where an account is kept and makers of what was bought."""
    terms = (term for term in sheet.terms if not term.tags.isdisjoint(("form", "short_form")))
    found = []
    for cell in list(dict.fromkeys(sheet.cell_at(term.start) for term in terms if is_form(sheet, term)))[:_MOST_NAMES]:
        name = name_in(sheet, cell)
        if name and name.legal and (cell.row < 3 or not sheet.label_of(cell).has("bank")):
            found.append(whole(sheet, name))
    return [name for name in found if not _is_an_item(sheet, name.cell) and not is_generic(sheet, name.span)]


def _is_an_item(sheet: Sheet, cell: Cell) -> bool:
    """The share capital in the small print is no price."""
    return cell.row in sheet.money_rows and cell.row >= HEAD_ROWS and not sheet.label_of(cell).has("capital")


def find_top_names(sheet: Sheet, of_buyer: set[Cell]) -> list[Name]:
    """The names at the top, down to the first address or field."""
    found: list[Name] = []
    for number, row in enumerate(sheet.rows[:HEAD_ROWS]):
        if number in sheet.money_rows and found:
            break
        cells = [cell for cell in row[:4] if cell not in of_buyer and not _belongs_to_field(sheet, cell)]
        names = [whole(sheet, name) for cell in cells if (name := name_in(sheet, cell))]
        names = [name for name in names if not found or name.legal or not _describes_another(sheet, name)]
        label = sheet.label_of_row(number)
        is_field = any(char.isdigit() or char in f":{DATE_MASK}" for char in sheet.masked[row[0].start : row[-1].end])
        if found and not names and (is_field or label.has("address", "contact", "invoice") or label.unknown > 1):
            break
        for name in names:
            found = [earlier for earlier in found if earlier.cell != name.cell] + [name]
    return found


def _belongs_to_field(sheet: Sheet, cell: Cell) -> bool:
    """It is the label of a date or an amount, or follows a label as in "Cashier:  Ann"."""
    if cell.row and (DATE_MASK in sheet.masked[cell.start : cell.end] or sheet.has_price(cell)):
        return True
    row = sheet.rows[cell.row]
    return cell != row[0] and sheet.masked[row[row.index(cell) - 1].end - 1] == ":"


def _describes_another(sheet: Sheet, name: Name) -> bool:
    """Below a name, this is its address, its licence or the rest of a title."""
    if sheet.masked.startswith(", ", name.span.end):
        return True
    has_code = _CODE_IN_LINE.search(sheet.masked, name.span.start, name.cell.end)
    in_small_letters = name.text.islower() or sheet.masked[name.span.end : name.cell.end].lstrip()[:1].islower()
    return bool(has_code or in_small_letters) and not sheet.label_of(name.cell).has("trade")


def sender_marks(
    sheet: Sheet, names: list[Name], first: Name | None, of_buyer: set[Cell], ends: list[int]
) -> dict[str, set[str]]:
    """By each name's key. `first` is the topmost name, and `ends` are where the pages end."""
    outside = (match for match in _DOMAIN.finditer(sheet.text) if sheet.cell_at(match.start()) not in of_buyer)
    domains = [key(match[1]) for match in outside if sheet.cell_at(match.start()).row not in sheet.money_rows]
    foot = _small_print(sheet, ends)
    marks: dict[str, set[str]] = {}
    for name in names:
        at_top = name.cell.row < HEAD_ROWS and (name.legal or (name == first and _heads_a_block(sheet, name)))
        # Where the buyer is known, a name at the top is a seller's too, and the small print must agree with it.
        disputed = bool(of_buyer and first and first.key[:5] not in name.key)
        signs = {
            "top": at_top,
            "contact": at_top and has_contact_details(sheet, name),
            "id": name.cell.row < 2 and bool(of_buyer) and _is_followed_by_tax_id(sheet, name),
            "sender line": name.cell.row < HEAD_ROWS and _is_sender_line(sheet, name),
            "trade": at_top and not name.legal and sheet.label(name.span.start, name.span.end).has("trade"),
            "foot": len(name.key) > 3 and name.key in foot,
            "registration": name.legal and not (at_top or disputed) and _gives_registration(sheet, name),
            "domain": any(d in name.key or (len(name.key) > 3 and name.key in d) for d in domains[:_MOST_NAMES] if d),
        }
        marks.setdefault(name.key, set()).update(sign for sign, shown in signs.items() if shown)
    return marks


def _small_print(sheet: Sheet, ends: list[int]) -> str:
    """The last lines of each page, below the first sum."""
    floor = min(sheet.money_rows, default=0) + 1
    last_rows = {sheet.cell_at(max(0, end - 1)).row for end in ends}
    rows = sorted({row for last in last_rows for row in range(max(floor, last - _FOOT_ROWS), last + 1)})
    cells = (cell for row in rows for cell in sheet.rows[row])
    unpriced = (cell for cell in cells if not sheet.has_price(cell) or sheet.label_of(cell).has("capital"))
    return key(" ".join(sheet.text[cell.start : cell.end] for cell in unpriced))


def _heads_a_block(sheet: Sheet, name: Name) -> bool:
    below = sheet.column(name.cell, 1, 2)
    return name.cell.row < 2 or any(sheet.label_of(cell).has("address", "contact") for cell in below)


def _is_followed_by_tax_id(sheet: Sheet, name: Name) -> bool:
    return any(sheet.label_of(cell).has("tax_id") for cell in sheet.column(name.cell, 1, 1))


def _gives_registration(sheet: Sheet, name: Name) -> bool:
    """The law asks that of the issuer alone."""
    lines = [name.cell, *sheet.column(name.cell, 1, 1)]
    return any(sheet.label_of(cell).has("register") and not sheet.label_of(cell).has("bank") for cell in lines)


def _is_sender_line(sheet: Sheet, name: Name) -> bool:
    """Name and address in one line, as over the window of an envelope."""
    return bool(_SENDER_LINE.match(sheet.masked, name.span.end, name.span.end + 100))


def is_registered(sheet: Sheet, name: Name) -> bool:
    """A company number follows it directly."""
    cell = sheet.cell_at(name.span.end - 1)
    if _REGISTRATION.search(sheet.masked, name.span.end, min(cell.end, name.span.end + 40)):
        return True
    below = next(sheet.column(cell, 1, 1), None)
    if below is None:
        return False
    label = sheet.label_of(below)
    return bool(_REGISTRATION.fullmatch(sheet.masked, below.start, below.end)) or (
        label.has("register") and not label.has("tax")
    )


def has_contact_details(sheet: Sheet, name: Name) -> bool:
    """A sender gives its telephone or its registration under its name, and seldom the recipient's."""
    for cell in sheet.column(sheet.cell_at(name.span.end - 1), 1, 6):
        label = sheet.label_of(cell)
        if cell.row in sheet.after_blank or label.has("form", "buyer", "invoice"):
            break
        if label.has("register") or (label.has("contact") and not label.has("name")):
            return True
    return is_registered(sheet, name)


def opens_document(sheet: Sheet, name: Name) -> bool:
    """Below an address or a field, the top line was a logo that could not be read, and this is something else."""
    if name.cell.row > _OPENING_ROWS or DATE_MASK in sheet.masked[name.cell.start : name.cell.end]:
        return False
    above = [cell for row in sheet.rows[: name.cell.row] for cell in row[:4] if cell.left <= name.cell.right]
    labels = [sheet.label_of(cell) for cell in above]
    if any(_is_address(sheet, cell) for cell in above) or any(label.has("heading", "count") for label in labels):
        return False
    # A figure with no words on its line is a note in the margin.
    priced = any(sheet.has_price(cell) and sheet.label_of_row(cell.row).speaks for cell in above)
    has_values = priced or any(DATE_MASK in sheet.masked[cell.start : cell.end] for cell in above)
    has_ids = any(label.has("number", "tax_id") for label in labels)
    return not (has_values or has_ids) and sum(label.unknown for label in labels) < 3


def _is_address(sheet: Sheet, cell: Cell) -> bool:
    label = sheet.label_of(cell)
    has_postcode = label.unknown and re.search(r"\b\d{4,5}\b", label.text) and not label.has("number", "invoice")
    return bool(has_postcode) or label.has("address", "contact")


def is_above_recipient(sheet: Sheet, name: Name, buyers: list[Name]) -> bool:
    """It opens the page with an address or an id of its own, and another party's name and address come lower down."""
    own = next(sheet.column(sheet.cell_at(name.span.end - 1), 1, 1), None)
    if name.cell.row or not own or not (_is_address(sheet, own) or _is_followed_by_tax_id(sheet, name)):
        return False
    lower = (cell for row in sheet.rows[own.row + 1 : HEAD_ROWS] for cell in row[:4])
    apart = (cell for cell in lower if cell.row in sheet.after_blank or cell.left > own.right)
    other = next((other for cell in apart if (other := name_in(sheet, cell)) and _has_address(sheet, other)), None)
    return bool(buyers or (other and other.key[:5] != name.key[:5] and not has_contact_details(sheet, other)))


def _has_address(sheet: Sheet, name: Name) -> bool:
    return any(_is_address(sheet, cell) for cell in sheet.column(name.cell, 1, 2))


def may_be_recipient(sheet: Sheet, name: Name) -> bool:
    """With a second address on the page, one of the two is the recipient's, and nothing says which."""
    if has_contact_details(sheet, name) or _is_sender_line(sheet, name):
        return False
    above = [cell for row in sheet.rows[: name.cell.row] for cell in row[:4]]
    if any(_is_address(sheet, cell) for cell in above):
        return True
    below = (cell for row in sheet.rows[max(sheet.money_rows, default=0) + 1 :] for cell in row[:4])
    if not sheet.is_narrow and any(sheet.label_of(cell).has("register", "tax_id", "bank") for cell in below):
        return True  # the small print is of a sender whose name is not in it
    starts = [term.start for term in sheet.terms if "address" in term.tags]
    starts += [match.start() for match in _POSTCODE_AND_TOWN.finditer(sheet.masked)]
    # A page in columns always addresses its buyer, so there even the only address may be the buyer's.
    own_rows = name.cell.row + 3 if sheet.is_narrow else name.cell.row
    return any(row > own_rows for row in {sheet.cell_at(start).row for start in starts} - sheet.money_rows)
