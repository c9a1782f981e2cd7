"""One module per kind, each with a `KIND`. They load on first use, which keeps `import guards` quick."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from guards.findings import Candidate, Finding

NAMES = tuple(module.name for module in pkgutil.iter_modules(__path__))
MAX_TEXT = 200_000


class CommonSettings(BaseModel):
    """What every workflow can set. An unknown name is refused, so that a typing error cannot switch a check off."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    review_all: bool = Field(False, title="Review everything", description="Hold results that pass, too.")
    prompt: str = Field("", max_length=8000, title="Instructions", description="Added to what the model is told.")
    model: str = Field("", max_length=200, title="Model", description="Empty: the installation's chat model.")
    audit_share: float = Field(
        0.02, ge=0, le=1, title="Audit share", description="Of automatic results, the part that a person also checks."
    )
    overdue_hours: float = Field(
        24, gt=0, le=8760, title="Overdue after", description="Hours that an item may wait for a person."
    )


S = TypeVar("S", bound=CommonSettings)
T = TypeVar("T", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Case(Generic[S, T]):
    """All that a check may look at. `context` is plain JSON data and may be empty."""

    settings: S
    input: T
    proposal: Any
    context: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[S, T]):
    settings: type[S]
    input: type[T]
    # The contract, as JSON Schema. Fields that code adds are optional properties of it.
    schema: Callable[[S], dict[str, Any]]
    # The text that spans point into and that the reviewer sees.
    source: Callable[[T], str]
    # `checks` and `finish` only ever see a proposal that fits the contract.
    checks: tuple[Callable[[Case[S, T]], Iterable[Finding]], ...]
    finish: Callable[[Case[S, T]], Any] = lambda case: case.proposal
    # What to highlight and offer, best first within a field. Its proposal may be broken, or None.
    evidence: Callable[[Case[S, T]], Iterable[Candidate]] = lambda case: ()


def get_kind(name: str) -> Kind[Any, Any]:
    if name not in NAMES:
        raise ValueError(f"There is no kind {name!r}. The kinds are: {', '.join(NAMES)}.")
    return import_module(f"{__name__}.{name}").KIND
