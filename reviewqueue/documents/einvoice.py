"""E-invoices in the CII syntax (Factur-X, ZUGFeRD 1 and 2, XRechnung) and in UBL (Peppol, XRechnung)."""

import re
import tomllib
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any

from lxml import etree

from reviewqueue.documents.document import Unreadable, check_length, clean_text

FORMATS = tomllib.loads(files("reviewqueue.documents").joinpath("einvoice.toml").read_text("utf-8"))
TYPES = {str(code): name for name, codes in FORMATS["types"].items() for code in codes}


@dataclass(frozen=True)
class EInvoice:
    root: Any
    paths: dict[str, list[str]]
    usual_type: str

    def fields(self) -> dict[str, str | None]:
        """Whatever is absent, malformed or given twice with different values is None."""
        return {
            **{name: self._text(name) for name in ("vendor", "invoice_number", "tax_id")},
            **{name: self._date(name) for name in ("invoice_date", "due_date")},
            **{name: self._money(name) for name in ("subtotal", "tax", "total", "amount_due")},
            "currency": self._currency(),
            "document_type": self._type(),
        }

    def listing(self) -> str:
        """The invoice for a person to read, since a bare XML file has no page."""
        fields = self.fields()
        title = self._type().replace("_", " ").capitalize()
        head = {
            "Seller": fields["vendor"],
            "Seller VAT ID": fields["tax_id"],
            "Bill to": self._text("buyer"),
            f"{title} number": fields["invoice_number"],
            "Issue date": fields["invoice_date"],
            "Due date": fields["due_date"],
            "Currency": fields["currency"],
        }
        sums = {
            "Subtotal": "subtotal",
            "Tax": "tax",
            "Total": "total",
            "Prepaid": "prepaid",
            "Amount due": "amount_due",
        }
        blocks = [
            [title],
            _labelled(head),
            [self._item(item) for item in self._find("items")],
            _labelled({label: self._money(name) for label, name in sums.items()}),
            [f"Note: {_content(note)}" for note in self._find("notes")],
        ]
        text = "\n\n".join("\n".join(block) for block in blocks if block)
        check_length(len(text))
        return text

    def _item(self, item: Any) -> str:
        return "  ".join(filter(None, (self._text(f"item_{part}", item) for part in ("name", "quantity", "amount"))))

    def _find(self, name: str, within: Any = None) -> list[Any]:
        found = (_xpath(path)(self.root if within is None else within) for path in self.paths[name])
        return next(filter(None, found), [])

    def _text(self, name: str, within: Any = None) -> str | None:
        return next(filter(None, map(_content, self._find(name, within))), None)

    def _date(self, name: str) -> str | None:
        return _only({_iso_date(_content(element)) for element in self._find(name)})

    def _currency(self) -> str | None:
        stated = self._text("currency") or _only({total.get("currencyID") for total in self._find("total")})
        return stated.upper() if stated and re.fullmatch("[A-Za-z]{3}", stated) else None

    def _money(self, name: str) -> str | None:
        # Tax is often given a second time, in the currency of the seller's books.
        currency = self._currency()
        amounts = [each for each in self._find(name) if each.get("currencyID", "").upper() in ("", currency)]
        return _only({_decimal(_content(amount)) for amount in amounts})

    def _type(self) -> str:
        code = self._text("type_code")
        name = TYPES.get(code, "other") if code else self.usual_type
        return "credit_note" if name == "invoice" and Decimal(self._money("total") or 0) < 0 else name


def parse(data: bytes) -> EInvoice:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.removeprefix(b"\xef\xbb\xbf").lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"This XML file is broken at line {error.lineno}.") from error
    if root.getroottree().docinfo.doctype:
        raise Unreadable("This file is of an unknown type: it declares a DOCTYPE, which no e-invoice does.")
    # Peppol puts the invoice in an envelope.
    candidates = root.iterchildren("*") if root.tag.endswith("}StandardBusinessDocument") else [root]
    for element in candidates:
        namespace, _, name = element.tag.lstrip("{").rpartition("}")
        syntax, usual_type = FORMATS["roots"].get(name, (None, None))
        if syntax and re.match(FORMATS[syntax]["namespace"], namespace):
            return EInvoice(element, FORMATS[syntax], usual_type)
    raise Unreadable("This XML file is of an unknown type: it is neither a CII nor a UBL e-invoice.")


@cache
def _xpath(path: str) -> Any:
    def any_namespace(step: re.Match[str]) -> str:
        return "*[" + " or ".join(f"local-name()='{name}'" for name in step[0].split("|")) + "]"

    return etree.XPath(re.sub(r"(?<![^/])[A-Z][\w|]*", any_namespace, path))


def _content(element: Any) -> str:
    return " ".join(clean_text(element.text or "").split())


def _only(values: set[str | None]) -> str | None:
    return values.pop() if len(values) == 1 else None


def _iso_date(text: str) -> str | None:
    found = re.match(r"([0-9]{4})-?([0-9]{2})-?([0-9]{2})", text)
    try:
        return date(*map(int, found.groups())).isoformat() if found else None
    except ValueError:
        return None


def _decimal(text: str) -> str | None:
    if not re.fullmatch(r"[+-]?(?:[0-9]{1,15}(?:\.[0-9]{0,10})?|\.[0-9]{1,10})", text):
        return None
    amount = Decimal(text) + 0  # adding turns -0 into 0
    return f"{amount:.2f}" if amount == round(amount, 2) else f"{amount.normalize():f}"


def _labelled(values: dict[str, str | None]) -> list[str]:
    return [f"{label}: {value}" for label, value in values.items() if value]
