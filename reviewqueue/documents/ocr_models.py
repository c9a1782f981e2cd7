"""The two PP-OCR networks that come inside the RapidOCR package: one finds lines of text, the other reads them.

They are run here rather than through RapidOCR's pipeline, which downloads a model that it misses and gives only a
line's mean confidence. One doubtful digit in a long line has to show.
"""

import math
import os
import unicodedata
from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import NamedTuple

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports to its maker unless this is set before it loads

import cv2
import numpy as np
import onnxruntime
from rapidocr.ch_ppocr_det.utils import DBPostProcess

FINDER = "PP-OCRv6_det_small.onnx"
READER = "PP-OCRv6_rec_small.onnx"
FINDER_PIXELS = 1_500_000
LINE_HEIGHT = 48
LONGEST_LINE = 4_000
NOTHING, SPACE = 0, -1  # places in the alphabet
LIKELY_SPACE = 0.3  # the reader was trained mostly on Chinese, and is slow to see a space
NEARLY_READ = 0.1


class Letter(NamedTuple):
    text: str  # empty for a mark that was not quite read
    at: float  # its middle, as a fraction of the line's length
    confidence: float


def find_lines(picture: np.ndarray) -> np.ndarray:
    """The four corners of each stretch of text, clockwise from top left."""
    height, width = picture.shape[:2]
    scale = min(math.sqrt(FINDER_PIXELS / (width * height)), 2)
    size = [max(round(side * scale / 32), 1) * 32 for side in (width, height)]
    likelihood = _run(FINDER, cv2.resize(picture, size, interpolation=cv2.INTER_AREA))
    to_boxes = DBPostProcess(box_thresh=0.5, max_candidates=5_000, unclip_ratio=1.6, use_dilation=True)
    corners, _ = to_boxes(likelihood, (height, width))
    return np.asarray(corners, dtype=np.float32).reshape(-1, 4, 2)


def cut_out(picture: np.ndarray, corners: np.ndarray, margin: int = 0) -> np.ndarray:
    """The line, straightened, at the height that the reader expects, with `margin` pixels of paper above and below."""
    width, height = (max(round(math.dist(corners[0], corners[index])), 1) for index in (1, 3))
    target = np.array([[0, 0], [width, 0], [width, height], [0, height]], dtype=np.float32)
    transform = cv2.getPerspectiveTransform(corners, target)
    line = cv2.warpPerspective(
        picture, transform, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    length = min(max(round(width * LINE_HEIGHT / height), 16), LONGEST_LINE)
    line = cv2.resize(line, (length, LINE_HEIGHT - 2 * margin), interpolation=cv2.INTER_AREA)
    paper = np.median(line, axis=(0, 1)).tolist()
    return cv2.copyMakeBorder(line, margin, margin, 0, 0, cv2.BORDER_CONSTANT, value=paper)


def read_line(line: np.ndarray) -> list[Letter]:
    """The reader scores every character at each step along the line. Repeats in a row are one character."""
    scores, alphabet = _run(READER, line)[0], _alphabet()
    best = scores.argmax(axis=1)
    best[(best == NOTHING) & (scores[:, SPACE] > LIKELY_SPACE)] = SPACE
    starts = [0, *np.flatnonzero(np.diff(best)) + 1]
    letters: list[Letter] = []
    for start, end in zip(starts, [*starts[1:], len(best)], strict=True):
        at, peaks = (start + end) / 2 / len(best), scores[start:end].max(axis=0)
        if best[start] != NOTHING:
            text = alphabet[best[start]]
            if text == " " and peaks[NOTHING] > peaks[SPACE] and letters and letters[-1].text in (".", ","):
                continue  # a decimal point has room around it without any space
            letters.append(Letter(text, at, min(float(peaks[_lookalikes()[_plain(text)]].sum()), 1)))
            continue
        # Something nearly read between two characters may be a faint decimal point.
        peaks[[NOTHING, SPACE, best[start - 1], best[end % len(best)]]] = 0
        if peaks.max() > NEARLY_READ:
            letters.append(Letter("", at, 1 - float(peaks.max())))
    return letters


def _plain(character: str) -> str:
    return unicodedata.normalize("NFKC", character).lower()


@cache
def _lookalikes() -> dict[str, list[int]]:
    """Wavering between x and X, or between a narrow and a wide colon, is no doubt about what is written."""
    groups = defaultdict(list)
    for index, character in enumerate(_alphabet()):
        groups[_plain(character)].append(index)
    return groups


def _run(model: str, picture: np.ndarray) -> np.ndarray:
    batch = picture[:, :, ::-1].transpose(2, 0, 1)[np.newaxis].astype(np.float32) / 127.5 - 1
    return np.asarray(_session(model).run(None, {"x": batch})[0])


@cache
def _alphabet() -> list[str]:
    return ["", *_session(READER).get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _session(model: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = False  # or a worker would keep its largest page's memory for good
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the language model needs the cores
    return onnxruntime.InferenceSession(
        str(files("rapidocr") / "models" / model), options, providers=["CPUExecutionProvider"]
    )
