"""A job's file. The original is only ever a download, and its pages are pictures that we drew ourselves."""

from uuid import UUID

from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from reviewqueue.accounts.models import Role
from reviewqueue.documents.document import Page, Unreadable, Word
from reviewqueue.documents.pages import RENDERED_TYPE, render_page
from reviewqueue.jobs.models import SourceFile
from reviewqueue.review.highlights import text_within
from reviewqueue.review.views.common import job_for


def _file(request: HttpRequest, pk: UUID, *columns: str) -> SourceFile:
    job, _ = job_for(request, pk, Role.VIEWER)
    file = get_object_or_404(SourceFile.objects.only(*columns), job=job)
    file.job = job
    return file


@require_safe
def download(request: HttpRequest, pk: UUID) -> HttpResponse:
    file = _file(request, pk, "name", "data")
    disposition = content_disposition_header(True, " ".join(file.name.split()) or "file")
    return HttpResponse(bytes(file.data), "application/octet-stream", headers={"Content-Disposition": disposition})


@require_safe
def page_image(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    file = _file(request, pk, "digest", "pages")
    if not 1 <= number <= len(file.pages):
        raise Http404
    turn = Page(*file.pages[number - 1]).turn
    tag = f'"{file.digest}-{turn}"'
    if not (response := get_conditional_response(request, etag=tag)):
        data = bytes(file.data)
        connection.close_if_unusable_or_obsolete()  # back to the pool while the page is drawn
        try:
            response = HttpResponse(render_page(data, number - 1, turn), RENDERED_TYPE)
        except Unreadable:
            raise Http404 from None
    response["ETag"] = tag
    response["Cache-Control"] = "private, no-cache"  # kept, but shown only after access is checked again
    return response


@require_safe
def page_text(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    """The words in a rectangle that was dragged on the page image."""
    file = _file(request, pk, "words")
    try:
        left, top, right, bottom = map(float, request.GET.get("box", "").split(","))
    except ValueError:
        return HttpResponseBadRequest("box takes four numbers: left, top, right, bottom.")
    source, words = file.job.guard.source(file.job.input), (Word(*word) for word in file.words)
    return JsonResponse({"text": text_within(source, words, number - 1, (left, top, right, bottom))})
