"""gunicorn's settings. There is no access log: paths and query strings can hold secrets."""

import gc

from django.urls import get_resolver

workers = 2
threads = 64  # a request with `?wait=` holds one
worker_class = "gthread"
preload_app = True
graceful_timeout = 3
loglevel = "warning"
control_socket_disable = True


def when_ready(_server: object) -> None:
    """Load the views before the fork and keep the collector off them, so that the workers share their memory."""
    get_resolver().url_patterns  # noqa: B018
    gc.freeze()
