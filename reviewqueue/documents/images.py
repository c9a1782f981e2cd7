"""Photos and scans: JPEG, PNG, WebP, HEIC and TIFF."""

import io
import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager

import pillow_heif
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin

from reviewqueue.documents.document import MAX_PIXELS, TooLarge, Unreadable, check_pages

pillow_heif.register_heif_opener()

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "TIFF")
TOO_MANY_PIXELS = f"This image has more than {MAX_PIXELS // 1_000_000} megapixels."
LONGEST_SIDE = 16_000
# Pillow's decoders report a damaged file as any of these.
DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    TypeError,
    LookupError,
    RuntimeError,
    ArithmeticError,
    struct.error,
)


@contextmanager
def _open(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            yield image
    except Unreadable:
        raise
    except Image.DecompressionBombError as error:
        raise TooLarge(TOO_MANY_PIXELS) from error
    except DAMAGE as error:
        raise Unreadable("This image is broken and cannot be opened.") from error


def count_pages(data: bytes) -> int:
    """Checks the limits without decoding. Only a TIFF has pages: other formats' frames are previews or animation."""
    with _open(data) as image:
        count = 0
        while True:
            count += 1
            check_pages(count)
            if image.width * image.height > MAX_PIXELS:
                raise TooLarge(TOO_MANY_PIXELS)
            if image.format != "TIFF":
                return count
            try:
                image.seek(count)
            except EOFError:
                return count


def page_image(data: bytes, index: int, pixels: int) -> Image.Image:
    """The page as a viewer shows it, in at most so many pixels."""
    with _open(data) as image:
        page = _as_shown(image, index)
    scale = min(math.sqrt(pixels / (page.width * page.height)), LONGEST_SIDE / max(page.size), 1)
    size = (max(round(page.width * scale), 1), max(round(page.height * scale), 1))
    return page.resize(size, Image.Resampling.LANCZOS).convert("RGB")


def copy_pages(data: bytes, indexes: list[int]) -> bytes:
    output = io.BytesIO()
    with _open(data) as image, TiffImagePlugin.AppendingTiffWriter(output) as writer:
        for index in indexes:
            page = _as_shown(image, index)
            page.info.clear()
            page.save(writer, "TIFF", compression="tiff_adobe_deflate")
            writer.newFrame()
        return output.getvalue()


def _as_shown(image: Image.Image, index: int) -> Image.Image:
    if index:
        image.seek(index)
    across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
    is_fax = image.format == "TIFF" and 1.5 * down < across < 3 * down
    is_fax = is_fax and image.getexif().get(ExifTags.Base.Orientation, 1) < 5
    page = ImageOps.exif_transpose(image)
    if page.mode.startswith("I;16"):
        page = page.convert("I").point(lambda shade: shade / 257)
    if page.has_transparency_data:
        page = Image.alpha_composite(Image.new("RGBA", page.size, "white"), page.convert("RGBA"))
    page = page.convert("L" if Image.getmodebase(page.mode) == "L" else "RGB")
    # A fax's dots are twice as tall as they are wide.
    return page.resize((page.width, round(page.height * across / down))) if is_fax else page
