"""Check each service, and name the fix for whatever is wrong. It starts nothing."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> int:
    from reviewqueue.commands._checkups import Trouble, examine

    failed = []

    def passes(name: str, check: Callable[[], str]) -> bool:
        try:
            print(f"ok    {name}: {check()}", flush=True)
        except Trouble as trouble:
            print(f"FAIL  {name}: {trouble.what}\n      Fix: {trouble.fix}", flush=True)
            failed.append(name)
        return name not in failed

    examine(passes)
    return 1 if failed else 0
