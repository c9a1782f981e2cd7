"""Removing the demo's history, its jobs and what they taught. Nothing real goes with them."""

from django.db import transaction
from django.db.models import ProtectedError

from reviewqueue.delivery.models import Delivery
from reviewqueue.insights.tally.rollup import lock, recount
from reviewqueue.jobs.models import Job
from reviewqueue.workflows.kinds import Lesson
from reviewqueue.workflows.lessons import keep_lessons
from reviewqueue.workflows.models import Workflow


@transaction.atomic
def remove_samples() -> None:
    lock()
    ids = list(Job.objects.filter(is_sample=True).values_list("id", flat=True))
    for workflow in Workflow.objects.filter(lessons__job_id__in=ids).distinct():
        taught = workflow.lessons.filter(job_id__in=ids)
        keep_lessons(workflow, [Lesson(lesson.key, None) for lesson in taught if not lesson.retired_at])
        taught.delete()
    Delivery.objects.filter(job_id__in=ids).delete()
    Job.objects.filter(id__in=ids).delete()
    for workflow in Workflow.objects.filter(is_sample=True):
        try:
            workflow.delete()
        except ProtectedError:  # someone has sent it real jobs, which makes it a real workflow
            Workflow.objects.filter(id=workflow.id).update(is_sample=False)
            recount(workflow)
