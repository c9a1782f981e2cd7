"""The shapes that the OpenAPI document shows."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from ninja import Schema

from reviewqueue.jobs.models import Status


class Span(Schema):
    start: int
    end: int
    where: str


class Finding(Schema):
    guard: str
    field: str | None
    severity: Literal["error", "warning"]
    message: str
    spans: list[Span]


class Job(Schema):
    id: UUID
    status: Status
    workflow: str
    workflow_version: int
    revision: int
    result: Any
    origins: dict[str, Literal["rule", "model", "template", "reviewer"]]
    findings: list[Finding]
    metadata: Any
    reviewed: bool
    reject_reason: str | None
    duplicate_of: UUID | None
    related: list[UUID]
    created_at: datetime
    updated_at: datetime


class JobPage(Schema):
    items: list[Job]
    next: str | None


class Problem(Schema):
    detail: str
    field: str | None


PROBLEMS = dict.fromkeys((401, 404, 422, 503), Problem)
BODY_PROBLEMS = PROBLEMS | dict.fromkeys((411, 413, 415), Problem)


def submission_docs(*extra: str) -> dict[str, Any]:
    """One path takes both JSON and multipart, which django-ninja cannot declare by itself."""

    def body(source: str, source_schema: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
        url = {"type": ["string", "null"], "format": "uri", "maxLength": 2000}
        properties = {source: source_schema, "callback_url": url, **dict.fromkeys(("metadata", *extra), other)}
        required = [source, *extra]
        return {
            "schema": {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
        }

    content = {
        "application/json": body("input", {"type": "object"}, {}),
        "multipart/form-data": body("file", {"type": "string", "format": "binary"}, {"type": "string"}),
    }
    return {"requestBody": {"required": True, "content": content}}
