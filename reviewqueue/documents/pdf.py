"""PDF files. All use of pdfium happens inside `open_pdf`."""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from reviewqueue.documents.document import MAX_FILE_BYTES, MAX_PAGES, UNKNOWN, TooLarge, Unreadable, check_pages
from reviewqueue.documents.layout import Phrase, Sheet, around
from reviewqueue.documents.pdf_text import read_text_layer

_PDFIUM = threading.RLock()  # pdfium is not thread-safe, even across documents

FEW_CHARACTERS = 200  # a scanner's footer or a stamp, rather than a page's content
FAINTEST_INK = 12  # of 255 shades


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
            sheet = _read_page(_load_page(pdf, index))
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


def _read_page(page: pdfium.PdfPage) -> Sheet | None:
    sheet = read_text_layer(page)
    picture = _render(page, 1_000_000).convert("L").rotate(sheet.turn, expand=True)
    sheet.phrases, sheet.asides = _visible(sheet.phrases, sheet, picture), _visible(sheet.asides, sheet, picture)
    if not _has_ink(picture):
        return sheet
    text = "".join(word.text for phrase in sheet.phrases for word in phrase.words)
    is_garbage = text.count(UNKNOWN) > 0.1 * len(text) or sum(map(str.isalnum, text)) <= 0.3 * len(text)
    return None if is_garbage or _is_scan(page, len(text)) else sheet


def _visible(phrases: list[Phrase], sheet: Sheet, picture: Image.Image) -> list[Phrase]:
    """Leaves out words that put no mark on the page: white on white, painted over, clipped or cropped away."""
    scale, kept = picture.width / sheet.width, []
    limits = picture.size * 2
    for phrase in phrases:
        words = []
        for word in phrase.words:
            left, top, right, bottom = (min(max(e * scale, 0), n) for e, n in zip(word.box, limits, strict=True))
            if _has_ink(picture.crop((int(left), int(top), math.ceil(right), math.ceil(bottom)))):
                words.append(word)
        if words:
            kept.append(Phrase(words, around(word.box for word in words)))
    return kept


def _has_ink(picture: Image.Image) -> bool:
    shades = [shade for _, shade in picture.getcolors() or []]
    return bool(shades) and max(shades) - min(shades) >= FAINTEST_INK  # type: ignore[type-var,operator]


def _is_scan(page: pdfium.PdfPage, characters: int) -> bool:
    """A picture of a page, with only a few words beside it or with a scanner's own reading hidden under it."""
    covered, text_on_top = 0.0, False
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_TEXT:
            text_on_top = True
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = _page_bounds(item)
            share = (right - left) * (top - bottom) / math.prod(page.get_size())
            covered += share
            text_on_top &= share < 0.9
    return covered > 0.15 and (characters < FEW_CHARACTERS or not text_on_top)


def _page_bounds(item: pdfium.PdfObject) -> tuple[float, float, float, float]:
    bounds = item.get_bounds()
    while item := item.container:
        bounds = item.get_matrix().on_rect(*bounds)
    return bounds
