"""A job's fields with their evidence and findings: as the guards left them, or as a person has edited them."""

import copy
import hashlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import Any

from guards import Finding, Verdict, plain_json
from guards.findings import Candidate, Span
from reviewqueue.jobs import corrections, decisions
from reviewqueue.jobs.models import Job
from reviewqueue.jobs.wording import in_plain_words
from reviewqueue.review.editing import typed
from reviewqueue.review.editing.fields import ABSENT, MAX_KEYS, Field, Option, correction, fields_of, whole
from reviewqueue.review.highlights import Mark


class Sheet:
    def __init__(self, job: Job, *, as_json: bool = False) -> None:
        self.job, self.recipe = job, job.workflow.recipe
        self.context = job.attempt.context if job.attempt else {}
        self.input = job.guard.read_input(job.input)
        self.source = job.guard.source(self.input)
        self.result, self.origins, self.duplicate_of = job.output, job.origins, job.duplicate_of
        self.was_broken = job.output is None or Verdict(job.guard.contract.check(job.output)[1], None).breaks_contract
        self.is_broken, self.is_changed = self.was_broken, False
        self.findings: list[Finding] = []
        self.general: list[Finding] = []  # those that belong to no field
        self.proposal = self._editable(job.output)
        found = [] if as_json else self._fields()
        self.fields = {field.name: field for field in found or [self._whole()]}
        for number, field in enumerate(self.fields.values()):
            field.id = f"field-{number}"
        self.evidence = self._evidence()
        self._offer_candidates()

    @property
    def as_json(self) -> bool:
        return "" in self.fields

    @property
    def has_json_view(self) -> bool:
        """Whether there is more to edit than the fields show, such as the rows of a list."""
        return self.as_json or self.was_broken or any(len(field.path) > 1 for field in self.fields.values())

    @property
    def correctable(self) -> list[Field]:
        return [self.fields[name] for name in self.recipe.correctable]

    @property
    def is_usable(self) -> bool:
        return not self.is_broken and not any(field.error for field in self.fields.values())

    @property
    def doubts(self) -> list[str]:
        """A key for each finding that an approval would overrule. The form carries those that it has shown."""
        keys = (f"{finding.guard} {finding.field}" for finding in self.findings if finding.severity == "error")
        return sorted({hashlib.sha256(key.encode()).hexdigest()[:10] for key in keys})

    @cached_property
    def marks(self) -> dict[str, list[Mark]]:
        """By the text that they are in: "source", or a field's name."""
        marks = []
        for candidate in self.evidence:
            if field := self.fields.get(candidate.field):
                texts, text = [option.text for option in field.options], field.spell(candidate.value)
                number = texts.index(text) + 1 if text in texts else 0
                marks.append(Mark(candidate.span, field.id, number, candidate.label))
        for finding in self.findings:
            field = self._by_name.get(finding.field)
            marks += [Mark(span, field.id if field else "", is_doubt=True) for span in finding.spans]
        by_text = defaultdict(list)
        for mark in dict.fromkeys(marks):
            if mark.span.start < mark.span.end:
                by_text[mark.span.where].append(mark)
        return by_text

    def show_stored(self) -> None:
        """Why the job is here. After a person's decision those findings are history."""
        stored = self.job.attempt.findings.all() if self.job.attempt and not self.job.decided_by else ()
        self._show([_as_finding(row) for row in stored])

    def show_typed(self, data: Mapping[str, Any]) -> None:
        """A field that was not sent, or not changed, keeps its exact value."""
        for field in self.fields.values():
            if field.input_name in data:
                self._take(field, plain_json.storable(data[field.input_name]))
        if self.as_json and self.fields[""].error:
            return self._show([])
        edit = decisions.assess(self.job, self.proposal)
        self.result, self.origins, self.duplicate_of = edit.verdict.output, edit.origins, edit.duplicate_of
        self.is_broken, self.is_changed = edit.verdict.breaks_contract, bool(edit.changes)
        self.evidence = self._evidence()
        return self._show(edit.verdict.findings)

    def _take(self, field: Field, text: str) -> None:
        # A browser sends every line end as CRLF.
        text, shown = (one.replace("\r\n", "\n").replace("\r", "\n") for one in (text, field.text))
        field.text = text
        if text == shown and (not self.was_broken or (field.value is ABSENT and not field.required)):
            return
        try:
            value = self._known_spellings(field).get(text.strip(), ABSENT)
            if value is ABSENT:
                value = typed.read(field, text, getattr(self.job.guard.settings, "date_order", None))
        except typed.NotUnderstood as error:
            field.error = str(error)
            return
        field.value = value
        if field.widget == "line" and field.spell(value) != text.strip():
            field.read_as = field.in_words(value)
        self._put(field, value)

    def _known_spellings(self, field: Field) -> dict[str, Any]:
        """The document's own reading settles what the text alone leaves open, such as "€" or "1.250"."""
        if field.widget != "line" or not field.schema.keys() & {"format", "pattern"}:
            return {}
        offered = [one for one in self.evidence if one.field == field.name and one.value is not None]
        printed: dict[str, set[Any]] = {}
        for candidate in offered:
            printed.setdefault(self.source[candidate.span.start : candidate.span.end], set()).add(candidate.value)
        # A date in figures may be offered in one order only, and is typed out to overrule just that.
        sure = {text: values.pop() for text, values in printed.items() if text and len(values) == 1}
        return ({} if "format" in field.schema else sure) | {field.spell(one.value): one.value for one in offered}

    def _put(self, field: Field, value: Any) -> None:
        if not field.path:
            self.proposal = value
            return
        holder = self.proposal
        for step in field.path[:-1]:
            holder = holder[step]
        if value is ABSENT:
            holder.pop(field.path[-1], None)
        else:
            holder[field.path[-1]] = value

    def _editable(self, output: Any) -> Any:
        if not isinstance(output, dict):
            return output
        return {key: value for key, value in self.recipe.settle(copy.deepcopy(output)).items() if key not in self._ours}

    @cached_property
    def _ours(self) -> set[str]:
        """Fields that code computes or that an approval implies, whatever a person would type."""
        names = self.job.guard.contract.schema.get("properties", {})
        settled = self.recipe.settle(dict.fromkeys(names, ABSENT))
        return {*self.recipe.computed, *(name for name in names if settled.get(name) is not ABSENT)}

    def _fields(self) -> list[Field]:
        output = self.proposal if isinstance(self.proposal, dict) else {}
        stored = self.job.output
        by_id = isinstance(stored, dict) and not self.was_broken and self.recipe.parts(stored).keys() != stored.keys()
        found = fields_of(self.job.guard.contract.schema, output, hidden=self._ours, by_id=by_id)
        if found and (isinstance(self.proposal, dict) or self.was_broken):
            self.proposal, standing = output, corrections.standing(self.job)
            return found + [correction(name, one, standing.get(name)) for name, one in self.recipe.correctable.items()]
        return []

    def _whole(self) -> Field:
        field = whole(self.proposal)
        if self.proposal is None:
            raw = self.job.attempt.raw_output if self.job.attempt else None
            field.text = raw if isinstance(raw, str) else "{}"
        return field

    def _evidence(self) -> list[Candidate]:
        return self.job.guard.evidence(self.input, self.proposal, self.context | {"origins": self.origins})

    def _offer_candidates(self) -> None:
        for candidate in self.evidence:
            field = self.fields.get(candidate.field)
            if field and field.widget == "line" and len(field.options) < MAX_KEYS:
                text = field.spell(candidate.value)
                if all(option.text != text for option in field.options):
                    field.options.append(Option(text, field.in_words(candidate.value), candidate.label))

    def _show(self, findings: list[Finding]) -> None:
        self.findings, schema = findings, self.job.guard.contract.schema
        for finding in {(one.field, one.message): one for one in findings}.values():
            if (field := self._by_name.get(finding.field)) is None:
                self.general.append(replace(finding, message=in_plain_words(finding, schema)))
            elif not field.error:  # else the finding is about the value before
                message = in_plain_words(finding, schema, under_its_field=finding.field == field.name)
                field.findings.append(replace(finding, message=message))
        for field in self.fields.values():
            field.origin = next((self.origins[step] for step in field.name.split(".") if step in self.origins), "")

    @cached_property
    def _by_name(self) -> dict[str | None, Field]:
        """A finding belongs to the field that it names, or else to the first one inside what it names."""
        around: dict[str | None, Field] = {}
        for name, field in self.fields.items():
            for outer in accumulate(name.split("."), "{}.{}".format):
                around.setdefault(outer, field)
        return around | dict(self.fields.items())


def _as_finding(row: Any) -> Finding:
    spans = tuple(Span(**span) for span in row.spans)
    return Finding(row.guard, row.field, row.message, spans, row.severity, row.value)
