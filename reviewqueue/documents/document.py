"""What reading a file yields."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any, NamedTuple

MAX_FILE_BYTES = 25 * 1024 * 1024
MAX_PAGES = 100
MAX_PIXELS = 50_000_000
MAX_CHARACTERS = 1_000_000  # of laid-out text, padding included: a hundred dense pages

UNKNOWN = "\ufffd"  # stands for a character that could not be read
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffc]")
_LIGATURES = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")  # and radicals, which some fonts give for Chinese characters
_SPACES = re.compile(r"[^\S\n\t]")


class Unreadable(ValueError):
    """The file is encrypted, empty, broken or of another type; the message names which."""


class TooLarge(Unreadable):
    """The file is past a stated limit."""


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise TooLarge(f"This file has more than {MAX_PAGES} pages.")


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise TooLarge(f"This file holds more than {MAX_CHARACTERS:,} characters of text.")


def clean_text(text: str) -> str:
    """Plain spaces and line ends, ligatures spelled out, and nothing that a database or JSON would refuse."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), "\n".join(text.splitlines()))
    return unicodedata.normalize("NFC", _SPACES.sub(" ", _UNSEEN.sub("", text)))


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
