"""A form field for each property of a JSON Schema. Pydantic does the checking; these only turn text into values."""

import json
import re
from typing import Any

from django import forms

from guards import plain_json
from reviewqueue.workflows.kinds import Json

LONG_TEXT = 2000  # a string that may be longer gets several lines
_DECIMAL_COMMA = re.compile(r"^(\d+),(?=\d\d?$)")  # 1,000 could be either, and is refused


class Text(forms.CharField):
    def to_python(self, value: Any) -> Any:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Number(forms.FloatField):
    def clean(self, value: Any) -> float | None:
        number = super().clean(_DECIMAL_COMMA.sub(r"\1.", value) if isinstance(value, str) else value)
        if abs(number or 0) >= plain_json.MAX_NUMBER:
            raise forms.ValidationError("This number is too large.")
        return int(number) if number is not None and number.is_integer() else number

    def prepare_value(self, value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value


class Stars(forms.RadioSelect):
    template_name = "setup/stars.html"


class Written(Text):
    """A value that is edited as lines of text."""

    hint = css_class = ""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.widget = forms.Textarea({"rows": 4, "class": self.css_class, "spellcheck": "false"})
        self.help_text = f"{self.help_text} {self.hint}".strip()

    def prepare_value(self, value: Any) -> Any:
        return value if isinstance(value, str | None) else self.write(value)

    def clean(self, value: Any) -> Any:
        return self.read(super().clean(value))

    def write(self, value: Any) -> str:
        raise NotImplementedError

    def read(self, text: str) -> Any:
        raise NotImplementedError


class Lines(Written):
    hint = "One to a line."

    def write(self, value: list[str]) -> str:
        return "\n".join(" ".join(item.splitlines()) for item in value)

    def read(self, text: str) -> list[str]:
        return [line.strip() for line in text.splitlines() if line.strip()]


class Pairs(Lines):
    hint = "One to a line, as name = value."

    def write(self, value: Any) -> str:
        return super().write([f"{name} = {item}" for name, item in value.items()])

    def read(self, text: str) -> Any:
        pairs = {}
        for line in super().read(text):
            name, _, value = (part.strip() for part in line.partition("=" if "=" in line else ":"))
            if not (name and value) or name in pairs:
                raise forms.ValidationError(f"“{line[:80]}” is not written as name = value, or repeats a name.")
            pairs[name] = value
        return pairs


class JsonText(Written):
    hint, css_class = "In JSON.", "json"

    def write(self, value: Any) -> str:
        return json.dumps(value, indent=2, ensure_ascii=False) if value or self.required else ""

    def read(self, text: str) -> Any:
        try:
            return plain_json.loads(text) if text else None
        except plain_json.NotPlainJson as error:
            raise forms.ValidationError(f"This {error.reason}.") from None


class AnyObject(JsonText):
    hint, css_class = "Plain text, or an object in JSON.", ""

    def read(self, text: str) -> Any:
        return super().read(text) if text.startswith("{") else {"text": text}


def field_for(schema: Json, *, required: bool) -> forms.Field:
    options: Json = {"label": schema.get("title"), "help_text": schema.get("description", ""), "required": required}
    alternatives = [shape for shape in schema.get("anyOf", [schema]) if shape.get("type") != "null"]
    shape = alternatives[0] if len(alternatives) == 1 else {}
    values = [shape.get("additionalProperties"), *shape.get("patternProperties", {}).values()]
    match shape:
        case {"type": "boolean"}:
            return forms.BooleanField(label=options["label"], help_text=options["help_text"], required=False)
        case {"type": "string", "enum": choices}:
            unset = [("", "Not set")] * ("anyOf" in schema)
            return forms.ChoiceField(choices=unset + [(name, _spelled(name)) for name in choices], **options)
        case {"type": "number" | "integer", "minimum": 1, "maximum": 5}:
            return Number(widget=Stars(choices=[(stars, stars) for stars in range(1, 6)]), **options)
        case {"type": "number" | "integer"}:
            return Number(**options)
        case {"type": "string"}:
            is_long = shape.get("maxLength", 0) > LONG_TEXT
            return Text(widget=forms.Textarea({"rows": 4}) if is_long else None, **options)
        case {"type": "array", "items": {"type": "string"}}:
            return Lines(**options)
        case {"type": "object"} if any(isinstance(value, dict) and value.get("type") == "string" for value in values):
            return Pairs(**options)
    return JsonText(**options)


def _spelled(name: str) -> str:
    return name.replace("_", " ").capitalize() if re.fullmatch(r"[a-z_]{4,}", name) else name
