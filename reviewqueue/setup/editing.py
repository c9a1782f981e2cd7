"""Changes that the pages make to a workflow."""

import json
from collections.abc import Iterable

from django.db import transaction
from django.db.models import ProtectedError

from reviewqueue.workflows import kinds
from reviewqueue.workflows.lessons import keep_lessons
from reviewqueue.workflows.models import Lesson, Version, Workflow
from reviewqueue.workflows.versions import add_version


@transaction.atomic
def save_draft(base: Version, name: str, settings: kinds.Json, *, actor: str) -> Version | None:
    """None if the settings are those of `base`. A form that is sent twice makes one version."""
    workflow = base.workflow
    workflow.name = name
    workflow.save(update_fields=["name"])  # also takes the lock
    if json.dumps(settings) == json.dumps(base.settings):
        return None
    newest = workflow.versions.latest("number")
    if json.dumps(settings) == json.dumps(newest.settings):
        return newest
    return add_version(workflow, settings, actor=actor)


def delete_unused(workflow: Workflow) -> bool:
    if workflow.jobs.exists():
        return False
    try:
        workflow.delete()
    except ProtectedError:  # a job has just come in
        return False
    return True


def replace_lesson(old: Lesson, new: Iterable[kinds.Lesson] = (), *, actor: str) -> None:
    """An edited lesson still belongs to the job that taught it, and is erased with that job."""
    keep_lessons(old.workflow, [kinds.Lesson(old.key, None), *new], actor=actor, job_id=old.job_id)
