import base64
import secrets

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from reviewqueue.fields import OrderedJSONField
from reviewqueue.workflows.kinds import Recipe, get_recipe


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class Workflow(models.Model):
    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(max_length=120)
    kind = models.CharField(max_length=40)
    # Null only inside the transaction that creates the workflow.
    live = models.ForeignKey("Version", null=True, on_delete=models.SET_NULL, related_name="+")
    live_id: int
    endpoint = models.CharField(max_length=2000, blank=True)
    allowed_hosts = ArrayField(models.CharField(max_length=260), default=list, blank=True)
    secret = models.CharField(max_length=80, default=new_secret)
    lessons_stamp = models.PositiveIntegerField(default=0)  # tells workers that their copy of the lessons is old
    is_sample = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def recipe(self) -> Recipe:
        return get_recipe(self.kind)


class Version(models.Model):
    """A trigger refuses any update. One that was never live is a draft."""

    workflow = models.ForeignKey(Workflow, on_delete=models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    settings = OrderedJSONField(default=dict)
    created_by = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workflow", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"version {self.number}"


class Activation(models.Model):
    version = models.ForeignKey(Version, on_delete=models.CASCADE, related_name="activations")
    created_by = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.version} went live"


class Lesson(models.Model):
    """What grows beside the versions: a knowledge-base line, an example or a vendor's rule."""

    workflow = models.ForeignKey(Workflow, on_delete=models.CASCADE, related_name="lessons")
    key = models.TextField()
    data = OrderedJSONField()
    summary = models.TextField(blank=True)
    job_id = models.UUIDField(null=True, db_index=True)  # the job that taught it
    created_by = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workflow", "key"], condition=Q(retired_at=None), name="one_live_lesson")
        ]

    def __str__(self) -> str:
        return self.summary or self.key


class Embedding(models.Model):
    key = models.CharField(max_length=64, primary_key=True)  # a hash of the model's name and the text
    vector = models.BinaryField()

    def __str__(self) -> str:
        return self.key
