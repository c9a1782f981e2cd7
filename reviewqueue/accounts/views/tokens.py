from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from reviewqueue.accounts.access import require_any, user_of
from reviewqueue.accounts.forms import TokenForm
from reviewqueue.accounts.models import Role
from reviewqueue.accounts.tokens import create_token, revoke_token, tokens_for


def tokens(request: HttpRequest) -> HttpResponse:
    require_any(request, Role.ADMIN)
    user, secret = user_of(request), None
    form = TokenForm(user, request.POST or None)
    if form.is_valid():
        chosen = form.cleaned_data
        secret = create_token(
            chosen["name"], None if chosen["everything"] else chosen["workflows"], actor=user.username
        )
        form = TokenForm(user)
    listed = tokens_for(user).order_by("-id").prefetch_related("workflows")
    return render(request, "accounts/tokens.html", {"form": form, "secret": secret, "tokens": listed})


@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    require_any(request, Role.ADMIN)
    token = get_object_or_404(tokens_for(user_of(request)), id=pk)
    revoke_token(token)
    messages.success(request, f"The token “{token}” no longer works.")
    return redirect("tokens")
