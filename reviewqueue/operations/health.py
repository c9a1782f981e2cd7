from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse

from reviewqueue.workflows.models import Workflow


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    """Accepting a job needs PostgreSQL and nothing else."""
    try:
        Workflow.objects.exists()
    except Error:
        return JsonResponse({"status": "The database does not answer."}, status=503)
    return JsonResponse({"status": "ok"})
