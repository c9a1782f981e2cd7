"""Invoices: code reads the document, and the model is asked about what code could not find."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from guards.evidence.invoice.names import core_key
from guards.evidence.invoice.values import MONEY_FIELDS
from guards.evidence.invoice.words import key
from guards.kinds.invoice import CORRECTIONS, FIELDS, Input, reading_of
from reviewqueue.workflows.asking import wrong_shape
from reviewqueue.workflows.grading import same_amount, same_business
from reviewqueue.workflows.invoices.asking import ask
from reviewqueue.workflows.invoices.learning import learn, rules_for
from reviewqueue.workflows.invoices.samples import SAMPLES
from reviewqueue.workflows.kinds import Json, Origin, Proposal, Recipe, Task


def _learned(task: Task) -> Json:
    return rules_for(task.guard, task.input, task.memory, task.context)


def unaided(task: Task) -> Proposal:
    context = _learned(task)
    answers = reading_of(task.guard.settings, task.input, task.context | context).answers
    return Proposal({field: answer.value for field, answer in answers.items()}, dict.fromkeys(answers, "rule"), context)


def propose(task: Task) -> Proposal:
    own = unaided(task)
    reading = reading_of(task.guard.settings, task.input, task.context | own.context)
    if task.guard.settings.ask_model == "always":
        return Proposal(ask(task, reading.answers, list(FIELDS)), dict.fromkeys(FIELDS, "model"), own.context)
    # The model cannot clear a doubt, and guesses worse than code. All it can do is fill a blank for the reviewer.
    blanks = [field for field, answer in reading.answers.items() if answer.doubt and not answer.best and answer.others]
    if not blanks or reading.title.kind == "other":
        return own
    suggested = ask(task, reading.answers, blanks)
    if isinstance(suggested, str):
        return replace(own, setbacks=[wrong_shape(suggested)])
    printed = {field: [option.value for option in reading.answers[field].others] for field in blanks}
    filled = {field: value for field, value in suggested.items() if value in printed[field]}
    origins: dict[str, Origin] = dict.fromkeys(filled, "model")
    return Proposal(own.output | filled, own.origins | origins, own.context)


def _identities(output: Json) -> Iterator[str]:
    if not (number := key(output.get("invoice_number") or "")):
        return
    # A credit note may carry the number of the invoice that it cancels.
    number += ":credit" if output.get("document_type") == "credit_note" else ""
    if tax_id := key(output.get("tax_id") or ""):
        yield f"tax_id:{tax_id}:{number}"
    if name := core_key(output.get("vendor") or ""):
        yield f"name:{name}:{number}"


def _headline(input: Input, output: Any) -> str:
    fields = output if isinstance(output, dict) else {}
    amount = " ".join(str(fields[name]) for name in ("total", "currency") if fields.get(name) and fields.get("total"))
    parts = [str(part) for part in (fields.get("vendor"), fields.get("invoice_number"), amount) if part]
    return " · ".join(parts) or input.text.strip() or "No text"


RECIPE = Recipe(
    title="Invoices",
    description="Reads invoices and receipts, and holds any field that the document does not prove.",
    propose=propose,
    unaided=unaided,
    context_for=lambda task, output: _learned(task),
    computed=tuple(CORRECTIONS),
    correctable=CORRECTIONS,
    headline=_headline,
    samples=SAMPLES,
    from_document=lambda document: {"text": document.text},
    splits_email=True,
    learn=learn,
    identities=_identities,
    grading={"vendor": same_business, **dict.fromkeys((*MONEY_FIELDS, "amount_due"), same_amount)},
    watched=lambda settings: ("currency", "document_type", "total"),
)
