"""What the tests of this folder share."""

import io
import re

from PIL import Image, ImageDraw

from reviewqueue.documents.pages import render_page
from reviewqueue.documents.reading import read_document


def read(data):
    return read_document(data, read_xml=True)


def cells(document):
    """Each line as the list of its columns."""
    return [re.split(r" {2,}", line.strip()) for line in document.text.splitlines()]


def unsure_words(document):
    return [document.text[start:end] for start, end in document.unsure]


def ink_outside_boxes(data, document):
    """The share of the first page's dark pixels that no word's box covers."""
    page = Image.open(io.BytesIO(render_page(data, 0, document.pages[0].turn))).convert("L")
    ink = sum(page.histogram()[:128])
    for word in document.words:
        left, right, top, bottom = word.left, word.right, word.top, word.bottom
        box = left * page.width - 2, top * page.height - 2, right * page.width + 2, bottom * page.height + 2
        ImageDraw.Draw(page).rectangle(box, fill=255)
    return sum(page.histogram()[:128]) / ink
