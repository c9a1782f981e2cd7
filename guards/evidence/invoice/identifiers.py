"""Codes with their labels, beside or above them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from guards.evidence.invoice.answer import Option
from guards.evidence.invoice.names import is_form
from guards.evidence.invoice.sheet import DATE_MASK, Cell, Label, Sheet
from guards.evidence.invoice.words import Term
from guards.findings import Span

_NAMING = frozenset({"invoice", "receipt", "credit", "document", "number", "tax_id", "register", "reference"})
_PART = r"(?=[A-Za-z/_.-]{0,20}\d)[A-Za-z0-9][A-Za-z0-9/_.-]{0,48}(?<![/_.-])"
# A short prefix in capitals and further groups belong to it: "CS 10012", "FR 34 999 888 779", "V042- 5203".
_CODE = re.compile(
    rf"(?:[A-Z]{{1,4}}[-/]? )?{_PART}(?:(?: ?[-/] ?| ){_PART}(?![:%,]\d|[:%])){{0,5}}(?![\w%])", re.ASCII
)
_LEAD_IN = re.compile(r"[ \t]*(?:\(\d{3}\))?[ \t:.#=)\]-]*(?:(?<= )(?:is|ist) )?")
_WORD_GAP = re.compile(r"(?!.*  )[ .\-/'’&(]{0,3}|\) ?| ?\(\d{3}\) ?|: ?(?=#)")
_ANY_CODE = re.compile(rf"(?<![\w/.,:@-]){_PART}(?![\w@%]|[.,:]\d)", re.ASCII)


class Identifier(NamedTuple):
    span: Span
    value: str
    label: Label
    cell: Cell  # of the label

    @property
    def option(self) -> Option:
        return Option(self.value, self.span, self.label.text)


def find_identifiers(sheet: Sheet) -> list[Identifier]:
    found, taken = [], set()
    for run in _label_runs(sheet):
        cell = sheet.cell_at(run[0].start)
        label = sheet.label(run[0].start, run[-1].end)
        if sheet.in_code(run[0]) and not label.has("tax", "tax_id"):
            # A code such as INV-0042 is its own label.
            match = _ANY_CODE.match(sheet.masked, run[0].start) if label.has("invoice") else None
            label = label._replace(text="", tags=frozenset({"document"}))
        else:
            match = _value_of(sheet, cell, run[-1].end, label)
        if match and match.end() not in taken:
            taken.add(match.end())
            found.append(Identifier(Span(*match.span()), match[0], label, cell))
    return found


def unlabelled_codes(sheet: Sheet) -> Iterator[Option]:
    """Whatever else looks like a number of something, for a person to pick."""
    for match in _ANY_CODE.finditer(sheet.masked):
        if len(match[0]) >= 4 and sheet.cell_at(match.start()).row not in sheet.money_rows:
            label = sheet.label_before(match.start(), match.start() - 30)
            if not label.has("contact", "address", "bank", "register", "tax_id"):
                text = "" if any(map(str.isdigit, label.text)) else label.text
                yield Option(match[0], Span(*match.span()), text)


def _label_runs(sheet: Sheet) -> Iterator[list[Term]]:
    """Words that stand together and name some identifier, up to the last word that can be part of such a name."""
    run: list[Term] = []
    for term in [*sheet.terms, None]:
        if term and run and _WORD_GAP.fullmatch(sheet.masked, run[-1].end, term.start) and not sheet.in_code(term):
            run.append(term)
            continue
        if any(not _NAMING.isdisjoint(word.tags) or "tax" in word.tags for word in run):
            while not run[-1].tags or (len(run) > 1 and _is_prefix(sheet, run[-1])):
                run.pop()
            name_ends = [index for index, word in enumerate(run[:-1], 1) if is_form(sheet, word)]
            yield run[max([0, *name_ends]) :][-8:]
        run = [term] if term else []


def _is_prefix(sheet: Sheet, term: Term) -> bool:
    """The DE of "DE 232 446 240" is also a word."""
    is_short = term.end - term.start < 4 and sheet.text[term.start : term.end].isupper()
    return is_short and term.tags.isdisjoint(_NAMING | {"tax"})


def _value_of(sheet: Sheet, cell: Cell, end: int, label: Label) -> re.Match[str] | None:
    line_end = sheet.rows[cell.row][-1].end
    lead_in = _LEAD_IN.match(sheet.masked, end, line_end)
    start = lead_in.end() if lead_in else end
    if start == end and end < line_end and not label.has("number", "tax_id"):
        return None
    explicit = label.has("number", "tax_id", "register", "reference") or ":" in sheet.masked[end:start]
    beside = _CODE.match(sheet.masked, start, line_end)
    if beside and (explicit or start - end <= 3) and not _heads_a_code(sheet, cell, end):
        return beside
    below = sheet.below(cell) if start >= cell.end else None
    fills_cell = len(label.text) >= cell.end - cell.start - 3
    if below and fills_cell and (explicit or label.has("invoice")) and sheet.label_of(below).unknown < 2:
        match = _CODE.match(sheet.masked, below.start + sheet.masked.startswith("#", below.start), below.end)
        if match and not sheet.masked[match.end() : below.end].strip(f" /{DATE_MASK}"):
            return match if explicit or " " not in match[0] else None
    return None


def _heads_a_code(sheet: Sheet, cell: Cell, end: int) -> bool:
    """In a column of labels, each over its value, whatever stands beside a label belongs to another column."""
    above, below = sheet.above(cell), next(sheet.column(cell, 1, 1), None)
    if end < cell.end or not (above and below and above.left == cell.left == below.left):
        return False
    return sheet.masked[above.start] == DATE_MASK and bool(_CODE.fullmatch(sheet.masked, below.start, below.end))
