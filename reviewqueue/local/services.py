"""Gives a command the services it needs: the user's own where a variable names one, else the private one."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from reviewqueue import config
from reviewqueue.local.errors import folder_advice
from reviewqueue.local.ollama import Ollama
from reviewqueue.local.postgres import Postgres
from reviewqueue.local.redis import Redis
from reviewqueue.local.server import Server


@contextmanager
def connected(*, database: bool = False, redis: bool = False, ollama: bool = False) -> Iterator[list[Server]]:
    """Sets each missing variable for the length of the block, and yields the private servers behind them."""
    wanted: list[tuple[type[Server], bool]] = [(Postgres, database), (Redis, redis), (Ollama, ollama)]
    with ExitStack() as stack:
        with folder_advice():
            private = [kind(config.home()) for kind, needed in wanted if needed and not os.environ.get(kind.variable)]
            for server in private:
                os.environ[server.variable] = stack.enter_context(server.running())
                stack.callback(os.environ.pop, server.variable, None)
        yield private
