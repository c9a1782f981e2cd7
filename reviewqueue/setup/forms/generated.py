"""The forms for a kind's settings and for its input."""

from functools import cache
from typing import Any

from django import forms
from pydantic import BaseModel, ValidationError

from guards import Guard
from guards.kinds import CommonSettings, get_kind
from reviewqueue.setup.forms.fields import AnyObject, field_for
from reviewqueue.workflows.kinds import Json

WHOLE = "input"  # the one field of an input that may be any object


@cache
def schema_of(type: type[BaseModel]) -> Json:
    return type.model_json_schema()


class GeneratedForm(forms.Form):
    """Once it is valid, `value` is the JSON that it stands for."""

    value: Json

    def __init__(self, type: type[BaseModel], data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        schema = schema_of(type)
        self.properties: Json = schema["properties"]
        for name, shape in self.properties.items():
            self.fields[name] = field_for(shape, required=name in schema.get("required", ()))
            self.fields[name].initial = shape.get("default")

    def clean(self) -> None:
        if self.errors:
            return
        self.value = self.gather()
        try:
            self.check()
        except ValidationError as error:
            for fault in error.errors()[:10]:
                self._blame(fault["loc"], fault["msg"].removeprefix("Value error, "))
        except ValueError as error:
            self.add_error(None, str(error))

    def _blame(self, path: tuple[str | int, ...], message: str) -> None:
        name = str(path[0]) if path and path[0] in self.fields else None
        steps = [f"entry {step + 1}" if isinstance(step, int) else step[:80] for step in path[bool(name) :]]
        message = message.replace("Input should", "This should").replace("String should", "This should")
        self.add_error(name, ": ".join([*steps, message]))

    def gather(self) -> Json:
        return {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}

    def check(self) -> None:
        raise NotImplementedError


class SettingsForm(GeneratedForm):
    def __init__(self, kind: str, settings: Json, data: Any = None, *, may_choose_model: bool = True) -> None:
        self.kind, self.before = kind, settings
        super().__init__(get_kind(kind).settings, data, initial=shown_settings(kind, settings), prefix="settings")
        if not may_choose_model:  # naming a model downloads it
            self.fields["model"].disabled = True
            self.fields["model"].help_text = "Only an admin of everything can change this."

    def own_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in CommonSettings.model_fields]

    def common_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in sorted(CommonSettings.model_fields, key=lambda name: name == "prompt")]

    def gather(self) -> Json:
        """What was left alone stays exactly as it was written, and defaults are not spelled out."""
        typed, settings = super().gather(), dict(self.before)
        for name in filter(self._is_edited, self.fields):
            settings[name] = typed.get(name)
            if settings[name] in (None, self.properties[name].get("default")):
                del settings[name]
        return settings

    def _is_edited(self, name: str) -> bool:
        field = self.fields[name]
        shown = field.prepare_value(self.initial[name])
        return self.initial[name] is None or repr(field.clean(shown)) != repr(self.cleaned_data[name])

    def check(self) -> None:
        Guard(self.kind, self.value)


class InputForm(GeneratedForm):
    def __init__(self, guard: Guard, data: Any = None, *, sample: Json | None = None) -> None:
        self.guard = guard
        super().__init__(guard.kind.input, data, initial=sample)
        if not self.properties:
            self.fields[WHOLE] = AnyObject(label="Input", initial=sample)

    def gather(self) -> Json:
        given = super().gather()
        if not given:
            raise forms.ValidationError("There is nothing to add yet.")
        return given if self.properties else given[WHOLE]

    def check(self) -> None:
        self.guard.read_input(self.value)


def shown_settings(kind: str, settings: Json) -> Json:
    """Every setting, with defaults filled in."""
    return get_kind(kind).settings.model_validate(settings).model_dump(mode="json", by_alias=True)
