"""A picture of a page into positioned words. Importing this module loads the OCR libraries."""

import math
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean, median

import numpy as np
from PIL import Image

from reviewqueue.documents.document import clean_text
from reviewqueue.documents.layout import Box, Phrase, Printed, Sheet
from reviewqueue.documents.ocr_models import Letter, cut_out, find_lines, read_line

PIXELS = 6_000_000  # A4 at 250 dots an inch
SURE = 0.9  # a word with any character below this confidence is unsure
NOISE = 0.5  # a few characters below this on average are a speck, a fold or a logo
COLUMN_GAP = 3  # from the middle of one character to the next, in usual distances
MARGINS = (3, 0)
INK = 0.75  # the share of a found line's height that its letters take


def read_picture(image: Image.Image) -> Sheet:
    picture = np.asarray(image)
    lines = find_lines(picture)
    turn = _turn(picture, lines)
    if turn:
        picture = np.ascontiguousarray(np.rot90(picture, turn // 90))
        lines = find_lines(picture)
    sheet = Sheet(picture.shape[1], picture.shape[0], turn, scanned=True)
    for corners, slope in zip(lines, _slopes(lines), strict=True):
        sideways = _height(corners) > 2.5 * _length(corners)
        ways = [_turned(corners, angle) for angle in ((90, 270) if sideways else (0,))]
        readings = [(_best_reading(picture, way), way) for way in ways]
        letters, way = max(readings, key=lambda reading: _confidence(reading[0]))
        if _confidence(letters) >= NOISE or len(letters) > 3:
            (sheet.asides if sideways else sheet.phrases).extend(_phrases(letters, way, slope, sheet.width))
    return sheet


def _best_reading(picture: np.ndarray, corners: np.ndarray) -> list[Letter]:
    """Small changes to the cut change what is read, so a doubtful line gets a second look."""
    first = read_line(cut_out(picture, corners, MARGINS[0]))
    if all(letter.confidence >= SURE for letter in first if letter.text != " "):
        return first
    return min(first, read_line(cut_out(picture, corners, MARGINS[1])) or first, key=_doubt)


def _doubt(letters: list[Letter]) -> float:
    return sum(1 - letter.confidence for letter in letters if letter.text != " ")


def _length(corners: np.ndarray) -> float:
    return math.dist(corners[0], corners[1])


def _height(corners: np.ndarray) -> float:
    return math.dist(corners[0], corners[3])


def _turned(corners: np.ndarray, angle: int) -> np.ndarray:
    """The corners in the order that they would have if the page were turned anticlockwise."""
    return np.roll(corners, -angle // 90, axis=0)


def _confidence(letters: list[Letter]) -> float:
    return fmean(letter.confidence for letter in letters) if letters else 0


def _turn(picture: np.ndarray, lines: np.ndarray) -> int:
    """The lines' shape leaves two ways up. The one in which some of them read better is right."""
    angle = 90 if sum(map(_height, lines)) > sum(map(_length, lines)) else 0
    turned = [_turned(corners, angle) for corners in lines]
    sample = sorted(turned, key=lambda corners: abs(_length(corners) / _height(corners) - 8))[:6]

    def legibility(way: int) -> float:
        readings = (read_line(cut_out(picture, _turned(corners, way))) for corners in sample)
        return sum(letter.confidence**4 for letters in readings for letter in letters)

    return angle + (180 if legibility(180) > legibility(0) else 0)


def _slopes(lines: np.ndarray) -> list[float]:
    """How steeply the text runs at each line, judged by the long lines nearby: paper curls, and cameras tilt."""
    long = [corners for corners in lines if _length(corners) > 5 * _height(corners)]
    if not long:
        return [0.0] * len(lines)
    along = np.array([corners[1] - corners[0] + corners[2] - corners[3] for corners in long])
    slopes, heights = along[:, 1] / np.maximum(along[:, 0], 1), np.array([corners[:, 1].mean() for corners in long])
    weights = along[:, 0] ** 2 * np.where(abs(slopes - np.median(slopes)) < 0.05, 1, 1e-6)
    reach = 8 * median(map(_height, long))
    nearness = (1 / (1 + ((heights - corners[:, 1].mean()) / reach) ** 2) for corners in lines)
    return [float(np.average(slopes, weights=weights * near)) for near in nearness]


def _phrases(letters: list[Letter], corners: np.ndarray, slope: float, page_width: float) -> Iterator[Phrase]:
    marks = [letter.at for letter in letters if letter.text.strip()]
    pitch = median(b - a for a, b in pairwise(marks)) if len(marks) > 1 else 1.0

    def outline(first: Letter, last: Letter) -> np.ndarray:
        ends = np.clip([[first.at - 0.6 * pitch], [last.at + 0.6 * pitch]], 0, 1)
        return np.concatenate([corners[a] + ends * (corners[b] - corners[a]) for a, b in ((0, 1), (3, 2))])

    for words in _split(letters, pitch):
        printed = []
        for word in words:
            points, text = outline(word[0], word[-1]), clean_text("".join(letter.text for letter in word))
            box = Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())
            if text:
                printed.append(Printed(text, box, _is_sure(word)))
        if not printed:
            continue
        points = outline(words[0][0], words[-1][-1])
        x, y = points.mean(axis=0).tolist()
        x, y = x + slope * y, y - slope * (x - page_width / 2)
        across, down = max(math.dist(points[0], points[1]), 1) / 2, INK * _height(corners) / 2
        yield Phrase(printed, Box(x - across, y - down, x + across, y + down))


def _is_sure(word: list[Letter]) -> bool:
    """A doubtful colon after a label, or full stop after a name, changes no value."""
    has_tail = len(word) > 1 and word[-1].text in tuple(":：.,*") and word[-2].text.isalpha()
    return all(letter.confidence >= SURE for letter in (word[:-1] if has_tail else word))


def _split(letters: list[Letter], pitch: float) -> list[list[list[Letter]]]:
    """Phrases of words of letters."""
    phrases: list[list[list[Letter]]] = []
    last, after_space = -math.inf, False
    for letter in letters:
        if not letter.text.isspace():
            if letter.at - last > COLUMN_GAP * pitch:
                phrases.append([[]])
            elif after_space:
                phrases[-1].append([])
            phrases[-1][-1].append(letter)
            last = letter.at
        after_space = letter.text.isspace()
    return phrases
