from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.documents.helpers import cells, ink_outside_boxes, read, unsure_words
from tests.files import INVOICE, drawn_pdf, show, stream, text_pdf, typeset

TOTAL = show("Total 40.00", 50, 700)


def unicode_map(pairs):
    entries = " ".join(f"<{ord(code):02x}> <{target}>" for code, target in pairs.items())
    ranges = "1 begincodespacerange <00> <ff> endcodespacerange"
    return stream(f"begincmap {ranges} {len(pairs)} beginbfchar {entries} endbfchar endcmap")


def test_a_line_for_each_printed_line_with_columns_apart():
    document = read(text_pdf(INVOICE))
    assert cells(document)[1:] == [
        ["Invoice No: 5521"],
        ["Date: 23 March 2026"],
        ["Paper clips", "40.00"],
        ["Total", "40.00"],
    ]
    assert not document.scanned


def test_order_of_drawing_does_not_matter():
    backwards = "".join(reversed(typeset(INVOICE).splitlines(keepends=True)))
    assert read(drawn_pdf(backwards)).text == read(text_pdf(INVOICE)).text


def test_a_value_starts_under_its_label_even_beside_dense_small_print():
    content = show("i" * 150, 50, 700, size=5) + show("Number", 250, 700) + show("Due", 400, 700)
    content += show("Ref", 50, 686) + show("A-17", 250, 686) + show("1 May", 400, 686)
    labels, values = read(drawn_pdf(content)).text.splitlines()
    assert (labels.index("Number"), labels.index("Due")) == (values.index("A-17"), values.index("1 May"))


def test_a_block_at_another_line_height_does_not_part_label_from_value():
    content = show("Phone", 400, 705) + show("40.00", 200, 700) + show("Total", 50, 699)
    assert ["Total", "40.00"] in [line[:2] for line in cells(read(drawn_pdf(content)))]


def test_pages_give_their_spans():
    document = read(text_pdf(["First"], [], ["Third"]))
    assert [document.text[page.start : page.end] for page in document.pages] == ["First", "", "Third"]
    assert [word.page for word in document.words] == [0, 2]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("matrix", ["1 0 0 1 0 0", "0 1 -1 0 842 0", "-1 0 0 -1 595 842"])
def test_turned_and_cropped_pages_read_upright_and_boxes_fit_the_picture(rotation, matrix):
    data = drawn_pdf(f"{matrix} cm {typeset(INVOICE)}", page=f"/Rotate {rotation} /CropBox [20 30 580 830]")
    document = read(data)
    assert document.text == read(text_pdf(INVOICE)).text
    assert ink_outside_boxes(data, document) < 0.01


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        pytest.param(show("TAX INVOICE", 50, 700, before="4 Tc"), "TAX INVOICE", id="letter-spaced"),
        pytest.param(show("T A X  I N V O I C E", 50, 700), "TAX INVOICE", id="spaced by hand"),
        pytest.param(show("1 2 3 4", 50, 700), "1 2 3 4", id="single digits"),
        pytest.param(TOTAL + show("Total 40.00", 50.4, 700.3), "Total 40.00", id="shadow"),
        pytest.param("BT /F1 10 Tf 50 700 Td [(4) 530 (4) (0) 530 (0) (0) 530 (0)] TJ ET", "400", id="struck twice"),
        pytest.param(show("1\xa0200,00\xa0€", 50, 700), "1 200,00 €", id="no-break spaces"),
        pytest.param(show("A\xad17", 50, 700), "A-17", id="drawn soft hyphen"),
        pytest.param(show(".50", 61.12, 700, size=10) + show("12", 50, 700, size=10), "12.50", id="word in two goes"),
        pytest.param(TOTAL + show("Total 99.00", 50, 600, before="3 Tr"), "Total 40.00", id="invisible"),
        pytest.param(TOTAL + show("Total 99.00", 50, 600, before="1 g"), "Total 40.00", id="white"),
        pytest.param(TOTAL + show("Total 99.00", 700, 600), "Total 40.00", id="off the page"),
        pytest.param(show("99.00", 50, 600) + "1 g 0 580 200 50 re f 0 g " + TOTAL, "Total 40.00", id="painted over"),
        pytest.param("0 680 200 50 re f 1 g " + TOTAL, "Total 40.00", id="white on black"),
        pytest.param(
            show("COPY", 0, 0, size=60, before="0.8 g .7 .7 -.7 .7 60 650 Tm") + TOTAL,
            "Total 40.00\nCOPY",
            id="watermark",
        ),
        pytest.param(show("Reg. 77", 0, 0, before="0 1 -1 0 30 690 Tm") + TOTAL, "Total 40.00\nReg. 77", id="margin"),
    ],
)
def test_text_is_what_a_person_sees(content, expected):
    assert read(drawn_pdf(content)).text == expected


def test_a_large_level_watermark_joins_no_line():
    lines = cells(read(drawn_pdf(show("DRAFT", 60, 700, size=70, before="0.9 g") + typeset(INVOICE))))
    assert ["DRAFT"] in lines
    assert ["Paper clips", "40.00"] in lines


def test_leader_dots_are_a_gap():
    assert cells(read(drawn_pdf(show("Total..............40.00", 50, 700)))) == [["Total", "40.00"]]


def test_a_value_typed_over_another_is_unsure():
    patch = "1 g 195 695 60 16 re f 0 g "
    content = show("Total", 50, 700) + show("40.00", 200, 700) + patch + show("75.00", 201, 700)
    assert sorted(unsure_words(read(drawn_pdf(content)))) == ["40.00", "75.00"]


def test_ligatures_and_unnamed_glyphs():
    names = unicode_map({"X": "fb03", "-": "e088", "7": "e001"})
    document = read(drawn_pdf(show("OXce supplies A-12 B73", 50, 700), font="/ToUnicode 4 0 R", objects=[names]))
    assert document.text == "Office supplies A-12 B\ufffd3"
    assert unsure_words(document) == ["B\ufffd3"]


def test_a_garbage_text_layer_goes_to_ocr():
    names = unicode_map({letter: f"e0{ord(letter):02x}" for letter in "aeiorstul"})
    document = read(drawn_pdf(typeset(INVOICE), font="/ToUnicode 4 0 R", objects=[names]))
    assert document.scanned
    assert cells(document)[0] == ["Harbour Supplies Ltd"]


def test_a_filled_in_form_field_is_read():
    look = stream(show("40.00", 2, 4), "/Subtype /Form /BBox [0 0 60 16] /Resources << /Font << /F1 3 0 R >> >>")
    field = "<< /Type /Annot /Subtype /Widget /FT /Tx /T (total) /F 4 /Rect [200 696 260 712] /AP << /N 4 0 R >> >>"
    data = drawn_pdf(show("Total", 50, 700), page="/Annots [5 0 R]", objects=[look, field])
    document = read(data)
    assert cells(document) == [["Total", "40.00"]]
    assert ink_outside_boxes(data, document) < 0.01


def test_threads_can_read_at_once():
    files = [text_pdf([f"Invoice {number}"]) for number in range(24)]
    with ThreadPoolExecutor(8) as pool:
        assert [document.text for document in pool.map(read, files)] == [f"Invoice {number}" for number in range(24)]
