"""Notes on problems that rules elsewhere have found: a cause and an action each, sourced and read-only."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, field_validator, model_validator

from guards.checks.advice import risky_advice
from guards.checks.figures import Figures
from guards.evidence.language import language
from guards.evidence.words import words
from guards.findings import Candidate, Finding, Span
from guards.kinds import MAX_TEXT, Case, CommonSettings, Kind

MAX_ISSUES = 200
MAX_NOTE = 1_000
PARTS = ("cause", "action")
_HEADINGS = {
    "en": {"title": "Inspection report", "none": "No issues.", "facts": "Facts", "cause": "Cause", "action": "Action"},
    "zh": {"title": "巡检报告", "none": "未发现问题。", "facts": "事实", "cause": "原因", "action": "建议"},
}
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$@]|:(?=//)|(?<=www)\.", re.IGNORECASE)


def note_findings(facts: Mapping[str, Any], note: Mapping[str, Any]) -> Iterator[Finding]:
    """All that can be wrong with one note. Spans point into `notes.<id>.cause` or `notes.<id>.action`."""
    field, figures = f"notes.{facts.get('id')}", Figures(facts)
    for part in PARTS:
        text = note[part]
        if not words(text):
            yield Finding("empty", field, f"The {part} is empty.")
        elif language(text) == "other":
            yield Finding("language", field, f"The {part} is in neither English nor Chinese, so it cannot be checked.")
            continue
        for guard, spans, fault in (
            ("invented_number", figures.invented(text), "is not among this issue's facts"),
            ("risky_advice", risky_advice(text, is_action=part == "action"), "is advice to change something"),
        ):
            if spans:
                placed = tuple(span._replace(where=f"{field}.{part}") for span in spans[:5])
                yield Finding(guard, field, f"“{text[spans[0].start : spans[0].end]}” {fault}.", placed)


class Template(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    cause: str = Field(max_length=MAX_NOTE)
    action: str = Field(max_length=MAX_NOTE)

    @model_validator(mode="after")
    def _fits_any_issue(self) -> Self:
        for finding in note_findings({}, self.model_dump()):
            raise ValueError(f"a template must pass the guards for every issue: {finding.message}")
        return self


class Settings(CommonSettings):
    language: Literal["en", "zh"] = Field("en", title="Language", description="Of the notes: English or Chinese.")
    templates: dict[str, Template] = Field(
        {},
        title="Templates",
        description='By check, the "cause" and "action" that stand in for a note. "default" serves all other checks.',
    )


class Issue(BaseModel):
    """Whatever else it carries are its facts."""

    model_config = ConfigDict(extra="allow")

    id: str | StrictInt
    check: str = Field(max_length=200, pattern=r"\S")

    @field_validator("id")
    @classmethod
    def _short_and_visible(cls, id: str | int) -> str | int:
        if not 0 < len(str(id).strip()) <= len(str(id)) <= 200:
            raise ValueError("must have 1 to 200 characters")
        return id

    @property
    def facts(self) -> dict[str, Any]:
        return self.model_extra or {}

    @property
    def described(self) -> str:
        shown = {k: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for k, v in self.facts.items()}
        return " ".join(", ".join(f"{name}: {value}" for name, value in shown.items()).split())


class Input(BaseModel):
    issues: list[Issue] = Field(max_length=MAX_ISSUES, title="Issues")

    @model_validator(mode="after")
    def _distinct_and_bounded(self) -> Self:
        for id, count in Counter(str(issue.id) for issue in self.issues).most_common(1):
            if count > 1:
                raise ValueError(f"two issues have the id {id}")
        if len(_source(self)) > MAX_TEXT:
            raise ValueError(f"the issues may have {MAX_TEXT:,} characters in all")
        return self


ReportCase = Case[Settings, Input]


def _lines(input: Input) -> list[str]:
    return [f"{issue.id} {issue.check}  {issue.described}".rstrip() for issue in input.issues]


def _source(input: Input) -> str:
    return "\n".join(_lines(input))


def _schema(settings: Settings) -> dict[str, Any]:
    text = {"type": "string", "maxLength": MAX_NOTE}
    note = {
        "type": "object",
        "required": ["id", *PARTS],
        "properties": {"id": {"type": ["string", "integer"]}, "cause": text, "action": text, "origin": {}},
    }
    notes = {"type": "array", "items": note, "maxItems": 2 * MAX_ISSUES}
    return {"type": "object", "required": ["notes"], "properties": {"notes": notes, "markdown": {"type": "string"}}}


def _one_note_each(case: ReportCase) -> Iterator[Finding]:
    written = Counter(str(note["id"]) for note in case.proposal["notes"])
    for id, span in _places(case.input).items():
        if (count := written.pop(id, 0)) != 1:
            yield Finding("coverage", f"notes.{id}", f"Issue {id} has {count or 'no'} notes, not one.", (span,))
    for id in written:
        yield Finding("coverage", f"notes.{id[:200]}", f"There is a note for {id[:200]}, but no such issue.")


def _notes_are_sound(case: ReportCase) -> Iterator[Finding]:
    notes = {str(note["id"]): note for note in case.proposal["notes"]}
    for issue in case.input.issues:
        if note := notes.get(str(issue.id)):
            yield from note_findings(issue.model_dump(), note)


def _finish(case: ReportCase) -> dict[str, Any]:
    """Origins come from the context: what a proposal says of its own origin is not believed."""
    origins = case.context.get("origins", {})
    notes = [{**note, "origin": origins.get(str(note["id"]), "model")} for note in case.proposal["notes"]]
    return {"notes": notes, "markdown": _markdown(case, {str(note["id"]): note for note in notes})}


def _escape(text: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(text).split()))


def _markdown(case: ReportCase, notes: dict[str, dict[str, Any]]) -> str:
    headings = _HEADINGS[case.settings.language]
    blocks = [f"# {headings['title']}"] if case.input.issues else [f"# {headings['title']}", headings["none"]]
    for issue in case.input.issues:
        note = notes.get(str(issue.id), {})
        origin = f" ({_escape(note['origin'])})" if note else ""
        rows = {"facts": issue.described} | {part: note.get(part, "") for part in PARTS}
        blocks.append(f"## {_escape(issue.id)}: {_escape(issue.check)}{origin}")
        blocks.append("\n".join(f"- **{headings[name]}:** {_escape(text)}" for name, text in rows.items() if text))
    return "\n\n".join(blocks) + "\n"


def _places(input: Input) -> dict[str, Span]:
    places, start = {}, 0
    for issue, line in zip(input.issues, _lines(input), strict=True):
        places[str(issue.id)] = Span(start, start + len(line))
        start += len(line) + 1
    return places


def _evidence(case: ReportCase) -> Iterator[Candidate]:
    for issue, span in zip(case.input.issues, _places(case.input).values(), strict=True):
        yield Candidate(f"notes.{issue.id}", issue.facts, span, issue.check)


KIND = Kind(
    settings=Settings,
    input=Input,
    schema=_schema,
    source=_source,
    checks=(_one_note_each, _notes_are_sound),
    finish=_finish,
    evidence=_evidence,
)
