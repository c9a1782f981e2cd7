"""PDF files. All use of pdfium happens inside `open_pdf`."""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from reviewqueue.documents.document import MAX_FILE_BYTES, MAX_PAGES, TooLarge, Unreadable, check_pages
from reviewqueue.documents.layout import Sheet
from reviewqueue.documents.pdf_trust import trusted_text

_PDFIUM = threading.RLock()  # pdfium is not thread-safe, even across documents


@contextmanager
def open_pdf(data: bytes) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as pdf:
                check_pages(len(pdf))
                yield pdf
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise Unreadable("This PDF is encrypted. Send a copy that opens without a password.") from error
            raise Unreadable("This PDF is broken and cannot be opened.") from error


def count_pages(data: bytes) -> int:
    with open_pdf(data) as pdf:
        return len(pdf)


def read_pages(data: bytes) -> Iterator[Sheet | None]:
    """Each page's text, or None for a page that needs OCR. The lock is free between pages."""
    for index in range(count_pages(data)):
        with open_pdf(data) as pdf:
            page = _load_page(pdf, index)
            sheet = trusted_text(page, _render(page, 1_000_000))
        yield sheet


def page_image(data: bytes, index: int, pixels: int) -> Image.Image:
    with open_pdf(data) as pdf:
        return _render(_load_page(pdf, index), pixels)


def copy_pages(data: bytes, indexes: list[int]) -> bytes:
    """Attachments stay behind: an e-invoice describes the whole file, not a part of it."""
    output = io.BytesIO()
    with open_pdf(data) as pdf, closing(pdfium.PdfDocument.new()) as copy:
        copy.import_pages(pdf, indexes)
        copy.save(output)
    return output.getvalue()


def xml_attachments(data: bytes) -> Iterator[bytes]:
    with open_pdf(data) as pdf:
        count = min(pdf.count_attachments(), MAX_PAGES)
    for index in range(count):
        with open_pdf(data) as pdf:
            try:
                attachment = pdf.get_attachment(index)
                content = bytes(attachment.get_data()) if attachment.get_name().lower().endswith(".xml") else b""
            except (pdfium.PdfiumError, UnicodeError):
                continue  # the printed pages can still be read
        if len(content) > MAX_FILE_BYTES:
            raise TooLarge(f"The XML inside this PDF is larger than {MAX_FILE_BYTES // 2**20} MB.")
        if content:
            yield content


def _load_page(pdf: pdfium.PdfDocument, index: int) -> pdfium.PdfPage:
    """Filled-in form fields and typed notes become part of the page, as they look to a person."""
    page = pdf[index]
    kinds = set()
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        kinds.add(raw.FPDFAnnot_GetSubtype(annotation))
        raw.FPDFPage_CloseAnnot(annotation)
    if kinds & {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP}:
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()
        page = pdf[index]
    if not all(1 <= side < 1e6 for side in page.get_size()):
        raise Unreadable(f"This PDF is broken: page {index + 1} has an impossible size.")
    return page


def _render(page: pdfium.PdfPage, pixels: int) -> Image.Image:
    width, height = page.get_size()
    scale = min(math.sqrt(pixels / (width * height)), 16_000 / max(width, height))
    with closing(page.render(scale=scale)) as bitmap:
        return bitmap.to_pil().convert("RGB")
