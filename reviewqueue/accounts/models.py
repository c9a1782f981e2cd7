from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from reviewqueue.workflows.models import Workflow


class Role(models.IntegerChoices):
    """Each role may do all that the lower ones may. A superuser is an admin of everything."""

    VIEWER = 1
    REVIEWER = 2
    ADMIN = 3


class Grant(models.Model):
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="grants")
    workflow = models.ForeignKey(Workflow, on_delete=models.CASCADE, related_name="grants")
    role = models.PositiveSmallIntegerField(choices=Role.choices)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "workflow"], name="one_role_per_workflow")]

    def __str__(self) -> str:
        return f"{self.get_role_display()} of {self.workflow}"


class Token(models.Model):
    name = models.CharField(max_length=120)
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=8)  # the first characters, to tell tokens apart
    all_workflows = models.BooleanField(default=False)
    workflows = models.ManyToManyField(Workflow, blank=True, related_name="tokens")
    created_by = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class Invitation(models.Model):
    """A link that gives one person a role. Using it deletes it."""

    digest = models.CharField(max_length=64, unique=True)
    note = models.CharField(max_length=120, blank=True)
    role = models.PositiveSmallIntegerField(choices=Role.choices)
    workflows = models.ManyToManyField(Workflow, blank=True, related_name="+")
    superuser = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        if self.superuser:
            return "Admin of everything"
        return f"{self.get_role_display()} of {', '.join(map(str, self.workflows.all()))}"
