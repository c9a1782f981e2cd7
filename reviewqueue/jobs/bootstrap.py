"""Bringing the database up to date. Any number of processes may call this at once."""

from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from reviewqueue.workflows.versions import create_starters

_LOCK = 0x7271  # any number that no other user of this database takes


def prepare() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK])
        try:
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
            with transaction.atomic():
                create_starters()
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_LOCK])
