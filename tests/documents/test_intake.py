import io

import pytest
from PIL import Image

from reviewqueue.documents.document import MAX_CHARACTERS, MAX_FILE_BYTES, TooLarge, Unreadable
from reviewqueue.documents.pages import count_pages, extract_pages, render_page
from reviewqueue.documents.reading import inspect_file
from tests import files
from tests.documents.helpers import read


def tiff(*sizes, **options):
    first, *rest = (Image.new("1", size, 1) for size in sizes)
    return files.saved(first, "TIFF", save_all=True, append_images=rest, compression="group4", **options)


def rendered_size(data, index=0, turn=0):
    return Image.open(io.BytesIO(render_page(data, index, turn)), formats=["JPEG"]).size


ACCEPTED = {
    "application/pdf": b"\r\n" + files.text_pdf(),
    "image/jpeg": files.scan(file_type="JPEG"),
    "image/png": files.scan(),
    "image/webp": files.scan(file_type="WEBP"),
    "image/heic": files.scan(["Total"], file_type="HEIF"),
    "image/tiff": tiff(*[(9, 9)] * 100),
    "application/xml": files.cii(),
    "message/rfc822": files.email("%PDF-1.7 is mentioned here"),
    "text/plain": b"From: Harbour Supplies\nTo: Corner Bakery\nDate: 23 March 2026\n\nTotal 40.00",
}
REFUSED = {
    "no bytes": (b"", Unreadable, "empty"),
    "white space": (b" \r\n", Unreadable, "empty"),
    "locked PDF": (files.encrypted_pdf(), Unreadable, "encrypted"),
    "cut PDF": (files.text_pdf()[:200], Unreadable, "PDF is broken"),
    "cut PNG": (files.scan()[:20], Unreadable, "image is broken"),
    "cut XML": (files.cii()[:300], Unreadable, "XML file is broken"),
    "other XML": (b"<Invoice><ID>1</ID></Invoice>", Unreadable, "unknown type"),
    "zip": (b"PK\x03\x04\x14\x00\x00\x00", Unreadable, "unknown type"),
    "not UTF-8": ("Größe".encode("cp1252"), Unreadable, "UTF-8"),
    "bytes": (b"%PDF-" + bytes(MAX_FILE_BYTES), TooLarge, "25 MB"),
    "characters": (b"a" * (MAX_CHARACTERS + 1), TooLarge, "1,000,000 characters"),
    "PDF pages": (files.text_pdf(*[["Page"]] * 101), TooLarge, "100 pages"),
    "TIFF pages": (tiff(*[(9, 9)] * 101), TooLarge, "100 pages"),
    "pixels": (files.blank_image(7100, 7100), TooLarge, "50 megapixels"),
    "far more pixels": (tiff((14_000, 14_000)), TooLarge, "50 megapixels"),
    "pixels on a later page": (tiff((9, 9), (7100, 7100)), TooLarge, "50 megapixels"),
}


@pytest.mark.parametrize("kind", ACCEPTED)
def test_type_is_told_from_content(kind):
    assert inspect_file(ACCEPTED[kind]) == kind


@pytest.mark.parametrize("check", [inspect_file, read])
@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_the_cause(case, check):
    data, error, cause = REFUSED[case]
    with pytest.raises(Unreadable, match=cause) as raised:
        check(data)
    assert raised.type is error


def test_a_photo_cut_short_is_broken_rather_than_half_read():
    with pytest.raises(Unreadable, match="broken"):
        read(files.scan(file_type="JPEG")[:-2000])


def test_a_pdf_with_only_blank_pages_is_empty():
    with pytest.raises(Unreadable, match="empty"):
        read(files.text_pdf([], []))


@pytest.mark.parametrize("saved", ["Café\nTotal 4", "\ufeffCafé\r\nTotal\xa04", "Cafe\u0301\rTotal\u200b 4"])
def test_text_files_read_alike_however_saved(saved):
    assert read(saved.encode()).text == "Café\nTotal 4"


def test_pages_of_a_pdf_become_a_file_without_its_xml():
    whole = files.with_attachments(files.text_pdf(["One"], ["Two"], ["Three"]), {"factur-x.xml": files.cii()})
    part = read(extract_pages(whole, [1, 2]))
    assert (part.text, part.einvoice) == ("Two\n\nThree", None)


def test_pages_of_a_tiff_become_a_file():
    part = extract_pages(tiff((10, 20), (30, 40), (50, 60)), [0, 2])
    assert [rendered_size(part, index) for index in range(count_pages(part))] == [(10, 20), (50, 60)]


def test_a_fax_is_shown_in_proportion_before_and_after_splitting():
    fax = tiff((200, 100), (200, 100), dpi=(200, 100))
    assert rendered_size(fax) == rendered_size(extract_pages(fax, [1])) == (200, 200)


def test_a_poster_sized_page_is_rendered_at_a_bounded_size():
    poster = files.text_pdf().replace(b"0 0 595 842", b"0 0 9999 9999")
    assert max(rendered_size(poster)) < 2000


@pytest.mark.parametrize("indexes", [[], [1], [-1]])
def test_pages_that_do_not_exist_are_refused(indexes):
    with pytest.raises(Unreadable, match="page"):
        extract_pages(files.text_pdf(), indexes)


def test_files_without_pages_are_neither_split_nor_rendered():
    with pytest.raises(Unreadable, match="Only a PDF or a TIFF"):
        extract_pages(files.scan(), [0])
    with pytest.raises(Unreadable, match="no page 1"):
        render_page(files.cii(), 0, 0)
