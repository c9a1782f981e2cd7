"""The words of a PDF page's own text layer."""

import ctypes
import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from reviewqueue.documents.document import UNKNOWN, check_length, clean_text
from reviewqueue.documents.layout import Box, Phrase, Printed, Sheet, around

# Gaps in font sizes. The space of a typewriter font is 0.6.
WORD_GAP = 0.15
COLUMN_GAP = 0.65
JUSTIFIED_SPACE = 0.9
HIDDEN_MODES = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


class Glyph(NamedTuple):
    """A character in the PDF's own coordinates, where y grows upwards."""

    text: str
    x: float
    y: float
    bounds: tuple[float, float, float, float]
    size: float
    angle: int  # of its line, in degrees anticlockwise
    after_space: bool


class Placed(NamedTuple):
    """A character in a view of the page from top left."""

    glyph: Glyph
    box: Box


class View:
    """The page's visible area, turned so that text at `angle` runs from left to right."""

    def __init__(self, area: tuple[float, float, float, float], angle: int) -> None:
        self.cos, self.sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        self.left = self.top = 0.0
        whole = self.box(area)
        self.left, self.top, self.width, self.height = whole.left, whole.top, whole.width, whole.height

    def point(self, x: float, y: float) -> tuple[float, float]:
        return x * self.cos + y * self.sin - self.left, x * self.sin - y * self.cos - self.top

    def box(self, bounds: tuple[float, float, float, float]) -> Box:
        xs, ys = zip(*(self.point(x, y) for x in bounds[::2] for y in bounds[1::2]), strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def place(self, glyph: Glyph) -> Placed:
        # Fonts state their heights unreliably, so the box stands on the baseline and is one font size high.
        box, baseline = self.box(glyph.bounds), self.point(glyph.x, glyph.y)[1]
        return Placed(glyph, Box(box.left, baseline - 0.8 * glyph.size, box.right, baseline + 0.2 * glyph.size))


def read_text_layer(page: pdfium.PdfPage) -> Sheet:
    glyphs, area = list(_without_leaders(_glyphs(page))), page.get_bbox()
    directions = Counter(round(glyph.angle / 90) % 4 * 90 for glyph in glyphs)
    angle = max(directions, key=directions.__getitem__, default=page.get_rotation())
    upright = View(area, angle)
    sheet = Sheet(upright.width, upright.height, turn=(page.get_rotation() - angle) % 360)
    seen: set[tuple[str, int, int]] = set()
    for run in _runs(glyphs, area):
        level = abs((run[0].glyph.angle - angle + 180) % 360 - 180) <= 3
        words = []
        for letters in _words(run):
            boxes = (upright.place(glyph).box if level else upright.box(glyph.bounds) for glyph, _ in letters)
            word = Printed(clean_text("".join(glyph.text for glyph, _ in letters)), around(boxes))
            if word.text not in ("", UNKNOWN) and not _is_overprint(word, seen):  # an unnamed glyph alone is an icon
                words += [word._replace(sure=UNKNOWN not in word.text)]
        if words:
            (sheet.phrases if level else sheet.asides).append(Phrase(words, around(word.box for word in words)))
    return sheet


def _glyphs(page: pdfium.PdfPage) -> Iterator[Glyph]:
    textpage = page.get_textpage()
    check_length(textpage.count_chars())
    x, y, matrix, rect = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX(), raw.FS_RECTF()
    after_space = False
    for index in range(textpage.count_chars()):
        if raw.FPDFText_IsGenerated(textpage, index) == 1:
            continue
        if raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(textpage, index)) in HIDDEN_MODES:
            continue
        raw.FPDFText_GetMatrix(textpage, index, matrix)
        raw.FPDFText_GetCharOrigin(textpage, index, x, y)
        raw.FPDFText_GetLooseCharBox(textpage, index, rect)
        font_size = raw.FPDFText_GetFontSize(textpage, index)
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
        size, extent = abs(font_size) * scale, max(rect.top - rect.bottom, rect.right - rect.left)
        if extent > 4 * size:  # a Type 3 font, whose size says nothing about its glyphs
            size = extent
        if not (size > 0.5 and math.isfinite(size + extent + x.value + y.value + matrix.a + matrix.b)):
            continue
        text = _character(textpage, index, size)
        if not text.isspace():
            angle = round(math.degrees(math.atan2(matrix.b * font_size, matrix.a * font_size))) % 360
            yield Glyph(
                text, x.value, y.value, (rect.left, rect.bottom, rect.right, rect.top), size, angle, after_space
            )
        after_space = text.isspace()


