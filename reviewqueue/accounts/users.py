"""Users, their passwords and their roles."""

import secrets
from collections.abc import Mapping

from axes.utils import reset as forget_failures
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from reviewqueue.accounts.access import workflows_for
from reviewqueue.accounts.models import Grant, Role
from reviewqueue.workflows.models import Workflow


def ensure_first_admin() -> tuple[str, str] | None:
    """The name and password of the admin, if this call made one."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    admin, _ = User.objects.update_or_create(username="admin", defaults={"is_superuser": True})
    return admin.username, reset_password(admin)


def reset_password(user: User) -> str:
    password = secrets.token_urlsafe(12)
    set_password(user, password)
    return password


def set_password(user: User, password: str) -> None:
    """Ends the user's sign-ins on every device, and any lock-out."""
    user.set_password(password)
    user.save(update_fields=["password"])
    forget_failures(username=user.username.lower())


def people_for(user: User) -> QuerySet[User]:
    """A workflow's admin knows only of those who have a role in it."""
    if user.is_superuser:
        return User.objects.all()
    return User.objects.filter(grants__workflow__in=workflows_for(user, Role.ADMIN)).distinct()


@transaction.atomic
def set_access(user: User, roles: Mapping[Workflow, int | None], **flags: bool) -> None:
    """None takes a role away. `flags` are `is_superuser` and `is_active`."""
    for workflow, role in roles.items():
        if role:
            Grant.objects.update_or_create(user=user, workflow=workflow, defaults={"role": role})
        else:
            Grant.objects.filter(user=user, workflow=workflow).delete()
    User.objects.filter(id=user.id).update(**flags)
