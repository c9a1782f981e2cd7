import os
from collections.abc import Iterator
from contextlib import contextmanager


class CannotStart(Exception):
    """Something this installation needs could not be set up. The message says what to do."""


@contextmanager
def folder_advice() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "REVIEWQUEUE_HOME and REVIEWQUEUE_CACHE must be folders that this user can write to, with free space."
        raise CannotStart(f"{error}\n{advice}") from error


def command_line(arguments: str) -> str:
    """A command to suggest, spelled the way this one was started."""
    return f"{os.environ.get('REVIEWQUEUE_COMMAND') or 'reviewqueue'} {arguments}"
