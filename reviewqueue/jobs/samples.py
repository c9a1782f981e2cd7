"""The demo's jobs. They go through the real pipeline, marked as samples."""

import contextlib

from guards.kinds import NAMES
from reviewqueue.jobs.intake import Rejected, Submission, submit
from reviewqueue.workflows.models import Workflow


def send_samples() -> None:
    """Each is sent once, however often this is called."""
    for workflow in Workflow.objects.filter(slug__in=NAMES):
        for number, input in enumerate(workflow.recipe.samples):
            with contextlib.suppress(Rejected):  # the key was used by an earlier release's sample
                submit(workflow, Submission(input, idempotency_key=f"sample-{number}", is_sample=True))
