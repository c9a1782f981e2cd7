from typing import Any, cast

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja.security import HttpBearer

from reviewqueue.accounts.models import Token
from reviewqueue.accounts.tokens import find_token, workflows_of_token
from reviewqueue.workflows.models import Workflow


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        return find_token(token)


def workflows_of(request: HttpRequest) -> QuerySet[Workflow]:
    """The workflows that the request's token may use."""
    return workflows_of_token(cast(Any, request).auth)
