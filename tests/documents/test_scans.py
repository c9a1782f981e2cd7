import io
import subprocess
import sys

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageFilter

from reviewqueue.documents.document import Unreadable
from tests.documents.helpers import cells, ink_outside_boxes, read, unsure_words
from tests.files import blank_image, drawn_pdf, picture, saved, scan, show, text_pdf

LINES = [
    "Café Müller e João",
    "Invoice No: 5521",
    "Paper clips and string         12.50",
    "Total                          40.00",
]
EXPECTED = [["Café Müller e João"], ["Invoice No: 5521"], ["Paper clips and string", "12.50"], ["Total", "40.00"]]


@pytest.mark.parametrize("file_type", ["JPEG", "PNG", "WEBP", "HEIF", "TIFF", "PDF"])
def test_every_kind_of_scan_is_read(file_type):
    document = read(scan(LINES, file_type))
    assert cells(document) == EXPECTED
    assert document.scanned


@pytest.mark.parametrize("angle", [90, 180, 270, 5, -7, 94])
def test_turned_and_skewed_scans_read_upright_and_boxes_fit_the_picture(angle):
    data = saved(picture(LINES).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white"))
    document = read(data)
    assert cells(document) == EXPECTED
    assert document.pages[0].turn == -round(angle / 90) * 90 % 360
    assert ink_outside_boxes(data, document) < 0.05


def test_a_photo_is_turned_as_its_camera_says():
    exif = Image.Exif()
    exif[0x0112] = 6
    document = read(saved(picture(LINES).rotate(90, expand=True), "JPEG", exif=exif))
    assert (cells(document), document.pages[0].turn) == (EXPECTED, 0)


def test_transparent_and_sixteen_bit_images():
    grey = picture(["Total 40.00"]).convert("L")
    transparent = Image.new("RGBA", grey.size)
    transparent.putalpha(grey.point(lambda shade: 255 - shade))
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 200 + 9000)
    assert [read(saved(image)).text for image in (transparent, deep)] == ["Total 40.00"] * 2


def test_a_smudged_value_is_unsure_and_clear_print_is_not():
    image = picture(["Invoice No: 5521", "Total 4836.95"])
    smudge = (130, 76, 170, 106)
    image.paste(image.crop(smudge).filter(ImageFilter.GaussianBlur(4)), smudge)
    document = read(saved(image))
    assert document.text.startswith("Invoice No: 5521\nTotal")
    assert document.unsure
    assert not {"Invoice", "No:", "5521"} & set(unsure_words(document))


@pytest.mark.parametrize(
    ("layer", "on_top"),
    [
        (show("Total 99.00 " * 5, 9, 9, before="3 Tr"), True),
        (show("Total 99.00", 60, 50), False),
        (show("Scanned", 9, 9), True),
    ],
    ids=["invisible", "underneath", "footer"],
)
def test_a_scanner_s_own_text_does_not_stand_for_the_picture(layer, on_top):
    image, output = picture(LINES), io.BytesIO()
    with pdfium.PdfDocument(drawn_pdf(layer, page=f"/CropBox [0 0 595 {image.height}]")) as pdf:
        page, item = pdf[0], pdfium.PdfImage.new(pdf)
        item.load_jpeg(io.BytesIO(saved(image, "JPEG")))
        item.set_matrix(pdfium.PdfMatrix().scale(595, image.height))
        page.insert_obj(item)
        if on_top:
            text = next(page.get_objects())
            page.remove_obj(text)
            page.insert_obj(text)
        page.gen_content()
        pdf.save(output)
    document = read(output.getvalue())
    assert ["Total", "40.00"] in cells(document)
    assert "99.00" not in document.text


@pytest.mark.parametrize("size", [(1, 1), (300, 200), (20_000, 2)])
def test_a_blank_image_is_empty(size):
    with pytest.raises(Unreadable, match="empty"):
        read(blank_image(*size))


def test_ocr_loads_only_when_needed_and_without_telemetry():
    script = """
import os, sys
from reviewqueue.documents.reading import inspect_file, read_document
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
read_document(bytes.fromhex(input()), read_xml=True)
inspect_file(bytes.fromhex(input()))
print(sorted({"onnxruntime", "cv2", "rapidocr", "django"} & set(sys.modules)))
sys.addaudithook(lambda event, details: event == "import" and details[0] == "onnxruntime"
    and print(os.environ["ORT_DISABLE_TELEMETRY"]))
import reviewqueue.documents.ocr
"""
    files = f"{text_pdf().hex()}\n{scan().hex()}\n"
    done = subprocess.run([sys.executable, "-c", script], input=files, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["[]", "1"]
