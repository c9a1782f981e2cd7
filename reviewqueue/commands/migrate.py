"""Bring the database up to date. Every start does this by itself."""

import os
from argparse import ArgumentParser, Namespace

from reviewqueue.commands._database import database
from reviewqueue.local.services import connected


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> None:
    from reviewqueue.commands._checkups import Trouble, check_numbers, check_postgres

    with connected(database=True):
        try:
            check_numbers()
            check_postgres(os.environ["DATABASE_URL"])
        except Trouble as trouble:
            raise SystemExit(f"{trouble.what}\n{trouble.fix}") from None
        with database():
            """Opening it is what migrates it."""
