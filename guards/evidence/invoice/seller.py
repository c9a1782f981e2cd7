"""Who issued the document."""

from typing import NamedTuple

from guards.evidence.invoice.answer import Answer, distinct, unsettled
from guards.evidence.invoice.letterhead import (
    HEAD_ROWS,
    find_companies,
    find_top_names,
    is_above_recipient,
    is_registered,
    may_be_recipient,
    opens_document,
    sender_marks,
)
from guards.evidence.invoice.names import Name, is_generic, whole
from guards.evidence.invoice.parties import Block
from guards.evidence.invoice.sheet import Cell, Sheet
from guards.evidence.invoice.words import key

_UNCLEAR = unsettled("It is not clear which of the names is the seller's.")


class Cast(NamedTuple):
    """The names on a document. None of the buyer's is among `top` or `companies`."""

    labelled: list[Name]
    payees: list[Name]
    top: list[Name]
    companies: list[Name]
    buyers: list[Name]
    of_buyer: set[Cell]
    unread: bool  # a legal form stands at the top, but no name could be made of its line


def read_seller(sheet: Sheet, blocks: list[Block], page_ends: list[int], at_till: bool) -> Answer:
    cast = _cast(sheet, blocks, at_till)
    at_top = [name for name in cast.companies if name.cell.row < HEAD_ROWS]
    everyone = cast.labelled + at_top + cast.top + cast.companies + cast.payees + cast.buyers
    others = tuple(distinct(name.option for name in everyone))
    if cast.labelled:
        best, sure = _by_label(sheet, cast, at_till)
    elif not cast.top and not cast.companies:
        return Answer(
            cast.payees[0].option if cast.payees else None, others, doubt=unsettled("No seller's name was found.")
        )
    elif at_till or (sheet.is_narrow and len({name.key for name in cast.companies}) < 2):
        best, sure = _on_receipt(sheet, cast)
        sure = sure or (not at_till and _heads_note(sheet, cast, best))
        sure = sure and (at_till or bool(cast.buyers) or not may_be_recipient(sheet, best))
    else:
        best, sure = _on_letter(sheet, cast, page_ends or [len(sheet.text)])
    paid_elsewhere = any(payee.key[:5] != best.key[:5] for payee in cast.payees) and not cast.labelled
    sure = (
        sure
        and best.text[0].isalnum()
        and not paid_elsewhere
        and not is_generic(sheet, best.span)  # the rest of it could not be read
        and (best.legal or bool(cast.labelled) or not cast.unread)
    )
    # A branch in brackets may be left out.
    also_right = (best.text.rpartition(" (")[0],) if best.text.endswith(")") and " (" in best.text else ()
    confirmed = key(sheet.text).count(best.key) > 1
    return Answer(best.option, others, also_right, None if sure else _UNCLEAR, confirmed)


