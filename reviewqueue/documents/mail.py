"""E-mail files (.eml): their text, and the documents attached to them."""

import io
import mimetypes
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email import message_from_bytes, policy
from email.errors import MessageError
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage
from functools import cache
from pathlib import PureWindowsPath
from typing import Any

import webencodings
from PIL import Image

from reviewqueue.documents.document import Document, TooLarge, Unreadable, check_length, clean_text
from reviewqueue.documents.html_text import html_to_text
from reviewqueue.documents.images import DAMAGE, FORMATS
from reviewqueue.documents.media import MAIL, TEXT, media_type

MAX_PARTS = 500
MAX_HEADER = 3_000  # characters; the standard library takes quadratic time over a header
DOCUMENT_SUFFIXES = (".pdf", ".xml", ".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".tif", ".tiff")
# Bills come in these too. They cannot be read, but a person has to hear of them.
OFFICE_SUFFIXES = (".zip", ".doc", ".docx", ".xls", ".xlsx", ".odt", ".ods", ".rtf", ".p7m", ".msg")
SMALLEST_PHOTO = (300, 600)  # pixels on the shorter and the longer side; logos and banners are smaller


class _Policy(policy.EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        try:
            return super().header_fetch_parse(name, value[:MAX_HEADER])
        except (AttributeError, IndexError, TypeError, ValueError, RecursionError):
            # The standard library trips over some malformed addresses, which is no reason to lose the message.
            return super().header_fetch_parse("unstructured", value[:MAX_HEADER])


def read_mail(data: bytes) -> Document:
    with _reading():
        message = _Parser().parse(data)
        text, subject, sender = _text(message), _header(message, "subject"), _header(message, "from")
    check_length(len(text))
    return Document(text, subject=subject, sender=sender)


def attached_documents(data: bytes) -> list[tuple[str, bytes]]:
    """Name and content of each attached document, broken ones too, also from forwarded messages. Each comes once."""
    names: dict[bytes, str] = {}
    with _reading():
        parser = _Parser()
        for name, content in _attachments(parser.parse(data), parser):
            names.setdefault(content, name)
    return [(name, content) for content, name in names.items()]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except (MessageError, RecursionError, LookupError, AttributeError, TypeError, ValueError) as error:
        raise Unreadable("This e-mail is broken and cannot be opened.") from error


class _Parser:
    """Counts the parts of a message together with those of the messages attached to it."""

    def __init__(self) -> None:
        self.parts = 0

    def parse(self, data: bytes) -> Any:
        data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
        rules = _Policy(message_factory=self._new_part, header_factory=cache(HeaderRegistry()))
        return message_from_bytes(data, policy=rules)

    def _new_part(self, policy: Any) -> EmailMessage:
        self.parts += 1
        if self.parts > MAX_PARTS:
            raise TooLarge(f"This e-mail has more than {MAX_PARTS} parts.")
        return EmailMessage(policy)


def _header(message: Any, name: str) -> str:
    return " ".join(clean_text(str(message[name] or "")).split())


def _text(part: Any) -> str:
    kind = part.get_content_type()
    if kind in ("application/pkcs7-mime", "application/x-pkcs7-mime", "multipart/encrypted"):
        if part.get_param("smime-type") != "certs-only":
            raise Unreadable("This e-mail is encrypted or sealed. Send its content without S/MIME or PGP.")
        return ""
    if part.is_multipart():
        texts = [text for text in map(_text, part.get_payload()) if text]
        if kind == "multipart/alternative" and texts:
            # The plain version comes first, but may only say "view this message in a browser".
            return texts[-1] if len(texts[0]) < len(texts[-1]) / 2 else texts[0]
        if kind == MAIL:
            inner = part.get_payload(0)
            heading = [f"{name}: {_header(inner, name)}" for name in ("From", "Subject") if name in inner]
            texts.insert(0, "\n".join(heading))
        return "\n\n".join(texts)
    # A multipart whose boundary is missing arrives here as one piece of text.
    if part.is_attachment() or not kind.startswith((TEXT, "text/html", "multipart/")):
        return ""
    # Labels are taken as browsers take them: "gb2312" and "iso-8859-1" stand for wider character sets.
    encoding = webencodings.lookup(part.get_content_charset("")) or webencodings.UTF8
    text, _ = webencodings.decode(part.get_payload(decode=True), encoding)
    return html_to_text(text) if kind == "text/html" else clean_text(text).strip()


def _attachments(message: Any, parser: _Parser) -> Iterator[tuple[str, bytes]]:
    for part in message.walk():
        if part.is_multipart():
            continue
        given = " ".join(clean_text(PureWindowsPath(part.get_filename("")).name).split())
        declared = part.get_content_type()
        if declared in (TEXT, "text/html") and not given:
            continue
        content = part.get_payload(decode=True) or b""
        kind = media_type(content)
        name = given[-200:] or "attachment" + (mimetypes.guess_extension(declared if kind == TEXT else kind) or "")
        if kind == MAIL:
            yield from _attachments(parser.parse(content), parser)
        elif _is_document(name, kind, declared) and not _is_decoration(part, content):
            yield name, content


def _is_document(name: str, kind: str, declared: str) -> bool:
    if declared == "application/applefile":  # the Finder's notes about the attachment beside it
        return False
    named = name.lower().endswith(DOCUMENT_SUFFIXES + OFFICE_SUFFIXES)
    return named or declared == "application/pdf" or kind == "application/pdf" or kind.startswith("image/")


def _is_decoration(part: Any, content: bytes) -> bool:
    """Phones put photos inline too, so an inline picture is left out only if it is too small to be a document."""
    if part.is_attachment() and "content-id" not in part:
        return False
    with suppress(Image.DecompressionBombError, *DAMAGE), Image.open(io.BytesIO(content), formats=FORMATS) as image:
        return min(image.size) < SMALLEST_PHOTO[0] or max(image.size) < SMALLEST_PHOTO[1]
    return False
