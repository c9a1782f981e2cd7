"""Builds the files that tests hand to the product: PDFs, scans, e-invoices and e-mails."""

import io
import re
from email.message import EmailMessage

import pypdfium2 as pdfium
from PIL import Image

INVOICE = [
    "Harbour Supplies Ltd",
    "Invoice No: 5521",
    "Date: 23 March 2026",
    "Paper clips              40.00",
    "Total                    40.00",
]


def show(text, x, y, size=11, before=""):
    """PDF operators that print `text` in Helvetica, `x` and `y` points from the bottom left of the page."""
    return f"q BT /F1 {size} Tf {before} {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET Q\n"


def typeset(lines):
    """Two or more spaces in a line start a column, at the same place as in a typewriter font."""
    return "".join(
        show(phrase[0], 50 + 7 * phrase.start(), 780 - 18 * row)
        for row, line in enumerate(lines)
        for phrase in re.finditer(r"\S+(?: \S+)*", line)
    )


def drawn_pdf(*contents, page="", font="", trailer="", objects=()):
    """A4 pages from their operators. The other arguments add to the PDF's dictionaries; `objects` count from 4."""
    first = 4 + len(objects)
    kids = " ".join(f"{first + 2 * index} 0 R" for index in range(len(contents)))
    bodies = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(contents)} >>",
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding {font} >>",
        *objects,
    ]
    for content in contents:
        resources = "/MediaBox [0 0 595 842] /Resources << /Font << /F1 3 0 R >> >>"
        bodies += [
            f"<< /Type /Page /Parent 2 0 R {resources} /Contents {len(bodies) + 2} 0 R {page} >>",
            stream(content),
        ]
    body, table = "%PDF-1.7\n", f"xref\n0 {len(bodies) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(bodies, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    end = f"trailer\n<< /Size {len(bodies) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + end).encode("latin-1")


def stream(content, entries=""):
    return f"<< /Length {len(content)} {entries} >>\nstream\n{content}\nendstream"


def text_pdf(*pages):
    """A PDF with a text layer. Each page is a list of lines."""
    return drawn_pdf(*map(typeset, pages or [INVOICE]))


def encrypted_pdf():
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >> /ID [<01> <01>]"
    return drawn_pdf(typeset(INVOICE), trailer=lock)


def with_attachments(pdf, attachments):
    """For Factur-X: `with_attachments(text_pdf(), {"factur-x.xml": cii()})`."""
    output = io.BytesIO()
    with pdfium.PdfDocument(pdf) as document:
        for name, content in attachments.items():
            document.new_attachment(name).set_data(content)
        document.save(output)
    return output.getvalue()


def picture(lines=INVOICE):
    """The lines as a Pillow image, small so that OCR is quick."""
    with pdfium.PdfDocument(text_pdf(lines)) as document:
        page = document[0].render(scale=2).to_pil().convert("RGB")
    return page.crop((40, 60, 200 + 14 * max(map(len, lines)), 150 + 36 * len(lines)))


def saved(image, file_type="PNG", **options):
    output = io.BytesIO()
    image.save(output, file_type, **options)
    return output.getvalue()


def scan(lines=INVOICE, file_type="PNG"):
    """A file with no text layer: PNG, JPEG, WEBP, HEIF, TIFF or PDF."""
    return saved(picture(lines), file_type)


def blank_image(width, height):
    return saved(Image.new("1", (width, height), 1))


def email(body="Please find the invoice attached.", subject="Invoice", attachments=None, sender="sales@example.com"):
    """`attachments` maps file names to bytes."""
    return mail_message(body, subject, attachments, sender).as_bytes()


def mail_message(body="See below.", subject="Invoice", attachments=None, sender="sales@example.com"):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "accounts@example.org", subject
    message.set_content(body)
    for name, content in (attachments or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


def cii(number="5521", vendor="Harbour Supplies Ltd", subtotal="40.00", tax="0.00", total="40.00", due=None, code=380):
    """A Factur-X invoice. By default it agrees with `INVOICE`."""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<rsm:CrossIndustryInvoice xmlns:rsm="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
    xmlns="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100">
  <rsm:ExchangedDocument><ID>{number}</ID><TypeCode>{code}</TypeCode>
    <IssueDateTime><DateTimeString format="102">20260323</DateTimeString></IssueDateTime></rsm:ExchangedDocument>
  <rsm:SupplyChainTradeTransaction>
    <IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>Paper clips</Name></SpecifiedTradeProduct>
      <SpecifiedLineTradeSettlement><SpecifiedTradeSettlementLineMonetarySummation>
        <LineTotalAmount>{subtotal}</LineTotalAmount>
      </SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement>
    </IncludedSupplyChainTradeLineItem>
    <ApplicableHeaderTradeAgreement>
      <SellerTradeParty><Name>{vendor}</Name></SellerTradeParty>
      <BuyerTradeParty><Name>Corner Bakery</Name>
        <SpecifiedTaxRegistration><ID schemeID="VA">GB999999973</ID></SpecifiedTaxRegistration></BuyerTradeParty>
    </ApplicableHeaderTradeAgreement>
    <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
      <SpecifiedTradeSettlementHeaderMonetarySummation>
        <TaxBasisTotalAmount>{subtotal}</TaxBasisTotalAmount><TaxTotalAmount currencyID="EUR">{tax}</TaxTotalAmount>
        <GrandTotalAmount>{total}</GrandTotalAmount><DuePayableAmount>{due or total}</DuePayableAmount>
      </SpecifiedTradeSettlementHeaderMonetarySummation>
    </ApplicableHeaderTradeSettlement>
  </rsm:SupplyChainTradeTransaction>
</rsm:CrossIndustryInvoice>""".encode()