def _character(textpage: pdfium.PdfTextPage, index: int, size: float) -> str:
    code = raw.FPDFText_GetUnicode(textpage, index)
    if code == 0xAD or raw.FPDFText_IsHyphen(textpage, index) == 1:  # a soft hyphen that was drawn is a hyphen
        return "-"
    text = chr(code) if code < 0x110000 else UNKNOWN
    unnamed = raw.FPDFText_HasUnicodeMapError(textpage, index) == 1 or text == UNKNOWN
    if not unnamed and (text.isspace() or unicodedata.category(text) not in ("Cc", "Co", "Cn")):
        return text
    # Fonts often leave their alternate hyphens and spaces unnamed, and those can be told by shape.
    left, bottom, right, top = textpage.get_charbox(index)
    if top - bottom < 0.01 * size or right - left < 0.01 * size:
        return " "
    return "-" if top - bottom < 0.15 * size and right - left > 2 * (top - bottom) else UNKNOWN


def _without_leaders(glyphs: Iterator[Glyph]) -> Iterator[Glyph]:
    """A row of dots or underscores only leads the eye from a label to its value."""
    for text, repeats in groupby(glyphs, key=lambda glyph: glyph.text):
        row = list(repeats)
        if text not in "._·…" or len(row) < 5:
            yield from row


def _runs(glyphs: list[Glyph], area: tuple[float, float, float, float]) -> Iterator[list[Placed]]:
    """Glyphs drawn one after another along a line."""
    views = {angle: View(area, angle) for angle in {glyph.angle for glyph in glyphs}}
    run: list[Placed] = []
    for glyph in glyphs:
        placed = views[glyph.angle].place(glyph)
        if run:
            (before, last), box = run[-1], placed.box
            size = min(glyph.size, before.size)
            if glyph.text == before.text and 0 < math.dist((glyph.x, glyph.y), (before.x, before.y)) < 0.1 * size:
                continue  # struck twice, to look bold
            tracking = max(last.left - run[-2].box.right, 0) if len(run) > 1 and not before.after_space else 0
            widest = JUSTIFIED_SPACE * size + 2 * tracking if glyph.after_space else COLUMN_GAP * size
            follows = last.left - 0.3 * size < box.left < last.right + widest
            if not (follows and glyph.angle == before.angle and abs(box.bottom - last.bottom) < 0.5 * size):
                yield run
                run = []
        run.append(placed)
    if run:
        yield run


def _words(run: list[Placed]) -> Iterator[list[Placed]]:
    gaps = [(box.left - last.right) / glyph.size for (_, last), (glyph, box) in pairwise(run)]
    # In a letter-spaced heading only a gap wider than the usual one ends a word.
    is_heading = len(run) > 3 and 2 * sum(glyph.text.isalpha() for glyph, _ in run) > len(run)
    tracking = max(sorted(gaps)[len(gaps) // 4], 0) if is_heading else 0
    if tracking > WORD_GAP:
        tracking = median(gaps)
    word = run[:1]
    for placed, gap in zip(run[1:], gaps, strict=True):
        if gap > tracking + WORD_GAP or (placed.glyph.after_space and tracking < WORD_GAP):
            yield word
            word = []
        word.append(placed)
    yield word


def _is_overprint(word: Printed, seen: set[tuple[str, int, int]]) -> bool:
    """Whether the same word was already drawn here, as for a shadow or fake bold. Notes the word in `seen`."""
    x, y = round(word.box.left), round(word.box.bottom)
    repeated = any((word.text, x + dx, y + dy) in seen for dx in (-1, 0, 1) for dy in (-1, 0, 1))
    seen.add((word.text, x, y))
    return repeated
