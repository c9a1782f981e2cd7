"""Talking to Apprise. It is imported on first use: loading its plug-ins costs every process time and memory."""

import re
from typing import NamedTuple

from django.conf import settings

_BREAK = "\u200b"  # has no width
# Escaping is not enough: Apprise turns an escaped <!channel> back into Slack's own, and chats link what looks linked.
_LOOKALIKES = str.maketrans({"<": "‹", ">": "›", "[": "(", "]": ")", "`": "'", "@": f"@{_BREAK}"})


class Message(NamedTuple):
    title: str
    body: str


def inert(text: str) -> str:
    """One line that reads the same, but is no mention, link or markup in any service."""
    text = " ".join(text.split()).translate(_LOOKALIKES).replace("://", f":{_BREAK}//")
    return re.sub(r"(?<=\w)\.(?=[^\W\d]{2})", f"{_BREAK}.", text)


def service_of(url: str) -> str:
    """Raises ValueError, which does not repeat the URL."""
    import apprise

    if (service := apprise.Apprise.instantiate(url)) is None:
        raise ValueError("Apprise does not understand this URL. It starts with the service, as slack:// or mailtos://.")
    return str(service.service_name)


def send(url: str, message: Message) -> bool:
    import apprise

    sender = apprise.Apprise(asset=apprise.AppriseAsset(app_id="reviewqueue", app_desc="reviewqueue"))
    return sender.add([url]) and bool(
        sender.notify(message.body, message.title, body_format="text", timeout=settings.CALLBACK_TIMEOUT_SECONDS * 2)
    )
