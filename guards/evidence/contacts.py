"""E-mail addresses, links and phone numbers, each with a value that is the same however it is written."""

import re
from typing import Literal, NamedTuple

_HOST = r"(?:[a-z0-9-]{1,63}\.){1,8}"
# Without a scheme or "www", only a common ending tells a link from a file name or a missing space.
_ENDINGS = "com|org|net|io|co|info|biz|app|dev|ai|shop|edu|gov|eu|uk|de|fr|cn|ly|example|co\\.in|com\\.[a-z]{2}"
_PATH = r"[!#-&*-;=?-Z_a-z~]"
_CONTACT = re.compile(
    rf"""
      (?<![a-z0-9._%+-])(?P<email>[a-z0-9._%+-]{{1,64}}@{_HOST}[a-z]{{2,24}})
    | (?<![a-z0-9.-])(?P<link>(?:https?://|www\.){_PATH}+|{_HOST}(?:{_ENDINGS})(?![a-z0-9-]|\.[a-z])(?:/{_PATH}*)?
        |[a-z0-9-]{{1,63}}[ ][(\[]?dot[)\]]?[ ](?:com|org|net|co)\b|@[a-z]\w{{2,30}})
    | (?<![a-z0-9.,$€£/-])(?P<phone>\+?\(?\d(?:[ ().-]{{0,2}}\d){{6,14}})(?!\d)
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
# Runs of digits that are something else: a date, a decimal, a range of years or of hours, a round amount.
_NO_PHONE = re.compile(
    r"\d{4}[.-]\d\d?[.-]\d\d?(?: \d\d?)?|\d\d?[.-]\d\d?[.-]\d{4}(?: \d\d?)?|\d+\.\d+|(?:19|20)\d\d ?- ?(?:19|20)\d\d"
    r"|\d\d?\.\d\d ?- ?\d\d?\.\d\d|[1-9]\d{0,2}(?:[ .]?000)+|\d+00 ?- ?\d+00"
)
_NATIONAL_DIGITS = 7


class Contact(NamedTuple):
    kind: Literal["email", "link", "phone"]
    value: str  # lower case; a link without scheme and "www"; a phone's digits without leading zeros
    start: int
    end: int

    def same_as(self, other: "Contact") -> bool:
        """A phone number is the same with and without its country code."""
        if self.kind == other.kind == "phone":
            short, long = sorted((self.value, other.value), key=len)
            return short == long or (len(short) >= _NATIONAL_DIGITS and long.endswith(short))
        return (self.kind, self.value) == (other.kind, other.value)


def find_contacts(text: str) -> list[Contact]:
    found = []
    for match in _CONTACT.finditer(text):
        written = match[0].rstrip(".,;:!?")
        start, end = match.start(), match.start() + len(written)
        if match["email"]:
            found.append(Contact("email", written.lower(), start, end))
        elif match["link"]:
            found.append(Contact("link", re.sub(r"^(https?://)?(www\.)?", "", written.lower()).rstrip("/"), start, end))
        elif not _NO_PHONE.fullmatch(written):
            found.append(Contact("phone", re.sub(r"\D", "", written).lstrip("0"), start, end))
    return found
