"""The doctor's checks. Each returns what it found, or raises Trouble."""

import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass

import django
import httpx
import psycopg
import redis

from reviewqueue import config
from reviewqueue.llm.client import ModelUnavailable, installed_models
from reviewqueue.llm.install import has_model
from reviewqueue.local.errors import command_line
from reviewqueue.local.ollama import Ollama
from reviewqueue.local.postgres import Postgres
from reviewqueue.local.redis import Redis
from reviewqueue.local.server import Server

OLDEST_POSTGRES = 14
LEAST_FREE_GIGABYTES = 1
SECONDS = 5
NUMBER_SETTING = re.compile(r"REVIEWQUEUE_\w*(CONTEXT|THREADS|PROXIES|DAYS|(?P<time>SECONDS|TIMEOUT))")


@dataclass
class Trouble(Exception):
    what: str
    fix: str


def examine(passes: Callable[[str, Callable[[], str]], bool]) -> None:
    """`passes` runs a named check. One that depends on another is left out when that has failed."""
    passes("Home", _home)
    if not passes("Settings", check_numbers):
        return
    has_database = passes("PostgreSQL", lambda: check_postgres(_url_of(Postgres)))
    passes("Redis", lambda: _redis(_url_of(Redis)))
    if passes("Ollama", _ollama):
        passes("Models", _models)
    if has_database and passes("Tables", _tables):
        passes("Workers", _workers)
        passes("Scheduler", _scheduler)
        passes("Callbacks", _callbacks)
    if url := os.environ.get("REVIEWQUEUE_PUBLIC_URL"):
        passes("Web", lambda: _web(f"{url.rstrip('/')}/healthz"))


def _url_of(kind: type[Server]) -> str:
    """Sets the variable for a private server that is running."""
    if not os.environ.get(kind.variable):
        if not (config.home() / kind.name.lower()).is_dir() or not (server := kind(config.home())).process.is_running():
            fix = f"Run `{command_line('up')}`, or set {kind.variable} to use your own."
            raise Trouble("The private server is not running.", fix)
        os.environ[kind.variable] = server.url
    return os.environ[kind.variable]


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _home() -> str:
    existing = next(path for path in (config.home(), *config.home().parents) if path.exists())
    if not os.access(existing, os.W_OK | os.X_OK):
        raise Trouble(f"{existing} is not writable.", "Run as its owner, or set REVIEWQUEUE_HOME to another folder.")
    if (free := shutil.disk_usage(existing).free / 10**9) < LEAST_FREE_GIGABYTES:
        raise Trouble(f"Only {free:.1f} GB are free for {config.home()}.", "Make room on that disk.")
    return f"{config.home()}, {free:.0f} GB free"


def check_numbers() -> str:
    """Some are first read in the middle of a job, which a typing error would then send to review."""
    for name, value in os.environ.items():
        if value and (found := NUMBER_SETTING.fullmatch(name)):
            shape, example = (r"\d+(\.\d+)?", "30 or 2.5") if found["time"] else (r"\d+", "30")
            if not re.fullmatch(shape, value.strip()):
                raise Trouble(f"{name} is {value!r}.", f"Set it to a plain number, such as {example}.")
    return "readable"


def check_postgres(url: str) -> str:
    try:
        with psycopg.connect(url, connect_timeout=SECONDS) as database:
            major = database.info.server_version // 10_000
            encoding = database.info.parameter_status("server_encoding")
            has_trigrams = database.execute("SELECT FROM pg_available_extensions WHERE name = 'pg_trgm'").rowcount
    except psycopg.ProgrammingError:  # its message would repeat the URL, password and all
        raise Trouble("DATABASE_URL cannot be read.", "Write it as postgresql://USER:PASSWORD@HOST/NAME.") from None
    except psycopg.Error as error:
        raise Trouble(_first_line(error), "Start PostgreSQL, or correct DATABASE_URL.") from None
    if major < OLDEST_POSTGRES:
        raise Trouble(f"Version {major} is too old.", f"Use PostgreSQL {OLDEST_POSTGRES} or newer.")
    if encoding != "UTF8":
        raise Trouble(f"The encoding is {encoding}.", "Use a database made with `createdb -E UTF8 -T template0`.")
    if not has_trigrams:
        raise Trouble("The pg_trgm extension is missing.", "Install PostgreSQL's contrib package on its server.")
    return f"version {major}"


def _redis(url: str) -> str:
    try:
        with redis.Redis.from_url(url, socket_timeout=SECONDS, socket_connect_timeout=SECONDS) as client:
            client.set("reviewqueue.doctor", "", px=1)  # a replica or a full Redis answers pings too
    except (redis.RedisError, ValueError) as error:
        raise Trouble(_first_line(error), "Start Redis, or correct REDIS_URL (redis://:PASSWORD@HOST/0).") from None
    return "takes messages"


def _ollama() -> str:
    _url_of(Ollama)
    try:
        return f"answers, with {len(installed_models(config.ollama_url()))} models"
    except ModelUnavailable as error:
        raise Trouble(str(error), "Start it with `ollama serve`, or correct OLLAMA_HOST.") from None


def _models() -> str:
    wanted = [config.chat_model(), config.embedding_model()]
    if missing := [name for name in wanted if not has_model(name)]:
        fix = "A worker installs a model when a job first needs it; if that fails, the worker's output says why."
        raise Trouble(f"Not installed yet: {', '.join(missing)}.", fix)
    return ", ".join(wanted)


def _tables() -> str:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    django.setup()
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise Trouble("They are missing or out of date.", f"Run `{command_line('migrate')}`.")
    return "up to date"


def _workers() -> str:
    from reviewqueue.jobs.leases import LANES
    from reviewqueue.operations import pulses

    workers = [pulse for pulse in pulses.alive() if pulse.queues]
    if idle := {*LANES, "deliver", "upkeep"}.difference(*(pulse.queues for pulse in workers)):
        fix = f"Run `{command_line('up')}` or `{command_line('worker')}`."
        raise Trouble(f"None has been seen lately for: {', '.join(sorted(idle))}.", fix)
    for pulse in workers:
        if pulse.model_trouble:
            raise Trouble(f"{pulse.name}: {pulse.model_trouble}", f"Run `{command_line('doctor')}` on its machine.")
    return ", ".join(pulse.name for pulse in workers)


def _scheduler() -> str:
    from reviewqueue.operations import pulses

    if not any(pulse.name == pulses.SCHEDULER for pulse in pulses.alive()):
        fix = f"Run `{command_line('up')}`, or `{command_line('scheduler')}` on the same REDIS_URL as the workers."
        raise Trouble("No tick has reached a worker lately.", fix)
    return "ticking"


def _callbacks() -> str:
    from reviewqueue.delivery.models import Delivery

    failing = Delivery.objects.filter(status=Delivery.Status.PENDING, tries__gt=1)
    if oldest := failing.order_by("id").first():
        what = f"{failing.count()} are being retried. {oldest.host}: {oldest.last_answer}"
        raise Trouble(what, "Mend the receiver, or the endpoint on the workflow's Delivery page.")
    return "none is being retried"


def _web(url: str) -> str:
    try:
        httpx.get(url, timeout=SECONDS).raise_for_status()
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        fix = "Start the web server, and check the proxy in front of it and REVIEWQUEUE_PUBLIC_URL."
        raise Trouble(f"{url}: {_first_line(error)}", fix) from None
    return url
