"""The text that a person sees in an HTML e-mail."""

import re

from lxml import etree

from reviewqueue.documents.document import TooLarge, clean_text

MAX_DEPTH = 4_000  # the parser searches all open elements at each stray end tag
MAX_CHARACTERS = 10_000_000
UNSEEN = {"script", "style", "title", "template"}
PARAGRAPHS = {"p", "blockquote", "pre", "ul", "ol", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
LINES = {"div", "table", "tr", "li", "dt", "dd", "center", "form", "address", "section", "article", "header", "footer"}
CELLS = {"td", "th"}
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


class _Collector:
    """A target for lxml's parser, which closes the tags that the author left open."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.gap = ""  # owed before the next text
        self.hidden = [False]  # for each open element
        self.preformatted = 0
        self.cell_is_new = False
        self.cell_has_lines = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        hides = tag in UNSEEN or "hidden" in attributes or bool(HIDING_STYLE.search(attributes.get("style", "")))
        self.hidden.append(self.hidden[-1] or hides)
        if len(self.hidden) > MAX_DEPTH:
            raise TooLarge(f"This e-mail's HTML is nested more than {MAX_DEPTH:,} levels deep.")
        self.preformatted += tag == "pre"
        if tag == "br" and not self.hidden[-1]:
            self.gap = "\n\n" if "\n" in self.gap else "\n"
        # A paragraph that fills a cell does not end the row's line.
        if tag == "tr" or not self.cell_is_new:
            self._part_at(tag)
        if tag in CELLS:
            self.cell_is_new, self.cell_has_lines = True, False

    def end(self, tag: str) -> None:
        self._part_at(tag)
        if tag in CELLS and not self.cell_is_new:
            self.gap = "\n" if self.cell_has_lines else "  "
        self.cell_is_new &= tag not in CELLS
        self.preformatted -= tag == "pre"
        self.hidden.pop()

    def data(self, text: str) -> None:
        if self.hidden[-1]:
            return
        for piece in [text] if self.preformatted else re.split(r"(\s+)", text):
            if piece.isspace() and not self.preformatted:
                self.gap = self.gap or " "
            elif piece:
                self.parts += [self.gap, piece]
                self.cell_has_lines |= "\n" in self.gap and not self.cell_is_new
                self.gap, self.cell_is_new = "", False

    def close(self) -> str:
        return clean_text("".join(self.parts)).strip()

    def _part_at(self, tag: str) -> None:
        if not self.hidden[-1]:
            gap = "\n\n" if tag in PARAGRAPHS else "\n" if tag in LINES else "  " if tag in CELLS else ""
            self.gap = max(self.gap, gap, key=["", " ", "  ", "\n", "\n\n"].index)


def html_to_text(html: str) -> str:
    """A line for each block or table row, with two spaces between cells."""
    if len(html) > MAX_CHARACTERS:
        raise TooLarge(f"This e-mail's HTML has more than {MAX_CHARACTERS:,} characters.")
    parser = etree.HTMLParser(target=_Collector(), encoding="utf-8", huge_tree=True)
    parser.feed(clean_text(html).encode() or b" ")
    return str(parser.close())
