import pytest

from reviewqueue.documents.document import Unreadable
from reviewqueue.documents.reading import read_document
from tests.documents.helpers import read
from tests.files import cii, text_pdf, with_attachments

UBL = """<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
  <ID>A-17</ID><IssueDate>2026-03-23+01:00</IssueDate><DueDate>2026-04-22</DueDate>
  <DocumentCurrencyCode>EUR</DocumentCurrencyCode><OrderReference><ID>PO-9</ID></OrderReference>
  <AccountingSupplierParty><Party><PartyName><Name>Harbour</Name></PartyName>
    <PartyTaxScheme><CompanyID>201/113/40209</CompanyID><TaxScheme><ID>FC</ID></TaxScheme></PartyTaxScheme>
    <PartyTaxScheme><CompanyID>DE123456788</CompanyID><TaxScheme><ID>VAT</ID></TaxScheme></PartyTaxScheme>
    <PartyLegalEntity><RegistrationName>Hafen &amp; Söhne GmbH</RegistrationName></PartyLegalEntity>
  </Party></AccountingSupplierParty>
  <TaxTotal><TaxAmount currencyID="SEK">210.00</TaxAmount></TaxTotal>
  <TaxTotal><TaxAmount currencyID="EUR">19</TaxAmount></TaxTotal>
  <LegalMonetaryTotal><TaxExclusiveAmount currencyID="EUR">100.0000</TaxExclusiveAmount>
    <TaxInclusiveAmount currencyID="EUR">119.00</TaxInclusiveAmount><PrepaidAmount>19.00</PrepaidAmount>
    <PayableAmount currencyID="EUR">100.00</PayableAmount></LegalMonetaryTotal>
  <InvoiceLine><InvoicedQuantity>2</InvoicedQuantity><LineExtensionAmount>100.00</LineExtensionAmount>
    <Item><Name>Rope</Name></Item></InvoiceLine>
</Invoice>"""
UBL_FIELDS = {
    "vendor": "Hafen & Söhne GmbH",
    "invoice_number": "A-17",
    "invoice_date": "2026-03-23",
    "due_date": "2026-04-22",
    "currency": "EUR",
    "subtotal": "100.00",
    "tax": "19.00",
    "total": "119.00",
    "amount_due": "100.00",
    "tax_id": "DE123456788",
    "document_type": "invoice",
}


def test_factur_x_gives_fields_beside_the_printed_page():
    data = with_attachments(text_pdf(), {"notes.xml": b"<notes/>", "factur-x.xml": cii(tax="8", total="48", due="8")})
    document = read(data)
    assert document.text == read(text_pdf()).text
    assert document.einvoice == {
        "vendor": "Harbour Supplies Ltd",
        "invoice_number": "5521",
        "invoice_date": "2026-03-23",
        "due_date": None,
        "currency": "EUR",
        "subtotal": "40.00",
        "tax": "8.00",
        "total": "48.00",
        "amount_due": "8.00",
        "tax_id": None,  # only the buyer has one
        "document_type": "invoice",
    }
    assert read_document(data, read_xml=False).einvoice is None


def test_zugferd_1_reads_like_its_successor():
    old = cii().replace(b"un:unece:uncefact:data:standard:CrossIndustryInvoice:100", b"ferd:invoice:1p0")
    old = old.replace(b"CrossIndustryInvoice", b"CrossIndustryDocument").replace(b":Exchanged", b":HeaderExchanged")
    old = old.replace(b"HeaderMonetary", b"Monetary").replace(b"ApplicableHeader", b"ApplicableSupplyChain")
    assert read(old).einvoice == read(cii()).einvoice


@pytest.mark.parametrize(
    "data",
    [
        UBL.encode(),
        f"\n{UBL}".encode("utf-8-sig"),
        UBL.encode("utf-16"),
        f'<?xml version="1.0" encoding="ISO-8859-1"?>{UBL}'.encode("latin-1"),
        f'<StandardBusinessDocument xmlns="urn:envelope"><Header/>{UBL}</StandardBusinessDocument>'.encode(),
    ],
    ids=["plain", "BOM", "UTF-16", "Latin-1", "envelope"],
)
def test_ubl_however_saved(data):
    assert read(data).einvoice == UBL_FIELDS


def test_bare_xml_is_listed_for_a_person():
    document = read(UBL.encode())
    lines = {"Seller: Hafen & Söhne GmbH", "Invoice number: A-17", "Rope  2  100.00", "Total: 119.00", "Prepaid: 19.00"}
    assert lines <= set(document.text.splitlines())
    assert document.pages == []


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (cii(code=381), "credit_note"),
        (cii(total="-40.00"), "credit_note"),
        (cii(code=325), "proforma"),
        (cii(code=751), "other"),
        (UBL.replace("Invoice", "CreditNote").encode(), "credit_note"),
        (UBL.replace("Invoice", "Order").encode(), "order"),
    ],
    ids=range(6),
)
def test_document_types(data, expected):
    assert read(data).einvoice["document_type"] == expected


@pytest.mark.parametrize("total", ["NaN", "1e9", "1,200.00", "9" * 40, "", "1</GrandTotalAmount><GrandTotalAmount>2"])
def test_a_malformed_or_ambiguous_amount_is_absent(total):
    assert read(cii(total=total, due="1")).einvoice["total"] is None


@pytest.mark.parametrize("total", ["4<!-- note -->0.125", "4<?note?>0.125", "<![CDATA[40.1250]]>"])
def test_an_amount_is_read_whole_and_not_rounded(total):
    assert read(cii(total=total)).einvoice["total"] == "40.125"


def test_an_impossible_date_is_absent():
    assert read(cii().replace(b"20260323", b"20260231")).einvoice["invoice_date"] is None


@pytest.mark.parametrize(
    "attachments", [{"a.xml": cii()[:400]}, {"a.xml": cii(), "b.xml": cii(total="9")}], ids=range(2)
)
def test_broken_or_disagreeing_attachments_leave_the_page_to_stand_alone(attachments):
    assert read(with_attachments(text_pdf(), attachments)) == read(text_pdf())


def test_entities_are_refused(tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private")
    for definition in ('"inline"', f'SYSTEM "{private.as_uri()}"'):
        with pytest.raises(Unreadable, match="DOCTYPE"):
            read(f"<!DOCTYPE Invoice [<!ENTITY x {definition}>]>{UBL.replace('A-17', '&x;')}".encode())
