"""Run the web server, workers and scheduler.

Starts a private PostgreSQL, Redis or Ollama for each of DATABASE_URL, REDIS_URL and OLLAMA_HOST that is unset.
"""

from argparse import ArgumentParser, Namespace

from reviewqueue.commands._serving import Address, add_address, serve


def add_arguments(parser: ArgumentParser) -> None:
    add_address(parser)


def run(args: Namespace) -> None:
    serve("up", web=Address(args.host, args.port), workers=True, scheduler=True)
