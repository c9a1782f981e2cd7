"""Jobs that went to review only because the model was down run again once it answers."""

import contextlib
from functools import cache

from reviewqueue import config
from reviewqueue.jobs.decisions import rerun
from reviewqueue.jobs.models import Job, Status
from reviewqueue.jobs.states import Stale
from reviewqueue.llm.client import HELLO, Models, ModelUnavailable
from reviewqueue.llm.install import ensure_in_background

BATCH = 500


def revive_untouched() -> None:
    answers = cache(_answers)
    waiting = Job.objects.filter(status=Status.NEEDS_REVIEW, touched=False, model_down_since__isnull=False)
    for job in waiting.select_related("workflow").defer("input", "output").order_by("created_at")[:BATCH]:
        chats = job.workflow.recipe.lane == "slow"
        # Asking takes time, in which someone may have opened the job.
        if answers(chats, job.guard.settings.model or config.chat_model()) and waiting.filter(id=job.id).exists():
            with contextlib.suppress(Stale):
                rerun(job)


def _answers(chats: bool, chat_model: str) -> bool:
    """A real call: Ollama can list a model that it cannot run."""
    models = Models(chat_model, on_missing=ensure_in_background)
    try:
        if chats:
            models.chat(HELLO, max_tokens=1)
        else:
            models.embed(["Hello"])
    except ModelUnavailable:
        return False
    return True