def _cast(sheet: Sheet, blocks: list[Block], at_till: bool) -> Cast:
    of_buyer = {cell for block in blocks if block.side == "buyer" for cell in block.cells}
    named = {
        side: [whole(sheet, b.name) for b in blocks if b.side == side and b.name]
        for side in ("seller", "payee", "buyer")
    }
    companies = find_companies(sheet)
    bought = {name.key for name in named["buyer"]} | {n.key for n in companies if n.cell in of_buyer and not at_till}
    read = of_buyer | {sheet.cell_at(name.span.end - 1) for name in companies}
    forms = (sheet.cell_at(term.start) for term in sheet.terms if "form" in term.tags)
    return Cast(
        labelled=named["seller"],
        payees=named["payee"],
        top=[name for name in find_top_names(sheet, of_buyer) if name.key not in bought],
        companies=[name for name in companies if name.key not in bought],
        buyers=named["buyer"],
        of_buyer=of_buyer,
        unread=any(cell.row < HEAD_ROWS // 2 and cell not in read for cell in forms),
    )


def _akin(one: Name, other: Name) -> bool:
    return one.key in other.key or other.key in one.key


def _by_label(sheet: Sheet, cast: Cast, at_till: bool) -> tuple[Name, bool]:
    best = cast.labelled[0]
    in_full = (name for name in cast.companies if name.key == best.key or _shortens(best, name, cast))
    best = best if best.legal else next(in_full, best)
    if at_till and cast.top and best.cell.row >= HEAD_ROWS and not any(_akin(name, best) for name in cast.top):
        return cast.top[0], False  # the shop goes by one name and its owner, in the small print, by another
    heading = [name for name in cast.top if name.legal and name.key[:5] != best.key[:5]]
    if heading and not best.legal:
        return heading[0] if " " not in best.text else best, False  # "From: Lisbon" on an airline's letterhead
    signing = [name for name in cast.companies if _signs_small_print(sheet, name)]
    agreed = all(_akin(name, best) for name in cast.labelled) or best.key in [n.key for n in cast.top + cast.companies]
    if not best.legal and best.cell.row > 2 * HEAD_ROWS and cast.companies:
        agreed = False  # so far down, the word is likelier part of something else
    return best, agreed and (not signing or any(_akin(name, best) for name in signing))


def _shortens(short: Name, company: Name, cast: Cast) -> bool:
    """As "From: Ningbo" does the "Ningbo Houseware Ltd" at the top, be it a short name or the port."""
    return company in cast.top and company.text.casefold().startswith(f"{short.text.casefold()} ")


def _signs_small_print(sheet: Sheet, name: Name) -> bool:
    row = sheet.rows[name.cell.row]
    at_foot = name.cell.row > max(sheet.money_rows, default=len(sheet.rows))
    return at_foot and any(sheet.label_of(cell).has("tax_id", "register") for cell in row[:8])


def _on_receipt(sheet: Sheet, cast: Cast) -> tuple[Name, bool]:
    """A till prints its owner first: a brand perhaps, then the registered name."""
    if at_top := [name for name in cast.companies if name.cell.row < HEAD_ROWS]:
        best = at_top[0]
        # A company below another name and its address may be the customer.
        apart = cast.top and best.cell not in [name.cell for name in cast.top] and not is_registered(sheet, best)
        rivals = [name for name in at_top if name.key != best.key]
        if best.cell in [name.cell for name in cast.top[:1]] and is_registered(sheet, best):
            rivals = [name for name in rivals if is_registered(sheet, name)]  # the others are its brands
        return best, not (apart or rivals or _may_be_a_tail(sheet, cast, best))
    if not cast.top:
        return cast.companies[0], False
    registered = [name for name in cast.top if is_registered(sheet, name)]
    trades = [name for name in cast.top if sheet.label(name.span.start, name.span.end).has("trade")]
    if registered and (registered[0] in trades or not trades):
        return registered[0], opens_document(sheet, cast.top[0])
    best = (trades or cast.top)[0]
    one_brand = all(best.key in name.key for name in cast.top)
    stands_first = all(name.key in best.key for name in cast.top[: cast.top.index(best)])
    return best, (one_brand or (len(trades) == 1 and not registered and stands_first)) and opens_document(sheet, best)


def _may_be_a_tail(sheet: Sheet, cast: Cast, company: Name) -> bool:
    """One word and a legal form, just below other words, may be the end of a name that did not fit its line."""
    own = [t for t in sheet.terms_in(company.span.start, company.span.end) if t.tags.isdisjoint(("form", "short_form"))]
    one_word = len(own) == 1 or (len(own) == 2 and own[0].end - own[0].start < 3)  # or one after "de", "of"
    above = [name for name in cast.top if name.cell.row == company.cell.row - 1 and not _akin(name, company)]
    return one_word and bool(above) and company.span.start == company.cell.start


def _heads_note(sheet: Sheet, cast: Cast, name: Name) -> bool:
    """The very first words of a short bill, unless they may be the head of the buyer's address."""
    is_title = sheet.label_of(name.cell).has("invoice", "receipt", "document", "order", "paid", "other", "customer")
    opens = name.cell == sheet.cells[0] and not is_title
    return opens and not cast.companies and (bool(cast.buyers) or "address" not in sheet.tags)


def _on_letter(sheet: Sheet, cast: Cast, page_ends: list[int]) -> tuple[Name, bool]:
    """The first name on a letter is often its recipient's, so the seller is the one with the marks of a sender."""
    names, first = cast.companies + cast.top, next(iter(cast.top), None)
    marks = sender_marks(sheet, names, first, cast.of_buyer, page_ends)
    ranked = sorted(names, key=lambda name: (-len(marks[name.key]), not name.legal))
    best = ranked[0]
    rivals = [name for name in ranked if not _akin(name, best) and (name.legal or name.key[:6] != best.key[:6])]
    own, next_best = len(marks[best.key]), max((len(marks[name.key]) for name in rivals), default=0)
    if not best.legal:
        best = next((name for name in ranked if name.legal and name.key.startswith(best.key)), best)
    if not best.legal and "domain" not in marks[best.key]:
        # Any line can look like a name, so without a legal form it must head the page and bear another mark.
        # Contact details are none: under a logo they follow a slogan or a department just as well.
        marked = len(marks[best.key] - {"contact"}) > 1 and own > next_best
        return best, marked and opens_document(sheet, best) and not best.text[-1].isdigit()
    if own > max(next_best, 1):
        return best, True
    if best.legal and next_best < 2 and is_above_recipient(sheet, best, cast.buyers):
        return best, True
    alone = not any(name.legal or marks[name.key] for name in rivals)
    if cast.buyers:
        return best, own > next_best and (alone or best.legal)
    return best, alone and first is not None and first.key in best.key and not may_be_recipient(sheet, best)
