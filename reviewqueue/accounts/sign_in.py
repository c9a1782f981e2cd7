"""Signing in and out. django-axes does the throttling; the settings point it at the functions here."""

import ipaddress
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse

from guards.plain_json import storable


class SignInForm(AuthenticationForm):
    stay = forms.BooleanField(label="Stay signed in on this device", required=False, initial=True)
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "The name or the password is wrong."}

    def clean_username(self) -> str:
        """Phones capitalise the first letter."""
        typed = self.cleaned_data["username"]
        return User.objects.filter(username__iexact=typed).values_list("username", flat=True).first() or typed


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        if not form.cleaned_data["stay"]:
            self.request.session.set_expiry(0)
        return response


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Other spellings of a name share its count of failures."""
    return storable(str((credentials or request.POST).get("username", "")))[:150].lower()


def client_address(request: HttpRequest) -> str | None:
    """Each proxy appends the address that called it. What stands further left is the visitor's own claim."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    peer = request.META.get("REMOTE_ADDR")
    if not 0 < settings.PROXIES <= len(forwarded):
        return peer
    try:
        return str(ipaddress.ip_address(forwarded[-settings.PROXIES].strip().partition("%")[0]))
    except ValueError:
        return peer
