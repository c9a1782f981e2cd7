"""Holds a PDF's text layer against its rendered page: only what a person would see may count."""

import math
from collections import defaultdict
from itertools import chain
from typing import cast

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from reviewqueue.documents.document import UNKNOWN
from reviewqueue.documents.layout import Phrase, Sheet, around
from reviewqueue.documents.pdf_text import read_text_layer

FEW_CHARACTERS = 200  # a scanner's footer or a stamp, rather than a page's content
FAINTEST_INK = 12  # of 255 shades


def trusted_text(page: pdfium.PdfPage, rendered: Image.Image) -> Sheet | None:
    """The page's visible words, or None if it needs OCR."""
    sheet = read_text_layer(page)
    picture = rendered.convert("L").rotate(sheet.turn, expand=True)
    sheet.phrases, sheet.asides = _visible(sheet.phrases, sheet, picture), _visible(sheet.asides, sheet, picture)
    if not _has_ink(picture):
        return sheet
    _doubt_overwritten(sheet.phrases)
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


def _doubt_overwritten(phrases: list[Phrase]) -> None:
    """A value corrected in a PDF editor often stays in the file, under a white patch and the new value."""
    nearby: dict[tuple[int, int], list[tuple[Phrase, int]]] = defaultdict(list)
    for phrase in phrases:
        for index, (_, box, _) in enumerate(phrase.words):
            x, y = round((box.left + box.right) / 2 / 30), round(box.middle / 6)
            cells = (nearby[x + dx, y + dy][-8:] for dx in (-1, 0, 1) for dy in (-1, 0, 1))
            for other, place in chain.from_iterable(cells):
                under = other.words[place].box
                level = abs(box.top - under.top) + abs(box.bottom - under.bottom) < 0.6 * box.height
                if level and other is not phrase and box.shared_width(under) > 0.5 * max(box.width, under.width):
                    phrase.words[index] = phrase.words[index]._replace(sure=False)
                    other.words[place] = other.words[place]._replace(sure=False)
            nearby[x, y].append((phrase, index))


def _has_ink(picture: Image.Image) -> bool:
    darkest, lightest = cast(tuple[int, int], picture.getextrema() or (0, 0))
    return lightest - darkest >= FAINTEST_INK


def _is_scan(page: pdfium.PdfPage, characters: int) -> bool:
    """A picture of a page, with only a few words beside it or with a scanner's own reading hidden under it."""
    covered, shapes, text_on_top = 0.0, 0, False
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_TEXT:
            text_on_top = True
        elif item.type == raw.FPDF_PAGEOBJ_PATH:
            shapes += raw.FPDFPath_CountSegments(item) > 12  # more than a rule or a frame: letters drawn as outlines
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = _page_bounds(item)
            share = (right - left) * (top - bottom) / math.prod(page.get_size())
            covered += share
            text_on_top &= share < 0.9
    return (covered > 0.15 or shapes > 50) and (characters < FEW_CHARACTERS or not text_on_top)


def _page_bounds(item: pdfium.PdfObject) -> tuple[float, float, float, float]:
    bounds = item.get_bounds()
    while item := item.container:
        bounds = item.get_matrix().on_rect(*bounds)
    return bounds
