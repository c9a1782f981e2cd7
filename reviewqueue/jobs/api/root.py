"""The API's root. Every error is `{"detail", "field"}`."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, JsonResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError

from reviewqueue.jobs.api import reading, submitting
from reviewqueue.jobs.api.auth import TokenAuth
from reviewqueue.jobs.intake import Rejected

api = NinjaAPI(title="reviewqueue", version="1", auth=TokenAuth(), urls_namespace="api")
api.add_router("", submitting.router)
api.add_router("", reading.router)


def public_urls() -> tuple[Any, str, str]:
    """Tokens guard these, not the sign-in page."""
    urls: tuple[Any, str, str] = api.urls
    for pattern in urls[0]:
        login_not_required(pattern.callback)
    return urls


def _error(status: int, detail: str, field: str | None = None, **headers: str) -> JsonResponse:
    return JsonResponse({"detail": detail, "field": field}, status=status, headers=headers)


@api.exception_handler(Rejected)
def _rejected(request: HttpRequest, error: Rejected) -> JsonResponse:
    return _error(error.status, str(error), error.field)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> JsonResponse:
    first = error.errors[0]
    return _error(422, f"{first['loc'][-1]}: {first['msg']}.", str(first["loc"][-1]))


@api.exception_handler(AuthenticationError)
def _unknown_token(request: HttpRequest, error: AuthenticationError) -> JsonResponse:
    detail = "Send the header `Authorization: Bearer TOKEN` with a valid token. `reviewqueue token NAME` makes one."
    return _error(401, detail, **{"WWW-Authenticate": "Bearer"})


@api.exception_handler(Http404)
def _not_found(request: HttpRequest, error: Http404) -> JsonResponse:
    return _error(404, str(error))


@api.exception_handler(OperationalError)
@api.exception_handler(InterfaceError)
def _database_down(request: HttpRequest, error: Exception) -> JsonResponse:
    detail = "The database does not answer. Try again, with an Idempotency-Key so that nothing is doubled."
    return _error(503, detail, **{"Retry-After": "5"})
