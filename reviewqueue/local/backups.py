"""A backup is a zip file of the database as SQL, documents included, and the secret key."""

import os
import shutil
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from reviewqueue import config
from reviewqueue.local import postgres
from reviewqueue.local.errors import CannotStart
from reviewqueue.local.secret import private_folder, secret_key, secret_key_file, write_private
from reviewqueue.local.services import connected

DUMP = "database.sql"
KEY = "secret_key"
# pg_dump writes this among its first lines, and servers before version 17 do not know the setting.
NEWER_SETTING = b"SET transaction_timeout = 0;\n"
HEADER_BYTES = 4096

DROP_EVERYTHING = """
    SELECT format('DROP TABLE IF EXISTS %I.%I CASCADE;', schemaname, tablename)
    FROM pg_tables WHERE schemaname = current_schema()
    UNION ALL
    SELECT format('DROP ROUTINE IF EXISTS %I.%I(%s) CASCADE;', nspname, proname,
                  pg_get_function_identity_arguments(p.oid))
    FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace
    WHERE nspname = current_schema() AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = p.oid AND deptype = 'e')
"""
OTHER_CLIENTS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'
"""


@contextmanager
def database() -> Iterator[str]:
    with connected(database=True):
        try:
            yield os.environ["DATABASE_URL"]
        except psycopg.Error as error:
            raise CannotStart(
                f"PostgreSQL failed: {error}\nCheck that it runs and that DATABASE_URL is right."
            ) from error
        except OSError as error:
            raise CannotStart(f"{error}\nCheck that the folder exists, is yours and has free space.") from error


def _query(url: str, statement: str) -> list[Any]:
    with psycopg.connect(url, connect_timeout=10) as connection:
        return [row[0] for row in connection.execute(statement.encode())]


def has_tables(url: str) -> bool:
    return bool(_query(url, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"))


def is_in_use(url: str) -> bool:
    return _query(url, OTHER_CLIENTS) != [0]


def _tool(url: str, name: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """pg_dump reads servers up to its own version, so a newer server gets tools of its version."""
    major = int(_query(url, "SHOW server_version_num")[0]) // 10_000
    parts: dict[str, Any] = conninfo_to_dict(url)
    # In the environment, because any user can read a command line.
    environment = os.environ | ({"PGPASSWORD": parts.pop("password")} if "password" in parts else {})
    program = postgres.tools(max(major, postgres.MAJOR_VERSION)) / name
    command = [str(program), "--no-password", f"--dbname={make_conninfo(**parts)}", *arguments]
    return subprocess.Popen(command, env=environment, **options)


def write_backup(url: str, target: Path) -> None:
    """One consistent snapshot, so it is safe while jobs run. The file appears only when it is whole."""
    with tempfile.NamedTemporaryFile(dir=target.parent, prefix=f".{target.name}.") as draft:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(KEY, secret_key())
            options = ["--no-owner", "--no-privileges", "--no-comments", "--encoding=UTF8"]
            dump = _tool(url, "pg_dump", *options, stdout=subprocess.PIPE)
            with dump, archive.open(DUMP, "w", force_zip64=True) as member:
                assert dump.stdout
                shutil.copyfileobj(dump.stdout, member)
        if dump.returncode:
            raise CannotStart("pg_dump failed for the reason above. No backup was written.")
        draft.flush()
        os.fsync(draft.fileno())
        Path(draft.name).replace(target)
        Path(draft.name).touch()  # for the context manager to remove


def restore_backup(url: str, source: Path) -> str:
    """Replaces all that is in the database, in one transaction. Returns the backup's secret key."""
    # Unpacked first: psql would commit the half of a script that a damaged file gave it.
    with tempfile.TemporaryFile(dir=private_folder(config.home())) as script:
        script.write("\n".join(["SET client_min_messages = error;", *_query(url, DROP_EVERYTHING), ""]).encode())
        key = _unpack(source, script)
        script.seek(0)
        options = ["--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1", "--file=-"]
        if _tool(url, "psql", *options, stdin=script, stdout=subprocess.DEVNULL).wait():
            raise CannotStart("The restore failed for the reason above. The database is as it was.")
    write_private(secret_key_file(), key)
    return key


def _unpack(source: Path, script: IO[bytes]) -> str:
    try:
        with zipfile.ZipFile(source) as archive, archive.open(DUMP) as dump:
            script.write(dump.read(HEADER_BYTES).replace(NEWER_SETTING, b""))
            shutil.copyfileobj(dump, script)
            return archive.read(KEY).decode()
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError) as error:
        raise CannotStart(f"{source} is damaged, or is not a reviewqueue backup. Nothing was changed.") from error
