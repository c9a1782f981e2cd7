"""The two PP-OCR networks that come inside the RapidOCR package: one finds lines of text, the other reads them.

They are run here rather than through RapidOCR's pipeline, which downloads a model that it misses and gives only a
line's mean confidence. One doubtful digit in a long line has to show.
"""

import math
import os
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


class Letter(NamedTuple):
    text: str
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


def cut_out(picture: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The line, straightened and brought to the height that the reader expects."""
    width, height = (max(round(math.dist(corners[0], corners[index])), 1) for index in (1, 3))
    target = np.array([[0, 0], [width, 0], [width, height], [0, height]], dtype=np.float32)
    transform = cv2.getPerspectiveTransform(corners, target)
    line = cv2.warpPerspective(
        picture, transform, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return cv2.resize(line, (min(max(round(width * LINE_HEIGHT / height), 16), LONGEST_LINE), LINE_HEIGHT))


def read_line(line: np.ndarray) -> list[Letter]:
    """The reader scores every character at each step along the line; 0 is "nothing here", and repeats are one."""
    scores = _run(READER, line)[0]
    best, alphabet = scores.argmax(axis=1), _alphabet()
    starts = [0, *np.flatnonzero(np.diff(best)) + 1]
    return [
        Letter(alphabet[best[start]], (start + end) / 2 / len(best), float(scores[start:end, best[start]].max()))
        for start, end in zip(starts, [*starts[1:], len(best)], strict=True)
        if best[start]
    ]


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
