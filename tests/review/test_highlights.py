from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from guards.findings import Span
from reviewqueue.documents.document import Word
from reviewqueue.review.highlights import Mark, boxes, marked, text_within


def parsed(text, marks):
    return html.fromstring(f"<div>{marked(text, marks, tags=True)}</div>")


def under(root, row):
    return "".join(mark.text_content() for mark in root.iter("mark") if f'"{row}"' in mark.get("data-picks"))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.data(), st.text("a <>&\"'😀👩‍总计\n", min_size=1, max_size=30))
def test_overlapping_marks_cover_exactly_their_characters(data, text):
    edges = st.lists(st.integers(0, len(text) + 2), min_size=2, max_size=2).map(sorted)
    spans = data.draw(st.lists(edges, max_size=5))
    marks = [Mark(Span(*span), f"row-{number}", number, '"><b>') for number, span in enumerate(spans)]
    root = parsed(text, marks)
    assert root.text_content() == text and not root.xpath("//b")
    for mark in marks:
        assert under(root, mark.row) == text[mark.span.start : mark.span.end]


def test_a_mark_never_parts_a_crlf():
    assert "\r\n</mark>b" in marked("a\r\nb", [Mark(Span(0, 2))])


TEXT = "No:5521 Harbour\nLtd"
WORDS = [Word(0, 7, 0, 0.1, 0.1, 0.8, 0.2), Word(8, 15, 0, 0.85, 0.1, 0.95, 0.2), Word(16, 19, 1, 0.1, 0.3, 0.2, 0.4)]


def test_a_box_covers_the_spans_part_of_a_word_and_each_of_its_lines():
    assert [box.edges for box in boxes(WORDS, [Mark(Span(3, 7))])] == ["0.4000 0.1000 0.8000 0.2000"]
    assert [box.page for box in boxes(WORDS, [Mark(Span(8, 19))])] == [0, 1]


def test_a_rectangle_gives_the_words_of_its_page():
    assert text_within(TEXT, WORDS, 0, (0, 0, 1, 1)) == "No:5521 Harbour"
    assert text_within(TEXT, WORDS, 0, (0.82, 0.12, 1, 0.18)) == "Harbour"
