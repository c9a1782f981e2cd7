"""Run the benchmarks, or one by name (in a checkout only)."""

from argparse import REMAINDER, ArgumentParser, Namespace

from reviewqueue.local.checkout import run_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.prefix_chars = "\0"  # so that the benchmarks' own options count as plain arguments
    parser.add_argument("arguments", nargs=REMAINDER, metavar="NAME")


def run(args: Namespace) -> None:
    run_module("benchmarks", args.arguments)
