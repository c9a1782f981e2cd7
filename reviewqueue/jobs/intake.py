"""Turning what was sent into committed jobs."""

import hashlib
import json
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.db import IntegrityError, connection, transaction
from pydantic import ValidationError

from guards import plain_json
from guards.kinds import MAX_TEXT
from reviewqueue import prepared
from reviewqueue.delivery.addresses import Refused, check_url
from reviewqueue.documents import mail
from reviewqueue.documents.document import Document, TooLarge, Unreadable
from reviewqueue.documents.isolation import Isolated
from reviewqueue.documents.reading import inspect_file
from reviewqueue.jobs import leases
from reviewqueue.jobs.models import Job, SourceFile, Status
from reviewqueue.workflows.models import Workflow
from reviewqueue.workflows.versions import compiled

MAX_INPUT = 5 * MAX_TEXT  # as JSON; each text in it has its own limit
MAX_METADATA = 16_000
MAX_KEY = 255
UNREAD = Document("(This file has not been read.)")
_inspector = Isolated(seconds=30)


class Rejected(ValueError):
    """Nothing was stored. `status` is the HTTP status that fits."""

    def __init__(self, field: str, reason: str, status: int = 422) -> None:
        super().__init__(f"{field}: {reason}")
        self.field = field
        self.reason = reason
        self.status = status


class Upload(NamedTuple):
    name: str
    data: bytes


@dataclass(frozen=True)
class Submission:
    input: Any = None
    file: Upload | None = None
    callback_url: str = ""
    metadata: Any = None
    is_check: bool = False
    output: Any = None
    idempotency_key: str = ""
    is_sample: bool = False

    def digest(self) -> str:
        sent = [self.input, self.callback_url, self.metadata, self.is_check, self.output]
        return hashlib.sha256(
            json.dumps(sent, sort_keys=True).encode() + (self.file.data if self.file else b"")
        ).hexdigest()


def submit(workflow: Workflow, submission: Submission) -> tuple[Job, bool]:
    """The job, and whether it is new. For an e-mail with several documents, the first; `related` has the others.

    A new check of text comes back already leased, for the caller to `work.process`.
    """
    if submission.is_check:
        submission = replace(submission, output=_as_storable(submission.output))
    _validate(workflow, submission)
    files = source_files(workflow, submission.file) if submission.file else []
    jobs = [_new_job(workflow, submission) for _ in range(len(files) or 1)]
    if submission.idempotency_key:
        jobs[0].idempotency_key, jobs[0].request_digest = submission.idempotency_key, submission.digest()
    try:
        _save(jobs, files)
    except IntegrityError:
        if not submission.idempotency_key:
            raise
        earlier = workflow.jobs.exclude(idempotency_key="").get(idempotency_key=submission.idempotency_key)
        if earlier.request_digest != jobs[0].request_digest:
            raise Rejected("Idempotency-Key", "was already used for a different request.") from None
        return earlier, False
    if jobs[0].status == Status.QUEUED:
        leases.wake_workers(jobs[0].lane)
    return jobs[0], True


def _save(jobs: list[Job], files: list[SourceFile]) -> None:
    # A lone insert needs no transaction, but a caller's own must survive a repeated key.
    with transaction.atomic() if files or connection.in_atomic_block else nullcontext():
        for job, file in zip(jobs, files, strict=False):
            job.related = [other.id for other in jobs if other is not job]
            file.job = job
        for row in (*jobs, *files):
            prepared.insert(row)


def _new_job(workflow: Workflow, submission: Submission) -> Job:
    recipe = workflow.recipe
    job = Job(
        workflow=workflow,
        version_id=workflow.live_id,
        input=recipe.from_document(UNREAD) if submission.file and recipe.from_document else submission.input,
        metadata=submission.metadata,
        callback_url=submission.callback_url,
        has_file=bool(submission.file),
        is_check=submission.is_check,
        given_output=submission.output,
        is_sample=submission.is_sample,
        lane="slow" if submission.file else recipe.lane,  # a file can crash its reader, which there harms no other job
    )
    if submission.is_check and not submission.file:
        job.status, job.due_at, job.tries = Status.RUNNING, leases.lease_end(), 1
    return job


def _as_storable(output: Any) -> Any:
    """NaN or NUL in a model's output is the model's fault, not the caller's: keep it as raw text, to be quarantined."""
    try:
        plain_json.require_plain(output)
    except plain_json.NotPlainJson:
        try:
            return plain_json.escaped(output) if isinstance(output, str) else json.dumps(output)
        except RecursionError:
            raise Rejected("output", "is nested too deeply to be stored.") from None
    return output


def _validate(workflow: Workflow, submission: Submission) -> None:
    sent = {"input": submission.input, "metadata": submission.metadata, "callback_url": submission.callback_url}
    for name, value in {**sent, "Idempotency-Key": submission.idempotency_key}.items():
        try:
            plain_json.require_plain(value)
        except plain_json.NotPlainJson as error:
            raise Rejected(f"{name}.{error.field}".rstrip(".")[:200], f"{error.reason}.") from None
    for name, value, limit in (
        ("input", submission.input, MAX_INPUT),
        ("metadata", submission.metadata, MAX_METADATA),
        ("output", submission.output, MAX_TEXT),
        ("Idempotency-Key", submission.idempotency_key, MAX_KEY),
    ):
        if value and len(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)) > limit:
            raise Rejected(name, f"is longer than {limit:,} characters.", 413)
    if submission.file is None:
        _validate_input(workflow, submission.input)
    if submission.callback_url:
        try:
            check_url(submission.callback_url, workflow.allowed_hosts)
        except Refused as error:
            raise Rejected("callback_url", str(error)) from None


def _validate_input(workflow: Workflow, input: Any) -> None:
    if not isinstance(input, dict):
        raise Rejected("input", "must be a JSON object.")
    try:
        compiled(workflow.live_id).guard.read_input(input)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, ("input", *first["loc"])))
        raise Rejected(field, f"{first['msg']}.", 413 if first["type"].endswith("too_long") else 422) from None


def source_files(workflow: Workflow, upload: Upload) -> list[SourceFile]:
    """Unsaved, one for each job that the upload makes. Raises Rejected."""
    if workflow.recipe.from_document is None:
        raise Rejected("file", f"a workflow of kind {workflow.kind} takes JSON, not files.")
    try:
        media_type = _inspector.call(inspect_file, upload.data)
        is_envelope = media_type == "message/rfc822" and workflow.recipe.splits_email
        attached = _inspector.call(mail.attached_documents, upload.data) if is_envelope else []
    except Unreadable as error:
        raise Rejected("file", str(error), 413 if isinstance(error, TooLarge) else 422) from None
    return [_file(name, data, _type_of(data)) for name, data in attached] or [_file(*upload, media_type)]


def _type_of(attachment: bytes) -> str:
    """A broken attachment still gets its job, which is then held with the cause."""
    try:
        return _inspector.call(inspect_file, attachment)
    except Unreadable:
        return "application/octet-stream"


def _file(name: str, data: bytes, media_type: str) -> SourceFile:
    digest = hashlib.sha256(data).hexdigest()
    return SourceFile(name=plain_json.storable(name)[-255:], media_type=media_type, digest=digest, data=data)
