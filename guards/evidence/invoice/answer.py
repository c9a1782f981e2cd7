"""What a document says for one field."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from guards.findings import Span


class Option(NamedTuple):
    value: str  # as the contract spells it
    span: Span | None  # None if it is inferred, not printed
    label: str = ""


class Doubt(NamedTuple):
    guard: str
    message: str


@dataclass(frozen=True)
class Answer:
    best: Option | None = None  # None: not printed, or not found
    others: tuple[Option, ...] = ()  # what a person might pick in its place, likeliest first
    also_right: tuple[str | None, ...] = ()
    doubt: Doubt | None = None
    confirmed: bool = False  # by a second, independent place on the document
    warning: Doubt | None = None

    @property
    def value(self) -> str | None:
        return self.best.value if self.best else None

    @property
    def options(self) -> tuple[Option, ...]:
        return (self.best, *self.others) if self.best else self.others


def distinct(options: Iterable[Option]) -> list[Option]:
    """The first option for each value."""
    first: dict[str, Option] = {}
    for option in options:
        first.setdefault(option.value, option)
    return list(first.values())


def unsettled(message: str) -> Doubt:
    return Doubt("unsettled", message)
