"""Any JSON Schema. The fields listed as `grounded` must also stand in the input."""

import re
import warnings
from collections.abc import Iterable
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from guards.checks.contract import Contract
from guards.checks.grounded_fields import as_text, look_up, not_in_input, schema_has
from guards.findings import Candidate, Finding
from guards.kinds import Case, CommonSettings, Kind

MAX_STEPS = 8
_LIST_MARK = re.compile(r"^\$\.|\[\*?\]|\.\*(?=\.|$)")
_SHAPE_ONLY = Finding(
    "shape_only", None, "Only the shape was checked: no value was compared with the input.", severity="warning"
)

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", 'Field name "schema"')  # pydantic keeps a deprecated method of that name

    class Settings(CommonSettings):
        schema: dict[str, Any] = Field(  # type: ignore[assignment]
            title="Schema", description="The JSON Schema that every result must fit."
        )
        grounded: list[str] = Field(
            [],
            max_length=200,
            title="Grounded fields",
            description="Fields whose values must be in the input, such as customer.name or items.qty.",
        )

        @field_validator("grounded")
        @classmethod
        def _without_list_marks(cls, paths: list[str]) -> list[str]:
            return [_LIST_MARK.sub("", path.strip()).lstrip(".") for path in paths if path.strip()]

        @model_validator(mode="after")
        def _paths_exist(self) -> Self:
            Contract(self.schema)  # names the fault in an invalid schema, before anything walks it
            for path in self.grounded:
                if path.count(".") >= MAX_STEPS:
                    raise ValueError(f"grounded: “{path}” has more than {MAX_STEPS} steps")
                if not schema_has(self.schema, path):
                    raise ValueError(f"grounded: the schema has no field “{path}”")
            return self


class Input(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True)

    @property
    def content(self) -> dict[str, Any]:
        return self.model_extra or {}


def check_grounded(case: Case[Settings, Input]) -> Iterable[Finding]:
    if not case.settings.grounded:
        return (_SHAPE_ONLY,)
    return not_in_input(look_up(case.settings.grounded, case.input.content, case.proposal))


def evidence(case: Case[Settings, Input]) -> Iterable[Candidate]:
    lookups = look_up(case.settings.grounded, case.input.content, case.proposal)
    return [Candidate(field, value, span) for field, value, span in lookups if span]


KIND = Kind(
    settings=Settings,
    input=Input,
    schema=lambda settings: settings.schema,
    source=lambda input: as_text(input.content),
    checks=(check_grounded,),
    evidence=evidence,
)
