"""Jobs that people put in through the page. Those sent together form a *lot*, whose progress can be watched.

A lot is the start of its jobs' idempotency keys, so sending the same thing twice makes no second job.
"""

import hashlib
import json
import secrets
from dataclasses import replace
from itertools import chain

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet

from reviewqueue.documents.document import MAX_FILE_BYTES
from reviewqueue.jobs.intake import Rejected, Submission, Upload, submit
from reviewqueue.jobs.models import Job
from reviewqueue.setup.forms.generated import InputForm
from reviewqueue.setup.tables import read_table, read_text, refuse_rows
from reviewqueue.workflows.models import Workflow
from reviewqueue.workflows.versions import compiled

LOT_PATTERN = "[0-9a-f]{24}"
MAX_ROWS = 5000


def new_lot() -> str:
    return secrets.token_hex(12)


def jobs_of(workflow: Workflow, lot: str) -> QuerySet[Job]:
    # A range, because the keys' index cannot serve LIKE.
    keyed = workflow.jobs.exclude(idempotency_key="").filter(idempotency_key__range=(f"page{lot}", f"page{lot}z"))
    found = chain.from_iterable([id, *related] for id, related in keyed.values_list("id", "related"))
    return Job.objects.filter(id__in=list(found))


def add(workflow: Workflow, lot: str, submission: Submission, mark: str = "") -> bool:
    """Whether it is new. Raises Rejected."""
    return submit(workflow, replace(submission, idempotency_key=f"page{lot}{mark or submission.digest()}"))[1]


def read_upload(file: UploadedFile) -> Upload:
    if (file.size or 0) > MAX_FILE_BYTES:
        raise Rejected("file", f"This file is larger than {MAX_FILE_BYTES // 1024**2} MB.", 413)
    return Upload(file.name or "", file.read())


def add_table(workflow: Workflow, file: UploadedFile) -> tuple[str, int]:
    """The lot, which follows from the rows alone, and how many were new. All rows or none: raises ValidationError."""
    submissions = read_submissions(workflow, read_text(file))
    rows = json.dumps([submission.digest() for submission in submissions.values()])
    lot, added = hashlib.sha256(rows.encode()).hexdigest()[: len(new_lot())], 0
    with transaction.atomic():
        for place, (number, submission) in enumerate(submissions.items()):
            try:
                added += add(workflow, lot, submission, f"{place:06}")
            except Rejected as error:
                refuse_rows({number: str(error)})
    return lot, added


def table_columns(form: InputForm) -> tuple[dict[str, str], list[str]]:
    """Titles by name, and the names that must be there. Long text must: it is the point, even where it may be empty."""
    fields = {name: form.fields[name] for name in form.properties}
    needed = [name for name, field in fields.items() if field.required or isinstance(field.widget, forms.Textarea)]
    return {name: str(field.label) for name, field in fields.items()}, needed


def read_submissions(workflow: Workflow, text: str) -> dict[int, Submission]:
    """By row number. Columns that the input has no use for travel as the job's metadata."""
    guard = compiled(workflow.live_id).guard
    columns, needed = table_columns(InputForm(guard))
    rows = read_table(text, columns, needed, MAX_ROWS)
    if not columns:
        return {row.number: Submission(row.others) for row in rows}
    submissions, faults = {}, {}
    for row in rows:
        if (form := InputForm(guard, row.cells)).is_valid():
            submissions[row.number] = Submission(form.value, metadata=row.others or None)
        else:
            name, errors = next(iter(form.errors.items()))
            faults[row.number] = (
                f"{columns[name]} “{row.cells[name][:40]}”: {errors[0]}" if name in row.cells else str(errors[0])
            )
    refuse_rows(faults)
    return submissions
