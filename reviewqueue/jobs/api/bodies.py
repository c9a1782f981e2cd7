"""Reading a request's body, JSON or multipart, into a submission."""

from typing import Any

from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest
from django.http.multipartparser import MultiPartParserError

from guards import plain_json
from reviewqueue.documents.document import MAX_FILE_BYTES
from reviewqueue.jobs.intake import Rejected, Submission, Upload

MULTIPART = "multipart/form-data"
LIMITS = {"application/json": settings.DATA_UPLOAD_MAX_MEMORY_SIZE, MULTIPART: MAX_FILE_BYTES + 1024 * 1024}


def read_submission(request: HttpRequest, *, is_check: bool, idempotency_key: str) -> Submission:
    source = "file" if request.content_type == MULTIPART else "input"
    _check_envelope(request, source)
    sent = _multipart(request) if source == "file" else _json(request.body, "body")
    if not isinstance(sent, dict):
        raise Rejected("body", "must be a JSON object.")
    required = [source, "output"] if is_check else [source]
    if missing := [name for name in required if name not in sent]:
        raise Rejected(missing[0], "is required.")
    # A misspelt callback_url must not be dropped in silence.
    if unknown := [name for name in sent if name not in (*required, "callback_url", "metadata")]:
        known = ", ".join([*required, "callback_url", "metadata"])
        raise Rejected(plain_json.storable(unknown[0][:100]), f"is not a field of this call, which takes {known}.")
    if not isinstance(sent.get("callback_url"), str | None):
        raise Rejected("callback_url", "must be text.")
    sent["callback_url"] = sent.get("callback_url") or ""
    return Submission(**sent, is_check=is_check, idempotency_key=idempotency_key)


def _check_envelope(request: HttpRequest, source: str) -> None:
    if (limit := LIMITS.get(request.content_type or "")) is None:
        raise Rejected("Content-Type", f"must be application/json, or {MULTIPART} for a file.", 415)
    if not (length := request.headers.get("Content-Length", "")).isdecimal():
        raise Rejected("Content-Length", "is required.", 411)
    if int(length) > limit:
        raise Rejected(source, f"is larger than {min(limit, MAX_FILE_BYTES) // 1024**2} MB.", 413)


def _json(text: str | bytes, field: str) -> Any:
    try:
        return plain_json.parse(text)
    except plain_json.NotPlainJson as error:
        raise Rejected(field, f"{error.reason}.") from None


def _multipart(request: HttpRequest) -> dict[str, Any]:
    try:
        sent: dict[str, Any] = request.POST.dict()
        files = [(name, file) for name, files in request.FILES.lists() for file in files]
    except (MultiPartParserError, SuspiciousOperation) as error:
        raise Rejected("body", f"is not a valid form ({error}).") from None
    if [name for name, _ in files] != ["file"]:
        raise Rejected("file", "send exactly one file, in the part named file.")
    if metadata := sent.pop("metadata", ""):
        sent["metadata"] = _json(metadata, "metadata")
    return sent | {"file": Upload(files[0][1].name or "", files[0][1].read())}
