"""Run the web server alone: pages and API."""

from argparse import ArgumentParser, Namespace

from reviewqueue.commands._serving import Address, add_address, serve


def add_arguments(parser: ArgumentParser) -> None:
    add_address(parser)


def run(args: Namespace) -> None:
    serve("web", web=Address(args.host, args.port))
