"""Bring the database up to date. Every start does this by itself."""

from argparse import ArgumentParser, Namespace

from reviewqueue.commands._database import database


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> None:
    with database():
        """Opening it is what migrates it."""
