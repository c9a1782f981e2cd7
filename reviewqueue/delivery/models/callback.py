from django.db import models
from django.db.models import Q
from django.utils import timezone

from reviewqueue.workflows.models import Workflow


class Delivery(models.Model):
    """One revision of one job on its way to one receiver."""

    class Status(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    workflow = models.ForeignKey(Workflow, on_delete=models.CASCADE, related_name="deliveries")
    job_id = models.UUIDField()
    revision = models.PositiveIntegerField()
    # Empty for the workflow's endpoint, which is looked up at each try: mending it mends the retries.
    # The query string may be a secret, so pages show `host` alone.
    callback_url = models.CharField(max_length=2000, blank=True)
    host = models.CharField(max_length=260)
    body = models.TextField()
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.PENDING)
    due_at = models.DateTimeField(default=timezone.now)  # while `sending`, the end of the lease
    sending = models.BooleanField(default=False)
    give_up_at = models.DateTimeField()
    tries = models.PositiveIntegerField(default=0)
    last_answer = models.CharField(max_length=400, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("job_id", "revision", "callback_url", name="one_delivery_per_receiver")]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(status="pending"), name="delivery_due"),
            models.Index(fields=["host"], condition=Q(sending=True), name="delivery_sending"),
            models.Index(fields=["workflow", "-id"], condition=Q(status="failed"), name="delivery_failed"),
        ]

    def __str__(self) -> str:
        return self.webhook_id

    @property
    def webhook_id(self) -> str:
        return f"msg_{self.job_id.hex}_{self.revision}"
