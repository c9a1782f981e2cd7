"""Any accepted file into a `Document`."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from reviewqueue.documents import einvoice, mail, pages, pdf
from reviewqueue.documents.document import MAX_FILE_BYTES, Document, TooLarge, Unreadable, check_length, clean_text
from reviewqueue.documents.layout import Sheet, lay_out
from reviewqueue.documents.media import MAIL, PDF, TEXT, XML, media_type

UNKNOWN_TYPE = (
    "This file is of an unknown type. Send a PDF, a JPEG, PNG, WebP, HEIC or TIFF image, an XML e-invoice, "
    "an e-mail (.eml) or text saved as UTF-8."
)


def inspect_file(data: bytes) -> str:
    """The media type of a file within the limits. Quick enough for a web request: no page is read."""
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge(f"This file is larger than {MAX_FILE_BYTES // 2**20} MB.")
    kind = media_type(data)
    if kind == TEXT and not _plain_text(data).strip():
        raise Unreadable("This file is empty.")
    if kind == XML:
        einvoice.parse(data)
    pages.count_pages(data)
    return kind


def read_document(data: bytes, *, read_xml: bool) -> Document:
    """Raises `Unreadable` with the cause. Without `read_xml`, `einvoice` stays empty and only the text counts."""
    kind = inspect_file(data)
    if kind == MAIL:
        return mail.read_mail(data)
    if kind == TEXT:
        return Document(_plain_text(data))
    if kind == XML:
        invoice = einvoice.parse(data)
        return Document(invoice.listing(), einvoice=invoice.fields() if read_xml else None)
    layers: Iterable[Sheet | None] = pdf.read_pages(data) if kind == PDF else [None] * pages.count_pages(data)
    document = lay_out(sheet or _recognise(data, index) for index, sheet in enumerate(layers))
    if not document.text.strip():
        raise Unreadable("This file is empty: no text was found on its pages.")
    return replace(document, einvoice=_embedded_invoice(data)) if read_xml and kind == PDF else document


def _plain_text(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Unreadable(UNKNOWN_TYPE) from error
    if "\0" in text:
        raise Unreadable(UNKNOWN_TYPE)
    check_length(len(text))
    return clean_text(text)


def _recognise(data: bytes, index: int) -> Sheet:
    from reviewqueue.documents import ocr  # heavy, and most files never need it

    return ocr.read_picture(pages.page_image(data, index, ocr.PIXELS))


def _embedded_invoice(data: bytes) -> dict[str, Any] | None:
    """If the attachments are damaged or disagree, the printed pages have to stand by themselves."""
    found = []
    for attachment in pdf.xml_attachments(data):
        with suppress(Unreadable):
            found.append(einvoice.parse(attachment).fields())
    return found[0] if found and all(fields == found[0] for fields in found) else None
