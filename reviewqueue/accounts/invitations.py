"""Invitations. Like a token, the link is shown once and only its hash is stored."""

import secrets
from collections.abc import Iterable
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviewqueue.accounts.access import workflows_for
from reviewqueue.accounts.models import Grant, Invitation, Role
from reviewqueue.accounts.tokens import digest_of
from reviewqueue.accounts.users import set_access
from reviewqueue.workflows.models import Workflow

VALID_FOR = timedelta(days=7)


@transaction.atomic
def invite(by: User, role: int, workflows: Iterable[Workflow], *, note: str = "", superuser: bool = False) -> str:
    secret = secrets.token_urlsafe(24)
    invitation = Invitation.objects.create(
        digest=digest_of(secret),
        note=note,
        role=role,
        superuser=superuser,
        created_by=by,
        expires_at=timezone.now() + VALID_FOR,
    )
    invitation.workflows.set(workflows)
    return secret


def invitations_for(user: User) -> QuerySet[Invitation]:
    """The open invitations that the user could have made."""
    invitations = Invitation.objects.filter(expires_at__gt=timezone.now())
    if user.is_superuser:
        return invitations
    foreign = Workflow.objects.exclude(id__in=workflows_for(user, Role.ADMIN))
    return invitations.filter(superuser=False, workflows__isnull=False).exclude(workflows__in=foreign).distinct()


def find_invitation(secret: str) -> Invitation | None:
    """It is good only while its sender may still give that role, so that no one keeps a spare key."""
    found = Invitation.objects.filter(digest=digest_of(secret), created_by__is_active=True).first()
    return found and invitations_for(found.created_by).filter(id=found.id).first()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> bool:
    """Saves a new user, too. False if someone else was first. A higher role that the user has is kept."""
    workflows = list(invitation.workflows.all())
    if not Invitation.objects.select_for_update().filter(id=invitation.id).exists():
        return False
    if user.id is None:
        user.save()
    held = dict(Grant.objects.filter(user=user).values_list("workflow_id", "role"))
    roles = {workflow: max(invitation.role, held.get(workflow.id, 0)) for workflow in workflows}
    set_access(user, roles, **({"is_superuser": True} if invitation.superuser else {}))
    invitation.delete()
    return True
