"""A workflow written as one JSON document."""

import json
from typing import Annotated, Any

from django.db import transaction
from pydantic import BaseModel, ConfigDict, Field

from reviewqueue.delivery.addresses import Refused, check_url
from reviewqueue.workflows.models import Workflow
from reviewqueue.workflows.versions import activate, add_version, create_workflow

HOST_PATTERN = r"^[A-Za-z0-9_.:\[\]-]{1,260}$"


class Definition(BaseModel):
    """`name`, `endpoint` and `allowed_hosts` stay as they are when left out."""

    model_config = ConfigDict(extra="forbid")

    slug: str
    kind: str
    settings: dict[str, Any] = {}
    name: str | None = Field(None, min_length=1, max_length=120)
    endpoint: str | None = None
    allowed_hosts: list[Annotated[str, Field(pattern=HOST_PATTERN)]] | None = None


@transaction.atomic
def apply_definition(definition: Definition) -> Workflow:
    """Changed settings make a version and it goes live. Raises ValueError, and then changes nothing."""
    workflow = Workflow.objects.select_for_update(no_key=True).filter(slug=definition.slug).first()
    if workflow is None:
        workflow = create_workflow(definition.slug, definition.kind, definition.settings)
    elif workflow.kind != definition.kind:
        raise ValueError(f"kind: {workflow.slug} is of kind {workflow.kind}, which cannot change. Use another slug.")
    elif workflow.live and json.dumps(workflow.live.settings) != json.dumps(definition.settings):
        activate(add_version(workflow, definition.settings))
    workflow.name = definition.name or workflow.name
    if "endpoint" in definition.model_fields_set:
        workflow.endpoint = definition.endpoint or ""
    if "allowed_hosts" in definition.model_fields_set:
        workflow.allowed_hosts = definition.allowed_hosts or []
    if workflow.endpoint:
        try:
            check_url(workflow.endpoint, workflow.allowed_hosts)
        except Refused as error:
            raise ValueError(f"endpoint: {error}") from None
    workflow.save(update_fields=["name", "endpoint", "allowed_hosts"])
    return workflow
