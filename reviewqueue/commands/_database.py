from collections.abc import Iterator
from contextlib import contextmanager

import django

from reviewqueue.local.services import connected


@contextmanager
def database() -> Iterator[None]:
    """Django, ready on an up-to-date database, whether or not `up` is running."""
    with connected(database=True):
        django.setup()
        from django.db import connection

        from reviewqueue.jobs.bootstrap import prepare

        try:
            prepare()
            yield
        finally:
            connection.close()
            connection.close_pool()  # type: ignore[attr-defined]
