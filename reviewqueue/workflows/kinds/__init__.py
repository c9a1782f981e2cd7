"""One module per kind, each with a `RECIPE`. None needs Django, so `eval` runs the same code as a job."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal

from guards import Finding, Guard
from reviewqueue.documents.document import Document
from reviewqueue.llm.client import Models

Origin = Literal["rule", "model", "template", "reviewer"]
Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Memory:
    """What a workflow has learned, by key, oldest first.

    One object stands until something is learned or retired, so work derived from it can be cached on its identity.
    """

    lessons: Mapping[str, Json] = field(default_factory=dict)


@dataclass(frozen=True)
class Lesson:
    """Keep `data` under `key`, in place of what was there; None retires it. `summary` is how it is listed."""

    key: str
    data: Json | None
    summary: str = ""


@dataclass(frozen=True)
class Task:
    guard: Guard  # also cached per version, with `guard.settings`
    input: Any  # the kind's input type
    models: Models
    memory: Memory
    context: Json = field(default_factory=dict)  # what reading the file found out
    rerun: int = 0  # how often a person asked for another try, to vary a draft


@dataclass(frozen=True)
class Proposal:
    output: Any  # what the guards judge: an object, or the model's raw text
    origins: dict[str, Origin] = field(default_factory=dict)  # by field; for notes, by id
    context: Json = field(default_factory=dict)  # plain JSON, stored so that a replay needs no model
    # Why a template stands in, or a retry was needed. Stored as warnings; broken contracts among them count as drift.
    setbacks: Sequence[Finding] = ()
    fallback: bool = False  # a template stands in for something that the model should have written


@dataclass(frozen=True)
class Decision:
    """An approval by a person, to learn from. `proposed` may be broken or None."""

    guard: Guard
    input: Any
    proposed: Any
    result: Json
    context: Json
    memory: Memory
    remember: bool = False  # the reviewer ticked the recipe's `remember_label`


@dataclass(frozen=True, kw_only=True)
class Recipe:
    title: str
    description: str
    # May raise ModelUnavailable (the job then waits) or TooLong (it is held).
    propose: Callable[[Task], Proposal]
    # Code's own reading, with no model call, to hand to a person when `propose` cannot finish.
    unaided: Callable[[Task], Proposal] = lambda task: Proposal(None)
    # The context in which to judge a caller's output. It may embed but not chat.
    context_for: Callable[[Task, Any], Json] = lambda task, output: {}
    # Fields that code adds to every result.
    computed: tuple[str, ...] = ()
    # The schemas of those that code may misread, and that a person may therefore set. Null leaves one to code.
    correctable: Mapping[str, Json] = field(default_factory=dict)
    # A row in the queue, from the input and the output (which may be broken or None). It is clipped to one line.
    headline: Callable[[Any, Any], str]
    samples: Sequence[Json] = ()  # inputs for the demo and for "try a sample"
    starter_settings: Json = field(default_factory=dict)
    lane: Literal["quick", "slow"] = "slow"  # quick: never waits for the chat model
    always_review: bool = False
    # The input that a file stands for; None if the kind takes no files.
    from_document: Callable[[Document], Json] | None = None
    splits_email: bool = False  # a job per attached document
    # What a person's approval implies, such as "no longer an escalation".
    settle: Callable[[Json], Json] = lambda proposal: proposal
    # The pieces that each have an origin, by the key that `origins` uses. The output fits the contract.
    parts: Callable[[Json], Json] = lambda output: output
    learn: Callable[[Decision], Iterable[Lesson]] = lambda decision: ()
    remember_label: str = ""
    # Lessons for rows that an admin imports, such as knowledge-base lines: column names, and a row's lesson.
    lesson_columns: tuple[str, ...] = ()
    lesson_from_row: Callable[[Guard, Mapping[str, str]], Lesson] | None = None
    # Keys under which a later job counts as a duplicate of this output.
    identities: Callable[[Json], Iterable[str]] | None = None
    # A line to notify about an approved result, such as a hot lead.
    noteworthy: Callable[[Json], str | None] = lambda result: None
    # Fields whose spread of values the drift page watches.
    watched: Callable[[Any], Sequence[str]] = lambda settings: ()
    # By field, whether a value agrees with its label, if not by equality. None: prose, with no one right wording.
    grading: Mapping[str, Callable[[Any, Any], bool] | None] = field(default_factory=dict)

    @property
    def beyond_review(self) -> set[str]:
        return set(self.computed) - set(self.correctable)


def get_recipe(kind: str) -> Recipe:
    return import_module(f"{__name__}.{kind}").RECIPE
