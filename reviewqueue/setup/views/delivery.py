from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from reviewqueue.accounts.access import require_workflow, user_of
from reviewqueue.accounts.links import link_to
from reviewqueue.accounts.models import Role
from reviewqueue.delivery import outbox
from reviewqueue.delivery.models import Delivery
from reviewqueue.setup import endpoints
from reviewqueue.setup.forms.workflow import DeliveryForm

TROUBLED = Q(status=Delivery.Status.FAILED) | Q(status=Delivery.Status.PENDING) & ~Q(last_answer="")


def delivery(request: HttpRequest, slug: str) -> HttpResponse:
    workflow = require_workflow(request, slug, Role.ADMIN)
    form = DeliveryForm(workflow, request.POST or None, may_allow_hosts=user_of(request).is_superuser)
    if form.is_valid():
        endpoints.set_endpoint(workflow, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("delivery", slug)
    troubled = workflow.deliveries.filter(TROUBLED).exclude(body="").defer("body").order_by("-id")
    context = {
        "workflow": workflow,
        "form": form,
        "page": Paginator(troubled, 25).get_page(request.GET.get("page")),
        "intake": link_to(request, reverse("api:create_job", args=[slug])).url,
    }
    return render(request, "setup/delivery.html", context)


@require_POST
def send_test(request: HttpRequest, slug: str) -> HttpResponse:
    workflow = require_workflow(request, slug, Role.ADMIN)
    if not workflow.endpoint:
        messages.error(request, "Save an endpoint first.")
    elif (answer := endpoints.send_test(workflow)).accepted:
        messages.success(request, f"The endpoint took the test: {answer.summary}")
    else:
        messages.error(request, f"The test did not get through. {answer.summary}")
    return redirect("delivery", slug)


@require_POST
def replace_secret(request: HttpRequest, slug: str) -> HttpResponse:
    endpoints.replace_secret(require_workflow(request, slug, Role.ADMIN))
    messages.success(request, "Callbacks are signed with a new secret now. Give it to your receiver.")
    return redirect("delivery", slug)


@require_POST
def resend(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    """One, or all that have not got through."""
    troubled = require_workflow(request, slug, Role.ADMIN).deliveries.filter(TROUBLED)
    if count := outbox.resend(troubled if pk is None else troubled.filter(id=pk)):
        messages.success(request, f"Sending {count:,} again.")
    else:
        messages.info(request, "Nothing to send: it is on its way, or a later revision has replaced it.")
    return redirect("delivery", slug)
