"""Create or update a workflow from a JSON file, or print its signing secret."""

import argparse
import sys
from pathlib import Path

from guards import plain_json
from guards.cases import explain
from reviewqueue.commands._database import database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    apply = actions.add_parser("apply", help="create or update a workflow")
    apply.add_argument("file", type=Path, help="JSON with slug, kind, settings, and name, endpoint or allowed_hosts")
    actions.add_parser("secret", help="print the secret that signs its callbacks").add_argument("slug")


def run(args: argparse.Namespace) -> None:
    with database():
        print(_apply(args.file) if args.action == "apply" else _secret(args.slug))


def _apply(file: Path) -> str:
    from reviewqueue.setup.definitions import Definition, apply_definition

    try:
        workflow = apply_definition(Definition.model_validate(plain_json.loads(file.read_bytes())))
    except (OSError, ValueError) as error:
        sys.exit(f"{file}: {explain(error)}")
    return f"{workflow.slug}: {workflow.live} is live"


def _secret(slug: str) -> str:
    from reviewqueue.workflows.models import Workflow

    secrets = dict(Workflow.objects.values_list("slug", "secret"))
    return secrets.get(slug) or sys.exit(f"There is no workflow {slug!r}. There are: {', '.join(secrets)}.")
