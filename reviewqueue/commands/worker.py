"""Run the workers alone. Any number of machines may, each with its own Ollama."""

from argparse import ArgumentParser, Namespace

from reviewqueue.commands._serving import serve


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> None:
    serve("worker", workers=True)
