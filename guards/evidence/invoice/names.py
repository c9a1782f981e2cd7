"""Names of businesses in a document, and when two spellings are the same name."""

import re
from functools import lru_cache
from typing import NamedTuple

from guards.evidence.invoice.answer import Option
from guards.evidence.invoice.sheet import Cell, Sheet
from guards.evidence.invoice.words import Term, find_terms, fold, key, plain
from guards.findings import Span

LONGEST_NAME = 90
_GREETING_ROWS = 2
# Where a name ends and its address, registration or slogan begins.
_BREAK = re.compile(r" [-–—•·●∙*/] |[•·●]|, |,$| ?\((?=[^)]{0,20}\d{4})| \d{5,}| ?<|\x01")
_LEAD = re.compile(r"(?:#\d+ )?[\s:*=~_#•·,.)-]*")
_PARTNERS = re.compile(r"(?:[^\W\d]+, ){1,4}[^\W\d]+,? (?:&|and|AND|und|et) [^\W\d]+,? ")
_NOT_IN_A_NAME = re.compile(r"(?i)copyright|©|^\d+ .*\b(?:street|road|avenue)\b")
_STATE_AND_ZIP = re.compile(r",? [A-Z]{2},? \d{4,5}|,? \d{5}\b")
_ENDS_IN_POSTCODE = re.compile(r" (?:\d{4,5}|[A-Z]\d[A-Z] ?\d[A-Z]\d)")  # the SA of "Norwood SA 5067" is a state
_HOUSE_NUMBER = re.compile(r"\d+[A-Za-z]?,? ")
_NO_NAME = ("contact", "greeting", "register", "tax_id", "number", "date", "heading", "bank", "disclaimer")
_TITLES = frozenset({"invoice", "receipt", "credit", "not_invoice", "document", "copy"})


class Name(NamedTuple):
    text: str
    span: Span
    cell: Cell
    legal: bool  # ends in a legal form
    label: str = ""

    @property
    def key(self) -> str:
        return core_key(self.text)

    @property
    def option(self) -> Option:
        return Option(self.text, self.span, self.label)


@lru_cache(maxsize=256)
def core_key(name: str) -> str:
    """The name without case, punctuation or legal form."""
    name = plain(name)
    terms = find_terms(fold(name))
    while len(terms) > 1 and not terms[-1].tags.isdisjoint({"form", "short_form"}):
        name = name[: terms.pop().start]
    return key(name.replace("&", "and"))


def is_named_in(text: str, name: str) -> bool:
    return core_key(name) in key(text.replace("&", "and"))


def same_name(printed: str, proposed: str) -> bool:
    """The legal form may be left out or spelled shorter, but not swapped for another."""
    core = core_key(printed)
    if core != core_key(proposed):
        return False
    forms = [key(name.replace("&", "and")).removeprefix(core) for name in (printed, proposed)]
    short, long = sorted(forms, key=len)
    letters = iter(long)
    return short[:1] in long[:1] and all(letter in letters for letter in short)


def is_form(sheet: Sheet, term: Term) -> bool:
    if sheet.in_code(term):
        return False
    if "form" in term.tags:
        return True
    word, cell = sheet.text[term.start : term.end], sheet.cell_at(term.start)
    dotted = "." in word or (word == "inc" and sheet.masked[term.end : cell.end] == ".")
    if "short_form" not in term.tags or (word.islower() and not dotted) or term.start == cell.start:
        return False
    registered = any("register" in later.tags for later in sheet.terms_in(term.end, term.end + 2))
    if (sheet.has_price(cell) or _ENDS_IN_POSTCODE.fullmatch(sheet.masked, term.end, cell.end)) and not registered:
        return False
    after = sheet.masked[term.end : min(cell.end, term.end + 4)]
    before = sheet.masked[max(cell.start, term.start - 3) : term.start].strip()
    spelled_out = "." in word or "incl" in term.tags or before.endswith("&")
    abbreviated = word.isupper() or (word == "Co" and after.startswith("."))
    in_capitals = spelled_out or (abbreviated and (registered or not before.endswith(",")))  # not "Denver, CO"
    ends_name = not re.match(r"\.? ?[A-Za-z:]|[-/\d]", after) or word in ("AG", "Inc", "B.V") or registered
    return in_capitals and ends_name and not before[-1:].isdigit() and before[-1:] not in ("(", "/", "-")


