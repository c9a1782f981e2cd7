import os


class CannotStart(Exception):
    """Something this installation needs could not be set up. The message says what to do."""


def command_line(arguments: str) -> str:
    """A command to suggest, spelled the way this one was started."""
    return f"{os.environ.get('REVIEWQUEUE_COMMAND') or 'reviewqueue'} {arguments}"
