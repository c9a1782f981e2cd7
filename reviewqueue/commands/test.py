"""Run the tests (in a checkout only). Arguments go to pytest."""

from argparse import REMAINDER, ArgumentParser, Namespace

from reviewqueue.local.checkout import run_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.prefix_chars = "\0"  # so that pytest's own options count as plain arguments
    parser.add_argument("arguments", nargs=REMAINDER, metavar="PYTEST ARGS")


def run(args: Namespace) -> None:
    run_module("pytest", args.arguments)
