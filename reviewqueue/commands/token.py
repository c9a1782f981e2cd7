"""Print a new API token for all workflows."""

import argparse

from reviewqueue.commands._database import database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="what the token is for, to find it again")


def run(args: argparse.Namespace) -> None:
    with database():
        from reviewqueue.accounts.tokens import create_token

        print(create_token(args.name[:120]))
