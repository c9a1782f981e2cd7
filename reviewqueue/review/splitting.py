"""A file that holds several documents becomes a job for each."""

from itertools import pairwise
from pathlib import PurePath

from django.db import transaction

from reviewqueue.documents.pages import extract_pages
from reviewqueue.jobs import decisions, duplicates
from reviewqueue.jobs.intake import Submission, Upload, submit
from reviewqueue.jobs.models import Job
from reviewqueue.jobs.states import record


@transaction.atomic
def split(job: Job, starts: list[int], *, actor: str) -> list[Job]:
    """`starts` are the pages, from 0, on which a further document begins. The whole is rejected in their favour."""
    data, name = bytes(job.file.data), PurePath(job.file.name)
    duplicates.register(job, None)  # or the first part would count as a duplicate of the whole
    parts = []
    for first, end in pairwise([0, *sorted(set(starts)), len(job.file.pages)]):
        pages = f"page {end}" if end == first + 1 else f"pages {first + 1}-{end}"
        upload = Upload(f"{name.stem} ({pages}){name.suffix}", extract_pages(data, range(first, end)))
        submission = Submission(
            file=upload, callback_url=job.callback_url, metadata=job.metadata, is_sample=job.is_sample
        )
        parts.append(submit(job.workflow, submission)[0])
    family = [job, *parts]
    for member in family:
        member.related = [*member.related, *(other.id for other in family if other is not member)]
    Job.objects.bulk_update(family, ["related"])
    record(job, "split", actor, parts=len(parts))
    decisions.reject(job, f"Split into {len(parts)} documents.", actor=actor)
    return parts
