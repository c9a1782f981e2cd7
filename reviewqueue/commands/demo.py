"""Run everything, as `up` does, and send the sample jobs."""

from argparse import ArgumentParser, Namespace

from reviewqueue.commands._serving import Address, add_address, serve


def add_arguments(parser: ArgumentParser) -> None:
    add_address(parser)


def run(args: Namespace) -> None:
    serve("up", web=Address(args.host, args.port), workers=True, scheduler=True, samples=True)
