"""What a label says that its amount is."""

from typing import Literal

from guards.evidence.invoice.sheet import Label

Role = Literal[
    "total", "due", "net", "tax", "base", "paid", "change", "prepaid", "previous", "rounding", "discount", "fee",
    "amount", "count", "",
]  # fmt: skip
_MOST_UNKNOWN = 4  # words in a label; more make it a sentence


def role_of(label: Label) -> Role:
    """The first rule that fits decides, so "Total savings" is no total and "Total excl. VAT" no tax."""
    has = label.has
    if label.unknown > _MOST_UNKNOWN or has("register"):
        return ""
    if has("count") and not has("incl", "sub"):
        return "count"
    if has("change") and label.unknown < 2:  # not the "Climate Change Levy"
        return "change"
    if has("previous"):
        return "previous"
    if has("prepaid") and not has("due"):
        return "prepaid"
    if has("rounding") and not has("total", "due"):
        return "rounding"
    if has("discount", "fee") and not (has("total", "sub", "due", "net") and has("incl", "excl")):
        return "discount" if has("discount") else "fee"
    if has("sub", "excl") and not has("due") and not (has("incl") and has("tax")):
        return "net"
    if has("due") and (has("total", "incl") or not has("tax")) and not (has("tax") and not has("incl", "contained")):
        return "due"
    if has("base") and not has("filler"):
        return "base"
    if has("tax") and not has("incl", "invoice"):
        return "tax"
    if has("paid") and not has("incl") and not (has("total") and has("net", "grand")):
        return "paid"
    if has("net"):
        return "total" if has("total", "grand", "amount") and not has("plus") else "net"
    if has("total", "grand", "gross") or (has("incl") and has("tax")) or (has("amount") and has("invoice", "credit")):
        return "total"
    return "amount" if has("amount") and not label.unknown else ""
