"""Joining, and one's own password. Opening a link changes nothing, because mail scanners open them."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from reviewqueue.accounts.access import user_of
from reviewqueue.accounts.forms import JoinForm, plainly
from reviewqueue.accounts.invitations import accept, find_invitation
from reviewqueue.accounts.links import link_to
from reviewqueue.accounts.users import set_password

BACKEND = "django.contrib.auth.backends.ModelBackend"


def account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = plainly(PasswordChangeForm(user, request.POST or None))
    form.fields["old_password"].widget.attrs.pop("autofocus")
    if form.is_valid():
        set_password(user, form.cleaned_data["new_password1"])
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed, and your other devices are signed out.")
        return redirect("account")
    grants = user.grants.select_related("workflow").order_by("workflow__name")
    return render(request, "accounts/account.html", {"form": form, "grants": grants, "link": link_to(request, "/")})


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if (invitation := find_invitation(secret)) is None:
        return _spent(request)
    form = None if request.user.is_authenticated else plainly(JoinForm(request.POST or None))
    if request.method != "POST" or (form and not form.is_valid()):
        return render(request, "accounts/join.html", {"invitation": invitation, "form": form})
    user = form.save(commit=False) if form else user_of(request)
    if not accept(invitation, user):
        return _spent(request)
    login(request, user, BACKEND)
    return redirect("/")


@login_not_required
def reset_password(request: HttpRequest, pk: int, secret: str) -> HttpResponse:
    user = User.objects.filter(id=pk, is_active=True).first()
    if user is None or not default_token_generator.check_token(user, secret):
        return _spent(request)
    form = plainly(SetPasswordForm(user, request.POST or None))
    if not form.is_valid():
        return render(request, "accounts/reset_password.html", {"form": form})
    set_password(user, form.cleaned_data["new_password1"])
    login(request, user, BACKEND)
    return redirect("/")


def _spent(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/spent_link.html", status=404)
