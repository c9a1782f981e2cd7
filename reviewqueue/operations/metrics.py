"""/metrics, for Prometheus. It needs an API token, and shows that token's workflows."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from reviewqueue.accounts.tokens import workflows_of_token
from reviewqueue.jobs.api.auth import TokenAuth
from reviewqueue.jobs.leases import LANES
from reviewqueue.operations import pulses
from reviewqueue.operations.figures import depths


@login_not_required
def metrics(request: HttpRequest) -> HttpResponse:
    if not (token := TokenAuth()(request)):
        advice = "Send the header `Authorization: Bearer TOKEN`.\n"
        return HttpResponse(advice, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, namespace="reviewqueue", registry=registry)

    jobs = gauge("jobs", "Jobs that are not decided yet", "workflow", "status")
    callbacks = gauge("callbacks", "Callbacks that are not delivered", "workflow", "status")
    oldest = gauge("oldest_queued_seconds", "Age of the oldest queued job", "workflow")
    for depth in depths(workflows_of_token(token)):
        for counts, series in ((depth.jobs, jobs), (depth.callbacks, callbacks)):
            for status, count in counts.items():
                series.labels(depth.workflow.slug, status).set(count)
        now = timezone.now()
        oldest.labels(depth.workflow.slug).set((now - (depth.oldest_queued or now)).total_seconds())

    alive = pulses.alive()
    workers = gauge("workers", "Workers that are alive", "queue")
    for queue in (*LANES, "deliver", "upkeep"):
        workers.labels(queue).set(sum(queue in pulse.queues for pulse in alive))
    models = gauge("model_up", "Whether the worker's Ollama answers and has both models", "worker")
    for pulse in alive:
        if set(pulse.queues) & set(LANES):
            models.labels(pulse.name).set(not pulse.model_trouble)
    gauge("scheduler_up", "Whether ticks arrive through Redis").set(any(p.name == pulses.SCHEDULER for p in alive))
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)
