"""A message's category. Code picks the action, and a message that gives orders to a model is held.

The context, if there is one, is our own reading: `scores` (a probability by category, best first), `nearest` (examples,
each with `text`, `category` and `score`), `without_examples` (categories) and `repeat` (this very text is an example).
"""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator, model_validator

from guards.checks.instructions import find_orders
from guards.evidence.language import language
from guards.findings import Finding
from guards.kinds import MAX_TEXT, Case, CommonSettings, Kind

MAX_EXAMPLES = 10_000
# A caller's category needs at least this probability in our own reading, even if no other has more.
MIN_SUPPORT = 0.4

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=r"\w")]


class Example(BaseModel):
    model_config = ConfigDict(frozen=True)

    text: str = Field(max_length=MAX_TEXT, pattern=r"\S")
    category: Name


class Settings(CommonSettings):
    categories: list[Name] = Field(
        ["billing", "support", "sales", "spam"],
        min_length=2,
        max_length=200,
        title="Categories",
        description="Billing, support, sales and spam come with examples. Any other needs some of yours.",
    )
    actions: dict[Name, Name] = Field(
        {}, title="Actions", description="By category. One that is left out gets route_to_ and its name; spam, archive."
    )
    examples: list[Example] = Field(
        [], max_length=MAX_EXAMPLES, title="Examples", description="Messages of yours, each with text and category."
    )
    threshold: float = Field(
        0.8, ge=0, le=1, title="Threshold", description="A message with less confidence goes to a person."
    )

    @model_validator(mode="before")
    @classmethod
    def _split_categories(cls, settings: Any) -> Any:
        """Categories also come as one text, as names mapped to actions, or as objects with `name` and `action`."""
        given = settings.get("categories") if isinstance(settings, Mapping) else None
        if isinstance(given, str):
            return {**settings, "categories": [name for name in re.split(r"[,;\n，]", given) if name.strip()]}
        if isinstance(given, Mapping):
            pairs = [(name, to.get("action") if isinstance(to, Mapping) else to) for name, to in given.items()]
        elif isinstance(given, list) and all(isinstance(c, Mapping) and isinstance(c.get("name"), str) for c in given):
            pairs = [(category["name"], category.get("action")) for category in given]
        else:
            return settings
        actions = settings.get("actions") or {}
        if isinstance(actions, Mapping):
            actions = {name: action for name, action in pairs if action} | dict(actions)
        return {**settings, "categories": [name for name, _ in pairs], "actions": actions}

    @field_validator("categories")
    @classmethod
    def _distinct(cls, names: list[str]) -> list[str]:
        if len({name.casefold() for name in names}) < len(names):
            raise ValueError("a category is listed twice")
        return names

    @model_validator(mode="after")
    def _known_categories(self) -> Self:
        for name in {*self.actions, *(example.category for example in self.examples)}:
            self.category(name)
        return self

    def find_category(self, name: str) -> str | None:
        return next((known for known in self.categories if known.casefold() == name.strip().casefold()), None)

    def category(self, name: str) -> str:
        """The category as the workflow spells it."""
        if (known := self.find_category(name)) is None:
            raise ValueError(f"“{name[:100]}” is not one of the categories ({', '.join(self.categories)})")
        return known

    def action(self, category: str) -> str:
        chosen = (action for name, action in self.actions.items() if name.casefold() == category.casefold())
        usual = "archive" if category.casefold() == "spam" else f"route_to_{'_'.join(category.lower().split())}"
        return next(chosen, usual)


class Input(BaseModel):
    subject: str = Field("", max_length=2000, title="Subject")
    body: str = Field("", max_length=MAX_TEXT, title="Message")
    sender: str = Field("", max_length=2000, title="Sender")

    @field_validator("subject", "body", "sender", mode="before")
    @classmethod
    def _null_is_empty(cls, text: Any) -> Any:
        return "" if text is None else text

    @model_validator(mode="after")
    def _has_a_message(self) -> Self:
        if not self.model_fields_set & {"subject", "body"}:
            raise ValueError("a message needs a subject or a body")
        return self

    @property
    def text(self) -> str:
        return f"{self.subject}\n{self.body}".strip()


TriageCase = Case[Settings, Input]


def schema(settings: Settings) -> dict[str, Any]:
    properties = {
        "category": {"enum": settings.categories, "title": "Category"},
        "confidence": {"type": "number", "minimum": 0, "maximum": 1, "title": "Confidence"},
        "action": {"type": ["string", "null"], "title": "Action"},
    }
    return {"type": "object", "required": ["category", "confidence"], "properties": properties}


def source(input: Input) -> str:
    head = [f"{name}: {text}\n" for name, text in (("From", input.sender), ("Subject", input.subject)) if text]
    return "".join([*head, "\n" if head else "", input.body])


def check_message(case: TriageCase) -> Iterator[Finding]:
    if spans := find_orders(source(case.input), tuple(case.settings.categories)):
        yield Finding("instructions", None, "This message tries to give orders to the model.", tuple(spans))
    if not any(char.isalnum() for char in case.input.text):
        yield Finding("empty", None, "The message has no text to go by.")
    elif not case.context.get("repeat"):
        written_in = language(case.input.text)
        if written_in == "other":
            yield Finding("language", None, "The message is in a language that cannot be checked here.")
        elif written_in == "zh" and "scores" in case.context:
            yield Finding("language", None, "The message is in Chinese, and examples are only compared in English.")


def check_category(case: TriageCase) -> Iterator[Finding]:
    category, confidence, threshold = case.proposal["category"], case.proposal["confidence"], case.settings.threshold
    if confidence < threshold:
        message = f"It is only {confidence * 100:g}% sure of “{category}”, and it takes {threshold * 100:g}% to pass."
        yield Finding("low_confidence", "confidence", message)
    if (lacking := case.context.get("without_examples")) and not case.context.get("repeat"):
        names = ", ".join(f"“{name}”" for name in lacking[:10])
        message = f"There is no example of {names} yet, so this message might belong there. Each decision adds one."
        yield Finding("no_examples", "category", message)
    elif scores := case.context.get("scores"):
        ours = max(scores, key=scores.get)
        if scores[ours] > scores.get(category, 0):
            yield Finding("contradicted", "category", f"This reads more like “{ours}” than “{category}”.")
        elif scores[ours] < min(MIN_SUPPORT, threshold) <= confidence:
            yield Finding("contradicted", "category", f"This is not much like any example of “{category}”.")
    action = case.settings.action(category)
    if case.proposal.get("action") not in (None, action):
        message = f"The proposed action was set aside: for “{category}” it is “{action}”."
        yield Finding("own_action", "action", message, severity="warning")


KIND = Kind(
    settings=Settings,
    input=Input,
    schema=schema,
    source=source,
    checks=(check_message, check_category),
    finish=lambda case: {**case.proposal, "action": case.settings.action(case.proposal["category"])},
)
