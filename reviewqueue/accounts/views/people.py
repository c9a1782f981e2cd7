from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from reviewqueue.accounts.access import require_any, require_superuser, user_of
from reviewqueue.accounts.forms import ROLES, AccessForm, InviteForm
from reviewqueue.accounts.invitations import VALID_FOR, invitations_for, invite
from reviewqueue.accounts.links import link_to
from reviewqueue.accounts.models import Grant, Role
from reviewqueue.accounts.users import people_for, set_access


def people(request: HttpRequest) -> HttpResponse:
    user, workflows = user_of(request), require_any(request, Role.ADMIN)
    form = InviteForm(user, request.POST or None)
    if form.is_valid():
        chosen = form.cleaned_data
        secret = invite(user, chosen["role"], chosen["workflows"], note=chosen["note"], superuser=chosen["everything"])
        return _hand_over(request, "Invitation", reverse("join", args=[secret]), VALID_FOR.days)
    grants = Grant.objects.filter(workflow__in=workflows).select_related("workflow").order_by("workflow__name")
    context = {
        "form": form,
        "people": people_for(user).order_by(Lower("username")).prefetch_related(Prefetch("grants", grants)),
        "invitations": invitations_for(user).order_by("id").prefetch_related("workflows"),
    }
    return render(request, "accounts/people.html", context)


def person(request: HttpRequest, pk: int) -> HttpResponse:
    require_any(request, Role.ADMIN)
    shown = get_object_or_404(people_for(user_of(request)), id=pk)
    if shown == request.user:  # so the last admin cannot lock everyone out
        raise PermissionDenied
    form = AccessForm(user_of(request), shown, request.POST or None)
    if form.is_valid():
        set_access(shown, form.roles(), **form.flags())
        messages.success(request, f"Saved what {shown.username} may do.")
        return redirect("people")
    return render(request, "accounts/person.html", {"person": shown, "form": form, "roles": ROLES})


@require_POST
def reset_link(request: HttpRequest, pk: int) -> HttpResponse:
    """For superusers alone: whoever holds the link gets all of that person's workflows."""
    require_superuser(request)
    shown = get_object_or_404(User, id=pk, is_active=True)
    path = reverse("reset_password", args=[shown.id, default_token_generator.make_token(shown)])
    return _hand_over(request, f"New password for {shown.username}", path, settings.PASSWORD_RESET_TIMEOUT // 86400)


@require_POST
def withdraw_invitation(request: HttpRequest, pk: int) -> HttpResponse:
    require_any(request, Role.ADMIN)
    get_object_or_404(invitations_for(user_of(request)), id=pk).delete()
    messages.success(request, "That invitation no longer works.")
    return redirect("people")


def _hand_over(request: HttpRequest, title: str, path: str, days: int) -> HttpResponse:
    return render(request, "accounts/hand_over.html", {"title": title, "link": link_to(request, path), "days": days})
