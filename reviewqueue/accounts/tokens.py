"""API tokens. They are random and long, so a plain hash protects them and costs a request nothing."""

import hashlib
import secrets
from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviewqueue.accounts.access import workflows_for
from reviewqueue.accounts.models import Role, Token
from reviewqueue.workflows.models import Workflow


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@transaction.atomic
def create_token(name: str, workflows: Iterable[Workflow] | None = None, *, actor: str = "") -> str:
    """For all workflows, later ones too, unless some are given. The secret is shown once and never stored."""
    secret = "rq_" + secrets.token_urlsafe(32)
    token = Token.objects.create(
        name=name, digest=digest_of(secret), hint=secret[:7], all_workflows=workflows is None, created_by=actor
    )
    token.workflows.set(workflows or [])
    return secret


def find_token(secret: str) -> Token | None:
    return Token.objects.filter(digest=digest_of(secret), revoked_at=None).first()


def workflows_of_token(token: Token) -> QuerySet[Workflow]:
    return Workflow.objects.all() if token.all_workflows else token.workflows.all()


def tokens_for(user: User) -> QuerySet[Token]:
    """The tokens in force that reach no further than the user's own workflows."""
    tokens = Token.objects.filter(revoked_at=None)
    if user.is_superuser:
        return tokens
    own = workflows_for(user, Role.ADMIN)
    return tokens.filter(workflows__in=own).exclude(workflows__in=Workflow.objects.exclude(id__in=own)).distinct()


def revoke_token(token: Token) -> None:
    token.revoked_at = timezone.now()
    token.save(update_fields=["revoked_at"])
