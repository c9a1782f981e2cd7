"""Whatever the bytes, a reader gives a sound document or says why it cannot."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from reviewqueue.documents.document import Unreadable
from reviewqueue.documents.html_text import html_to_text
from reviewqueue.documents.layout import Box, Phrase, Printed, Sheet, lay_out
from reviewqueue.documents.mail import attached_documents
from reviewqueue.documents.pages import extract_pages, render_page
from reviewqueue.documents.reading import inspect_file
from tests import files
from tests.documents.helpers import read

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


def mail_with_everything():
    message = files.mail_message("Grüße", "März")
    message.add_alternative("<p>Grüße</p>", subtype="html")
    message.set_boundary("inner")
    message.add_attachment(files.blank_image(9, 9), "image", "png", filename="ä.png", cid="<1@example.com>")
    message.add_attachment(files.mail_message())
    message.set_boundary("outer")
    return message.as_bytes()


READABLE = {
    "PDF": files.text_pdf(files.INVOICE, ["Page two"]),
    "XML": files.cii(),
    "e-mail": mail_with_everything(),
}
IMAGES = {
    name: files.saved(Image.new("RGB", (24, 16), "tan"), name) for name in ("JPEG", "PNG", "WEBP", "HEIF", "TIFF")
}


@st.composite
def damaged(draw, data):
    copy = bytearray(data)
    for place in draw(st.lists(st.integers(0, len(data) - 1), max_size=5)):
        copy[place] = draw(st.integers(0, 255))
    return bytes(copy[: draw(st.none() | st.integers(0, len(data)))])


def assert_sound(document):
    assert b"\0" not in (document.text + document.subject + document.sender).encode()
    for word in document.words:
        page = document.pages[word.page]
        assert page.start <= word.start < word.end <= page.end <= len(document.text)
        assert 0 <= word.left <= word.right <= 1
        assert 0 <= word.top <= word.bottom <= 1
    if document.pages:
        assert (
            " ".join(document.text[word.start : word.end] for word in document.words).split() == document.text.split()
        )
    assert set(document.unsure) <= {(word.start, word.end) for word in document.words}


@pytest.mark.parametrize("kind", READABLE)
@seeded
@given(data=st.data())
def test_damaged_files(kind, data):
    content = data.draw(damaged(READABLE[kind]))
    with suppress(Unreadable):
        assert_sound(read(content))
    with suppress(Unreadable):
        assert all(name.encode() and isinstance(body, bytes) for name, body in attached_documents(content))


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("kind", IMAGES)
@seeded
@given(data=st.data())
def test_damaged_images(kind, data):
    content = data.draw(damaged(IMAGES[kind]))
    with suppress(Unreadable):
        assert render_page(content, 0, 90).startswith(b"\xff\xd8")
        assert inspect_file(extract_pages(content, [0])) == "image/tiff"


@seeded
@given(st.lists(st.tuples(st.integers(-50, 650), st.integers(-50, 200), st.integers(1, 80), st.integers(1, 40))))
def test_layout_keeps_every_word_once(places):
    boxes = [Box(x, y, x + width, y + height) for x, y, width, height in places]
    phrases = [Phrase([Printed(f"w{number}", box)], box) for number, box in enumerate(boxes)]
    document = lay_out([Sheet(595, 842, phrases=phrases, scanned=True)])
    assert_sound(document)
    assert sorted(document.text.split()) == sorted(f"w{number}" for number in range(len(boxes)))


@seeded
@given(st.lists(st.sampled_from(["<p>", "</p>", "<pre>", "</td>", "<td hidden>", "</html>", "&#0;", "<"]) | st.text()))
def test_any_html_gives_clean_text(pieces):
    assert b"\0" not in html_to_text("".join(pieces)).encode()