def name_in(sheet: Sheet, cell: Cell, start: int | None = None, label: str = "") -> Name | None:
    """The name that a cell begins with, at `start`, if it begins with one."""
    lead = _LEAD.match(sheet.masked, _after_lead_in(sheet, cell) if start is None else start, cell.end)
    start = lead.end() if lead else cell.start
    limit = min(cell.end, start + LONGEST_NAME)
    terms = sheet.terms_in(start, limit)
    forms = [term for term in terms if not term.tags.isdisjoint({"form", "short_form"}) and is_form(sheet, term)]
    stop = _BREAK.search(sheet.masked, start, limit)
    end = stop.start() if stop else limit
    has_dash_inside = sheet.masked.startswith(" - ", end) and len(terms) < 7
    lists_partners = bool(forms) and bool(_PARTNERS.fullmatch(sheet.masked, start, forms[0].start))
    if legal := bool(forms) and (forms[0].start <= end + 2 or has_dash_inside or lists_partners):
        opens_name = forms[0].start == start and not sheet.label_of(cell).has("register")  # "SARL Dupont"
        end = end if opens_name else forms[0].end
        for form in forms[1:]:
            end = form.end if form.start - end <= 6 else end
        end += sheet.masked.startswith(".", end)
    terms = [term for term in terms if term.start < end]
    if not legal and len(terms) > 1 and not terms[-1].tags.isdisjoint(_TITLES):
        # "Acme Invoice", or "GoCab ride receipt", where the small letters begin the title.
        while terms and (not terms[-1].tags.isdisjoint(_TITLES) or sheet.text[terms[-1].start].islower()):
            end = terms.pop().start
    text = sheet.text[start:end].rstrip(" -*=~_:,(")
    if not legal and text[-1:].isdigit() and sheet.label_of(cell).has("address"):
        return None
    if not legal and (_STATE_AND_ZIP.match(sheet.masked, end, cell.end) or sheet.masked[end - 1] == ":"):
        return None
    if not legal and _labels_a_field(sheet, cell, terms, end):
        return None
    if not _reads_as_name(sheet, text, terms, legal):
        return None
    return Name(text, Span(start, start + len(text)), cell, legal, label)


def _after_lead_in(sheet: Sheet, cell: Cell) -> int:
    """A first line may be a sentence: "Invoice 12 from Larch", "Thank you for shopping at Larch"."""
    if cell.row <= _GREETING_ROWS:
        for term in sheet.terms_in(cell.start, min(cell.end, cell.start + LONGEST_NAME)):
            before = sheet.label(cell.start, term.start)
            if "lead_in" in term.tags and ("greeting" in term.tags or before.has("greeting")):
                return term.end
            if "seller" in term.tags and before.has("invoice", "receipt") and not before.has("other"):
                return term.end
    return cell.start


def _labels_a_field(sheet: Sheet, cell: Cell, terms: list[Term], end: int) -> bool:
    """As in "Fakturanr / Invoice no: 30412" and "PNR 4412098871"."""
    rest = sheet.masked[end : min(cell.end, end + 40)]
    one_word = len(terms) == 1 and not terms[0].tags
    return bool(re.match(r" / [^:\d]+:", rest) or (one_word and re.fullmatch(r" \d{5,}", rest)))


def _reads_as_name(sheet: Sheet, text: str, terms: list[Term], legal: bool) -> bool:
    if sum(map(str.isalpha, text)) < 3 or re.search(r":|@\S|\d{5}|[!?]$", text):
        return False
    prose = sum(sheet.text[term.start].islower() and term.end - term.start > 2 for term in terms)
    if legal:
        is_heading = any("tax" in term.tags for term in terms) and not any(map(_is_own_word, terms))  # "VAT Inc."
        return prose <= 3 and not is_heading and "greeting" not in terms[0].tags and not _NOT_IN_A_NAME.search(text)
    tags = frozenset().union(*(term.tags for term in terms if "filler" not in term.tags))
    own = [term for term in terms if _is_own_word(term)]
    on_top = bool(terms) and sheet.cell_at(terms[0].start).row == 0
    if not own or prose > 2 + on_top or len(terms) > (20 if text > "\u3000" else 8) or text.startswith("("):
        return False
    has_figures = any(map(str.isdigit, text))
    if "trade" in tags:
        is_address = ("address" in tags and has_figures) or (_HOUSE_NUMBER.match(text) and not on_top)
        return tags.isdisjoint(("greeting", "contact")) and not is_address
    if on_top and not terms[0].tags and not has_figures and tags.isdisjoint({*_TITLES, "address"}):
        return "greeting" not in tags  # "Larch Mobile" and "Larch Bank" are names there
    if "address" in tags or re.search(r"\d{4}|\d[-/]", text) or _HOUSE_NUMBER.match(text):
        return False
    return tags.isdisjoint(_NO_NAME) and tags.isdisjoint(_TITLES)


def _is_own_word(term: Term) -> bool:
    return "trade" in term.tags or not term.tags


def whole(sheet: Sheet, name: Name) -> Name:
    """A name that runs over several lines, joined."""
    above = next(sheet.column(name.cell, -1, 1), None)
    first = above and name.span.start - name.cell.start < 2 and name_in(sheet, above)
    if first and not first.legal and _continues(sheet, first, name):
        joined = Name(
            f"{first.text} {name.text}", Span(first.span.start, name.span.end), first.cell, name.legal, name.label
        )
        return whole(sheet, joined) if len(joined.text) < LONGEST_NAME else joined
    return name


def _continues(sheet: Sheet, first: Name, second: Name) -> bool:
    if first.text.endswith("&") or first.text.count("(") > first.text.count(")"):
        return True
    above = sheet.terms_in(first.span.start, first.span.end)
    if above and ("and" in above[-1].tags or (second.legal and all("trade" in term.tags for term in above))):
        return True
    outside_brackets = second.text.partition("(")[0]
    return is_generic(sheet, Span(second.span.start, second.span.start + len(outside_brackets)))


def is_generic(sheet: Sheet, span: Span) -> bool:
    """Only words that any business may have in its name, such as "Trading Ltd"."""
    terms = sheet.terms_in(span.start, span.end)
    common = all(not term.tags.isdisjoint({"form", "short_form", "trade", "filler"}) for term in terms)
    return common and not any(map(str.isdigit, sheet.text[span.start : span.end]))
