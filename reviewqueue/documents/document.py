"""What reading a file yields."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

MAX_FILE_BYTES = 25 * 1024 * 1024
MAX_PAGES = 100
MAX_PIXELS = 50_000_000


class Unreadable(ValueError):
    """The file is encrypted, empty, broken or of another type; the message names which."""


class TooLarge(Unreadable):
    """The file is past a stated limit."""


class Word(NamedTuple):
    """`text[start:end]`, on a page counted from 0, in a box given as fractions of the upright page from top left."""

    start: int
    end: int
    page: int
    left: float
    top: float
    right: float
    bottom: float


class Page(NamedTuple):
    start: int
    end: int
    width: float
    height: float
    turn: int = 0  # degrees anticlockwise that bring the stored page upright


@dataclass(frozen=True)
class Document:
    """Text with a line for each printed line. Two or more spaces part columns, which line up between lines."""

    text: str
    pages: list[Page] = field(default_factory=list)  # empty if there is nothing to show as an image
    words: list[Word] = field(default_factory=list)
    scanned: bool = False  # some of the text came from OCR
    unsure: list[tuple[int, int]] = field(default_factory=list)  # spans that OCR read with low confidence
    einvoice: dict[str, Any] | None = None  # the invoice's fields as its XML gives them
    subject: str = ""  # of an e-mail
    sender: str = ""

    def context(self) -> dict[str, Any]:
        """What the guards need to know beside the text."""
        pages = [[page.start, page.end] for page in self.pages]
        found = {"pages": pages, "scanned": self.scanned, "unsure": [list(span) for span in self.unsure]}
        return {key: value for key, value in {**found, "einvoice": self.einvoice}.items() if value}
