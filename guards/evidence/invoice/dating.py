"""The invoice date and the due date, and whether the day or the month comes first."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from guards.evidence.dates import PrintedDate
from guards.evidence.invoice.answer import Answer, Doubt, Option, distinct, unsettled
from guards.evidence.invoice.countries import in_day_first_language
from guards.evidence.invoice.sheet import TIME, Label, Sheet
from guards.evidence.invoice.titles import Title
from guards.wordlists import load

ORDERS = ("DMY", "MDY")
AMBIGUOUS = "ambiguous_date"
# From the surest sign of the invoice's own date to the weakest.
_TIERS = ("issued", "date", "timed", "bare", "minor")
_RANGE = re.compile(r" {0,2}(?:[-–—~]|to|bis|au|al|a|t/m|tot|through|至) {0,2}", re.IGNORECASE)
_OPEN_RANGE = re.compile(r"(?:[^\W\d] \d\d?|\d\d? [^\W\d]{3,9}|\d\.) ?(?:[-–—]|to|bis) ?$")
_CLAUSE = re.compile(r"(?:(?![,.;] |  )[^\n\x01]){0,60}")
_EARLIER_FIELD = re.compile(r".*: ?\S+ (?=[^\W\d][^:]*:)")
_LONGEST_TERM = timedelta(days=120)
_DOCUMENT = ("invoice", "receipt", "credit", "document")


class Dated(NamedTuple):
    printed: PrintedDate
    label: Label
    role: str

    def options(self, order: str | None) -> list[Option]:
        readings = sorted(self.printed.readings, key=lambda reading: reading.order != order)
        return distinct(Option(reading.iso, self.printed.span, self.label.text) for reading in readings)


def read_dates(
    sheet: Sheet, title: Title, countries: set[str], order: str | None, at_till: bool
) -> tuple[Answer, Answer]:
    dates = _with_roles(sheet, at_till, title.kind == "credit_note")
    own = _own_dates(sheet, title, dates, at_till)
    due = [dated for dated in dates if dated.role == "due"]
    order, likeliest = _order(sheet, countries, order, own[:1] + due[:1])
    rest = sorted(dates, key=lambda dated: _TIERS.index(dated.role) if dated.role in _TIERS else len(_TIERS))
    issued = _answer(own, rest, order, likeliest, "invoice date")
    if not own:
        issued = Answer(None, issued.others, doubt=unsettled("No date is marked as the invoice's own."))
    payable = _answer(due, dates[::-1], order, likeliest, "due date")
    if issued.value and payable.value and payable.value < issued.value:
        payable = Answer(payable.best, payable.others, doubt=unsettled("The due date is before the invoice date."))
    if issued.value and payable.value and all(dated.label.unknown for dated in due):
        term = date.fromisoformat(payable.value) - date.fromisoformat(issued.value)
        if term > _LONGEST_TERM:  # "Next booster due", a year on
            payable = Answer(payable.best, payable.others, doubt=unsettled("Something other than payment may be due."))
    if issued.value and not due and not at_till:
        later = [d for d in dates if d.role in ("bare", "minor") and d.options(likeliest)[0].value > issued.value]
        if any(_may_be_due(sheet, dated) for dated in later):
            payable = Answer(None, payable.others, doubt=unsettled("A later date is printed, which may be a due date."))
    return issued, payable


def _own_dates(sheet: Sheet, title: Title, dates: list[Dated], at_till: bool) -> list[Dated]:
    """Those with the best claim to be the invoice date. If they differ, it is in doubt."""
    tier = next((tier for tier in _TIERS if any(dated.role == tier for dated in dates)), "")
    own = [dated for dated in dates if dated.role == tier]
    events = [d for d in dates if d.role == "other" and not d.label.has("validity", "discount", "previous")]
    if at_till:
        return own or (events if len(dates) == 1 else [])  # a receipt's only date is that of the ride or the delivery
    if tier == "bare" and (heading := _outside_sentences(sheet, title, own)):
        return heading
    if tier == "bare" and all(_under_unknown_label(sheet, dated) for dated in own):
        return own + [dated for dated in dates if dated.role == "minor" and dated.label.has("date")]
    if tier == "minor" and title.kind == "invoice" and all(dated.label.has("order") for dated in own):
        return own + events  # it may have been billed when it was sent
    return own


def _outside_sentences(sheet: Sheet, title: Title, dates: list[Dated]) -> list[Dated]:
    """The dates that stand by themselves near the title, if all others are in running text."""
    cells = {dated.printed.span: sheet.cell_at(dated.printed.span.start) for dated in dates}
    rest = [dated for dated in dates if sheet.label_of(cells[dated.printed.span]).unknown < 2]
    near = all(title.row is not None and abs(cells[dated.printed.span].row - title.row) <= 3 for dated in rest)
    plain = not any(sheet.label_of(cells[dated.printed.span]).unknown for dated in rest)
    return rest if near and plain and len(rest) < len(dates) else []


def _under_unknown_label(sheet: Sheet, dated: Dated) -> bool:
    """ "Collected 15/04/2026" is no likelier the invoice's date than the order's is, but "Leeds, 15/04/2026" is."""
    start, label = dated.printed.span.start, dated.label
    after_place = "," in sheet.text[max(0, start - 3) : start]
    return bool(label.unknown) and not label.has("dated", *_DOCUMENT) and not after_place


def _may_be_due(sheet: Sheet, dated: Dated) -> bool:
    label, end = dated.label, dated.printed.span.end
    cell = sheet.cell_at(end - 1)
    was_paid = label.has("settled") or (cell.row in sheet.money_rows and not sheet.label_of(cell).speaks)
    return not (was_paid or label.has("minor", "order") or TIME.search(sheet.masked, end, end + 12))


def _answer(claims: list[Dated], rest: list[Dated], order: str | None, likeliest: str, name: str) -> Answer:
    others = tuple(distinct(option for dated in claims + rest for option in dated.options(likeliest)))
    if not claims:
        return Answer(None, others)
    certain = [dated for dated in claims if order or len(dated.options(order)) == 1]
    best = (certain or claims)[0].options(likeliest)[0]
    doubt = None
    if any(best.value not in [o.value for o in dated.options(order)[: 1 if order else 2]] for dated in claims):
        doubt = unsettled(f"More than one date could be the {name}.")
    elif not certain:
        doubt = Doubt(AMBIGUOUS, "Nothing shows whether the day or the month comes first in this date.")
    times = sum(dated.options(likeliest)[0].value == best.value for dated in rest)
    return Answer(best, others, doubt=doubt, confirmed=times > 1)


def _with_roles(sheet: Sheet, at_till: bool, is_credit_note: bool) -> list[Dated]:
    found: list[Dated] = []
    floor = 0
    for printed in sheet.dates:
        start, end, _ = printed.span
        label, role = _label_and_role(sheet, start, floor)
        if found and start - floor < 12 and _RANGE.fullmatch(sheet.text, floor, start):
            found[-1], role = found[-1]._replace(role="other"), "other"
        elif _OPEN_RANGE.search(sheet.text[max(0, start - 18) : start]) and role in ("bare", "minor"):
            role = "other"
        elif is_credit_note and label.has("invoice") and not label.has("credit"):
            role = "minor"  # of the invoice that is credited
        elif at_till and role == "bare" and TIME.search(sheet.masked, max(0, start - 24), end + 12):
            role = "timed"
        elif role == "due" and _rest_of_clause(sheet, end).has("discount"):
            role = "other"  # "pay by 13.06.2025 and take 2% off"
        elif role == "minor" and label.has("until") and _sentence_says_due(sheet, printed, floor):
            role = "due"
        found.append(Dated(printed, label, role))
        floor = end
    return found


def _sentence_says_due(sheet: Sheet, printed: PrintedDate, floor: int) -> bool:
    """As in "bis 12.03.2026 zu zahlen" and "Please pay within 14 days, by 23 October 2026"."""
    start, end, _ = printed.span
    before = sheet.label(max(floor, sheet.cell_at(start).start), start)
    return _rest_of_clause(sheet, end).has("due") or (_role(before) == "due" and ". " not in before.text)


def _rest_of_clause(sheet: Sheet, end: int) -> Label:
    clause = _CLAUSE.match(sheet.masked, end)
    return sheet.label(end, clause.end() if clause else end)


def _label_and_role(sheet: Sheet, start: int, floor: int) -> tuple[Label, str]:
    cell = sheet.cell_at(start)
    # What follows the last comma is the label in "Invoice PB-1, issued 2026-10-06".
    comma = sheet.text.rfind(", ", max(cell.start, floor, start - 60), max(0, start - 3))
    # So is what follows an earlier field in "Cashier: 12 Date: 06/10/2026".
    field = _EARLIER_FIELD.match(sheet.masked, max(cell.start, floor, start - 60), start)
    label = sheet.label_before(start, max(floor, comma, field.end() if field else 0))
    role = _role(label)
    stands_alone = not sheet.label(cell.start, start).speaks
    if role in ("bare", "other") and stands_alone and (above := sheet.above(cell)):
        heading = sheet.label_of(above)
        has_own_value = any(char.isdigit() or char == "\x01" for char in sheet.masked[above.start : above.end])
        if heading.has("date", "due", "issued") and not has_own_value and not label.has("date"):
            in_table = cell.row in sheet.money_rows or sheet.label_of_row(above.row).has("heading")
            role = _role(heading)
            return heading, "other" if in_table and role == "date" else role
    if role == "bare" and cell.row in sheet.money_rows:
        role = "minor"
    return label, role


def _role(label: Label) -> str:
    has = label.has
    if has("discount", "previous", "prepaid"):
        return "other"
    if has("due") or (has("until") and has("paid", "net")):
        return "due"
    if has("other", "fee", "not_invoice") and has("date", "dated", "until", "issued"):
        # "Invoice and delivery date" is both, "date of the original invoice" is not.
        return "date" if has("invoice") and (has("and") or "/" in label.text) else "other"
    if has("order", "minor", "paid", "reference"):
        return "minor" if has("date", "dated", "minor", "base") or not has("paid") else "bare"
    if has("issued") or (has(*_DOCUMENT) and has("date", "dated")):
        if not label.unknown:
            return "issued"
        return "date" if has("date", "number") else "minor"
    if has("date"):
        return "minor" if label.unknown else "date"
    if has("until"):
        return "minor"
    return "other" if has("other") and not re.search(r"\d\S*$", label.text) else "bare"


def _order(sheet: Sheet, countries: set[str], setting: str | None, pair: list[Dated]) -> tuple[str | None, str]:
    """The order if it is certain, and the likeliest one."""
    in_figures = [printed for printed in sheet.dates if printed.readings[0].order in ORDERS]
    open_marks = {_separator(sheet, printed) for printed in in_figures if len({r.iso for r in printed.readings}) > 1}
    if not open_marks:
        return setting, setting or "DMY"
    shown = {p.readings[0].order for p in in_figures if len(p.readings) == 1 and _separator(sheet, p) in open_marks}
    if setting:
        return (None, shown.pop()) if shown and setting not in shown else (setting, setting)
    if shown:
        return (shown.pop(),) * 2 if len(shown) == 1 else (None, "DMY")
    order = _by_terms(sheet, pair) or _by_custom(sheet, countries, open_marks)
    return order, order or ("MDY" if "US" in countries else "DMY")


def _separator(sheet: Sheet, printed: PrintedDate) -> str:
    return sheet.text[printed.span.start : printed.span.end].strip("0123456789 ")[0]


def _by_terms(sheet: Sheet, pair: list[Dated]) -> str | None:
    """With "30 days" or "Net 30", only one order puts that many days between invoice and due date."""
    if len(pair) < 2:
        return None
    terms = [term for term in sheet.terms if not term.tags.isdisjoint({"days", "net"})]
    near = " ".join(sheet.masked[max(0, term.start - 4) : term.end + 4] for term in terms)
    stated = {int(days) for days in re.findall(r"\b[1-9][0-9]{0,2}\b", near)}
    fitting = []
    for order in ORDERS:
        first, last = (date.fromisoformat(dated.options(order)[0].value) for dated in pair)
        if (last - first).days in stated:
            fitting.append(order)
    return fitting[0] if len(fitting) == 1 else None


def _by_custom(sheet: Sheet, countries: set[str], separators: set[str]) -> str | None:
    if countries & {"US", "CA"}:
        return "MDY" if countries == {"US"} and separators != {"."} else None
    if in_day_first_language(sheet) or (separators == {"."} and countries):
        return "DMY"
    orders = {load("countries")[country].get("order") for country in countries}
    marks = {amount.mark for amount in sheet.amounts}
    if not countries and marks & {"£", "GBP", "₹", "INR"}:
        return "DMY"
    return orders.pop() if len(orders) == 1 and "USD" not in marks else None
