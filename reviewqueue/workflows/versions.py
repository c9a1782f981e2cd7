"""Creating workflows and versions. Settings are checked by compiling their guard, so a bad one raises ValueError."""

import re
from functools import lru_cache
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max

from guards import Guard, plain_json
from guards.cases import explain
from guards.kinds import NAMES
from reviewqueue.workflows.kinds import Json, get_recipe
from reviewqueue.workflows.models import Activation, Version, Workflow


class Compiled(NamedTuple):
    number: int
    guard: Guard


@lru_cache(maxsize=128)
def compiled(version_id: int) -> Compiled:
    """A version never changes, so each process reads and compiles it once."""
    number, kind, settings = Version.objects.values_list("number", "workflow__kind", "settings").get(id=version_id)
    return Compiled(number, Guard(kind, settings))


@transaction.atomic
def create_workflow(slug: str, kind: str, settings: Json, *, name: str = "", actor: str = "") -> Workflow:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", slug):
        raise ValueError("slug: use up to 60 lower-case letters, digits, - and _.")
    workflow = Workflow.objects.create(slug=slug, kind=kind, name=name or slug)
    activate(add_version(workflow, settings, actor=actor), actor=actor)
    return workflow


@transaction.atomic
def add_version(workflow: Workflow, settings: Json, *, actor: str = "") -> Version:
    """A draft: nothing runs on it until it is activated."""
    try:
        plain_json.require_plain(settings)
    except plain_json.NotPlainJson as error:
        raise ValueError(explain(error)) from None
    Guard(workflow.kind, settings)
    lock(workflow)
    number = (workflow.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    return workflow.versions.create(number=number, settings=settings, created_by=actor)


@transaction.atomic
def activate(version: Version, *, actor: str = "") -> None:
    version.workflow.live = version
    version.workflow.save(update_fields=["live"])
    Activation.objects.create(version=version, created_by=actor)


def lock(workflow: Workflow) -> None:
    """`no_key` lets jobs be inserted meanwhile."""
    Workflow.objects.select_for_update(no_key=True).values_list("id").get(id=workflow.id)


def create_starters() -> None:
    if not Workflow.objects.exists():
        for kind in NAMES:
            recipe = get_recipe(kind)
            create_workflow(kind, kind, recipe.starter_settings, name=recipe.title)
