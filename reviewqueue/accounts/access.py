"""Who may see or change which workflow. Every page starts from `workflows_for`."""

from typing import cast

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from reviewqueue.accounts.models import Grant, Role
from reviewqueue.workflows.models import Workflow


def user_of(request: HttpRequest) -> User:
    """The middleware has sent anonymous visitors to the sign-in page."""
    return cast(User, request.user)


def workflows_for(user: User, role: Role = Role.VIEWER) -> QuerySet[Workflow]:
    if user.is_superuser:
        return Workflow.objects.all()
    return Workflow.objects.filter(grants__user=user, grants__role__gte=role)


def require_role(user: User, workflow_id: int, role: Role) -> Role:
    """The user's own role. An outsider gets 404, and so does not learn that the thing exists."""
    if user.is_superuser:
        return Role.ADMIN
    held = Grant.objects.filter(user=user, workflow_id=workflow_id).values_list("role", flat=True).first()
    if held is None:
        raise Http404
    if held < role:
        raise PermissionDenied
    return Role(held)


def require_workflow(request: HttpRequest, slug: str, role: Role) -> Workflow:
    workflow = get_object_or_404(Workflow, slug=slug)
    require_role(user_of(request), workflow.id, role)
    return workflow


def require_any(request: HttpRequest, role: Role) -> QuerySet[Workflow]:
    """For a page that lists workflows: those in which the user has this role."""
    workflows = workflows_for(user_of(request), role)
    if not user_of(request).is_superuser and not workflows.exists():
        raise PermissionDenied
    return workflows


def require_superuser(request: HttpRequest) -> None:
    if not user_of(request).is_superuser:
        raise PermissionDenied
