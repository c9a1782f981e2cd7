"""Links to hand to someone, with a QR code for their phone."""

from typing import NamedTuple
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest

LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Link(NamedTuple):
    url: str

    @property
    def is_local(self) -> bool:
        return urlsplit(self.url).hostname in LOOPBACK

    @property
    def qr_code(self) -> str:
        return segno.make_qr(self.url).svg_data_uri(scale=6, light="white")


def link_to(request: HttpRequest, path: str) -> Link:
    """With no public URL set, the address that the admin's own browser uses is the best guess."""
    public = Link(settings.PUBLIC_URL + path)
    return Link(request.build_absolute_uri(path)) if public.is_local else public
