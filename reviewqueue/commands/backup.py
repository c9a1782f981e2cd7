"""Save everything, documents and secrets included, to one file. Safe while jobs are running."""

import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from reviewqueue import config


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, help="a new file, or a folder to put one in (default: here)")


def run(args: Namespace) -> None:
    from reviewqueue.local import backups

    target = args.file or Path()
    if target.is_dir():
        target /= time.strftime("reviewqueue-%Y%m%d-%H%M%S.zip")
    if target.exists():
        raise SystemExit(f"{target} already exists. Name a new file.")
    with backups.database() as url:
        if not backups.has_tables(url):
            raise SystemExit(f"There is nothing to back up. Check DATABASE_URL and REVIEWQUEUE_HOME ({config.home()}).")
        backups.write_backup(url, target)
    print(target)
