"""Invoices: code reads the document, and the model is asked about what code could not settle."""

import re

from guards.kinds.invoice import FIELDS
from reviewqueue.workflows.kinds import Proposal, Recipe, Task


def unaided(task: Task) -> Proposal:
    total = re.search(r"(?im)^total\D*(\d+\.\d\d)", task.input.text)
    output = dict.fromkeys(FIELDS) | {"vendor": task.input.text.split("\n")[0] or None, "total": total and total[1]}
    return Proposal(output, dict.fromkeys(FIELDS, "rule"))


RECIPE = Recipe(
    title="Invoices",
    description="Reads invoices and receipts, and holds any field that the document does not prove.",
    propose=unaided,
    unaided=unaided,
    computed=("document_type", "amount_due"),
    headline=lambda input, output: input.text[:60],
    samples=[{"text": "Corner Print Shop\nInvoice No: 5521\nDate: 23 March 2026\nTotal 40.00"}],
    from_document=lambda document: {"text": document.text},
    splits_email=True,
)
