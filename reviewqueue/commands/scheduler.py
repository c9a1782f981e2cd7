"""Run the scheduler alone. An installation needs one; more do no harm."""

from argparse import ArgumentParser, Namespace

from reviewqueue.commands._serving import serve


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> None:
    serve("scheduler", scheduler=True)
