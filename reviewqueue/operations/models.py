from django.contrib.postgres.fields import ArrayField
from django.db import models


class Pulse(models.Model):
    """The last sign of life of a worker, or of the scheduler."""

    name = models.CharField(max_length=300, primary_key=True)
    queues = ArrayField(models.CharField(max_length=20), default=list)
    model_trouble = models.CharField(max_length=300, blank=True)  # with this worker's own Ollama
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
