from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from guards.plain_json import storable
from reviewqueue.accounts.access import require_workflow, user_of
from reviewqueue.accounts.models import Role
from reviewqueue.setup.editing import replace_lesson
from reviewqueue.setup.forms.lessons import ImportForm, LessonForm
from reviewqueue.workflows.lessons import keep_lessons
from reviewqueue.workflows.models import Lesson


def lessons(request: HttpRequest, slug: str) -> HttpResponse:
    workflow, form = require_workflow(request, slug, Role.ADMIN), None
    if workflow.recipe.lesson_columns:
        form = ImportForm(workflow, request.POST or None, request.FILES or None)
    if form and form.is_valid():
        keep_lessons(workflow, form.lessons, actor=user_of(request).username)
        count = len(form.lessons)
        messages.success(request, f"Saved {count:,} {pluralize(count, 'entry,entries')}, in use from the next job on.")
        return redirect("lessons", slug)
    query = storable(request.GET.get("q", "")[:200])
    found = workflow.lessons.filter(retired_at=None).defer("data").order_by("-id")
    for word in query.split():
        found = found.filter(summary__icontains=word)
    page = Paginator(found, 50).get_page(request.GET.get("page"))
    return render(request, "setup/lessons.html", {"workflow": workflow, "form": form, "page": page, "query": query})


def edit(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    lesson = _lesson(request, slug, pk)
    if not lesson.workflow.recipe.lesson_columns:
        raise Http404
    form = LessonForm(lesson.workflow, request.POST or None, initial=lesson.data)
    if form.is_valid():
        replace_lesson(lesson, form.lessons, actor=user_of(request).username)
        messages.success(request, "Saved.")
        return redirect("lessons", slug)
    return render(request, "setup/lesson.html", {"workflow": lesson.workflow, "form": form})


@require_POST
def remove(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    lesson = _lesson(request, slug, pk)
    replace_lesson(lesson, actor=user_of(request).username)
    messages.success(request, f"Removed: {str(lesson)[:300]}")
    return redirect("lessons", slug)


def _lesson(request: HttpRequest, slug: str, pk: int) -> Lesson:
    return get_object_or_404(require_workflow(request, slug, Role.ADMIN).lessons, id=pk, retired_at=None)
