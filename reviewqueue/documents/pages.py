"""The pages of a PDF or an image: as pictures, and as files of their own."""

import io
from collections.abc import Sequence

from PIL import Image

from reviewqueue.documents import images, pdf
from reviewqueue.documents.document import Unreadable
from reviewqueue.documents.media import PDF, TIFF, media_type

RENDERED_TYPE = "image/jpeg"
RENDERED_PIXELS = 3_000_000  # A4 at about 175 dots an inch


def count_pages(data: bytes) -> int:
    """0 for a file with nothing to show as a picture."""
    kind = media_type(data)
    if kind == PDF:
        return pdf.count_pages(data)
    return images.count_pages(data) if kind.startswith("image/") else 0


def page_image(data: bytes, index: int, pixels: int) -> Image.Image:
    _check_indexes(data, [index])
    return (pdf if media_type(data) == PDF else images).page_image(data, index, pixels)


def render_page(data: bytes, index: int, turn: int = 0) -> bytes:
    """A JPEG of the page. With that page's `Page.turn` it is upright, and its words' boxes fit it."""
    output = io.BytesIO()
    picture = page_image(data, index, RENDERED_PIXELS).rotate(turn, expand=True)
    picture.info.clear()
    picture.save(output, "JPEG", quality=82)
    return output.getvalue()


def extract_pages(data: bytes, indexes: Sequence[int]) -> bytes:
    """A new file of the same type with just those pages, counted from 0."""
    kind = media_type(data)
    if kind not in (PDF, TIFF):
        raise Unreadable("Only a PDF or a TIFF can be split by page.")
    _check_indexes(data, indexes)
    return (pdf if kind == PDF else images).copy_pages(data, list(indexes))


def _check_indexes(data: bytes, indexes: Sequence[int]) -> None:
    count = count_pages(data)
    if not indexes:
        raise Unreadable("No page was chosen.")
    for index in indexes:
        if not 0 <= index < count:
            raise Unreadable(f"This file has no page {index + 1}.")
