"""Bring back everything from a backup. Stop reviewqueue first."""

import os
from argparse import ArgumentParser, Namespace
from datetime import datetime
from pathlib import Path

from reviewqueue import config


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a file written by the backup command")
    parser.add_argument("--replace", action="store_true", help="replace what is in the database, after saving it")


def run(args: Namespace) -> None:
    from reviewqueue.local import backups
    from reviewqueue.local.secret import private_folder

    if not args.file.is_file():
        raise SystemExit(f"There is no file {args.file}.")
    with backups.database() as url:
        if backups.is_in_use(url):
            raise SystemExit("The database is in use. Stop reviewqueue on every machine, then try again.")
        if backups.has_tables(url):
            if not args.replace:
                raise SystemExit("The database already holds data. To replace all of it, add --replace.")
            saved = private_folder(config.home()) / f"before-restore-{datetime.now():%Y%m%d-%H%M%S-%f}.zip"
            backups.write_backup(url, saved)
            print(f"What was in the database is saved in {saved}.")
        key = backups.restore_backup(url, args.file)
    print("Restored.")
    if (os.environ.get("SECRET_KEY") or key) != key:
        print(
            f"SECRET_KEY differs from the backup's. Set it to the text of {backups.KEY} in the zip file, or unset it."
        )
