"""The `reviewqueue` command. Each module here is a subcommand: its docstring, `add_arguments` and `run`."""

import argparse
import os
import pkgutil
import sys
from importlib import import_module

from reviewqueue.llm.client import ModelUnavailable
from reviewqueue.local.errors import CannotStart

NAMES = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]


def main(argv: list[str] | None = None) -> int:
    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewqueue.settings"
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="reviewqueue", description="A human review queue for small local models.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in argv[:1] if argv and argv[0] in NAMES else NAMES:  # importing them all is slow
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=(module.__doc__ or "").splitlines()[0], description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    try:
        return args.run(args) or 0
    except (CannotStart, ModelUnavailable) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
