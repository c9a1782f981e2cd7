"""A file's type, told from its content."""

import re
from email.parser import BytesHeaderParser

PDF = "application/pdf"
TIFF = "image/tiff"
XML = "application/xml"
MAIL = "message/rfc822"
TEXT = "text/plain"

_SIGNATURES = {
    "image/jpeg": rb"\xff\xd8\xff",
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/webp": rb"RIFF....WEBP",
    "image/heic": rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)",
    TIFF: rb"II[*+]\x00|MM\x00[*+]",
    PDF: rb".{0,1024}?%PDF-",
    XML: rb"(?:\xef\xbb\xbf)?\s*<[?!A-Za-z]|\xff\xfe<\x00|\xfe\xff\x00<",
}
_TRANSPORT_HEADERS = ("mime-version", "content-type", "message-id", "received", "return-path")


def media_type(data: bytes) -> str:
    """Whatever is not recognised is taken for text, and refused later if it is not."""
    if _is_mail(data):
        return MAIL
    return next((name for name, start in _SIGNATURES.items() if re.match(start, data[:2048], re.DOTALL)), TEXT)


def _is_mail(data: bytes) -> bool:
    """A typed invoice may begin with "From:", "To:" and "Date:" too, so those alone do not make an e-mail."""
    headers = BytesHeaderParser().parsebytes(data[:65_536].removeprefix(b"\xef\xbb\xbf").lstrip())
    was_sent = any(name in headers for name in _TRANSPORT_HEADERS) and ("from" in headers or "subject" in headers)
    return was_sent or ("subject" in headers and "@" in str(headers["from"]))
