"""Any accepted file into a `Document`."""

from reviewqueue.documents import pdf
from reviewqueue.documents.document import Document, clean_text
from reviewqueue.documents.layout import Sheet, lay_out


def read_document(data: bytes, *, read_xml: bool) -> Document:
    if b"%PDF" in data[:1024]:
        return lay_out(sheet or Sheet(1, 1, scanned=True) for sheet in pdf.read_pages(data))
    return Document(clean_text(data.decode()))
