from typing import Any, cast

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from ninja.security import HttpBearer

from reviewqueue import prepared
from reviewqueue.accounts.models import Token
from reviewqueue.accounts.tokens import digest_of, find_token, workflows_of_token
from reviewqueue.workflows.models import Workflow


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        return find_token(token)


class WorkflowAuth(HttpBearer):
    """Gives the workflow that the path names. Intake is the busiest call, so token and workflow are one query."""

    _QUERY = """
        SELECT {columns} FROM workflows_workflow AS workflow WHERE slug = %s AND EXISTS (
            SELECT FROM accounts_token AS token WHERE digest = %s AND revoked_at IS NULL AND (all_workflows OR EXISTS (
                SELECT FROM accounts_token_workflows WHERE token_id = token.id AND workflow_id = workflow.id)))
    """

    def authenticate(self, request: HttpRequest, token: str) -> Workflow | None:
        slug = cast(Any, request).resolver_match.kwargs["slug"]
        if workflow := prepared.first(Workflow, self._QUERY, [slug, digest_of(token)]):
            return workflow
        if find_token(token):
            raise Http404(f"This token has no workflow {slug!r}.")
        return None


def workflow_of(request: HttpRequest) -> Workflow:
    """Under `WorkflowAuth`."""
    return cast(Any, request).auth


def workflows_of(request: HttpRequest) -> QuerySet[Workflow]:
    """The workflows that the request's token may use."""
    return workflows_of_token(cast(Any, request).auth)
