"""Search by whole words, in any order. Letter case, accents and punctuation do not count.

Letters and digits are separate words, so INV-0042, inv0042 and 42 all find "INV 0042". A headline is also found by the
beginnings of its words, and Chinese by each pair of characters.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Q

from guards.evidence.words import HAN, is_chinese
from reviewqueue.jobs.models import Job
from reviewqueue.review.models import SearchEntry

MAX_TERMS = 50_000
LONGEST_WORD = 40
SHORTEST_BEGINNING = 3
FEW = 300
_RUN = re.compile(rf"[{HAN}]+|\d+|[^\W\d_{HAN}]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


def index(job: Job) -> None:
    terms = [_scope(job.workflow_id), job.id.hex, *islice(dict.fromkeys(_terms_of(job)), MAX_TERMS)]
    entry = SearchEntry(job=job, terms=terms)
    SearchEntry.objects.bulk_create([entry], update_conflicts=True, update_fields=["terms"], unique_fields=["job"])


def has_words(query: str) -> Q:
    """A condition on jobs that is quick to test on each of a few."""
    return Q(search__terms__contains=_terms(query))


def matching(query: str, workflow_ids: Iterable[int] | None) -> Q:
    """The same jobs, looked up in the index. `workflow_ids` only speeds it up: the caller limits who sees what."""
    entries = SearchEntry.objects.filter(terms__contains=_terms(query))
    if workflow_ids is not None:
        entries = entries.filter(terms__overlap=[_scope(id) for id in workflow_ids])
    # PostgreSQL takes an unknown word, or two that never meet, for fairly common, and would read every row for it.
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
        found = list(entries.values_list("job_id", flat=True)[: FEW + 1])
    return Q(id__in=found) if len(found) <= FEW else has_words(query)


def _terms(query: str) -> list[str]:
    """Never empty, which would match everything."""
    try:
        return [UUID(query).hex]
    except ValueError:
        return [term for run in _runs(query) for term in _words(run)] or [""]


def _scope(workflow_id: int) -> str:
    return f"#{workflow_id}"


def _terms_of(job: Job) -> Iterator[str]:
    for run in filter(str.isalpha, _runs(job.headline)):
        yield from (run[:end] for end in range(SHORTEST_BEGINNING, min(len(run), LONGEST_WORD)))
    for run in _runs("\n".join([job.headline, *_values([job.output, job.metadata, job.input])])):
        yield from _words(run)
        if is_chinese(run):
            yield from run
        elif run.startswith("0") and (number := run.lstrip("0")):
            yield number[:LONGEST_WORD]


def _values(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _values(inner)
    elif not isinstance(value, bool | None):
        yield str(value)


def _runs(text: str) -> list[str]:
    return _RUN.findall(_ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


def _words(run: str) -> list[str]:
    if is_chinese(run) and len(run) > 1:
        return [run[start : start + 2] for start in range(len(run) - 1)]
    return [run[:LONGEST_WORD]]
