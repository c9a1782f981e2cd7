"""A private PostgreSQL, on loopback behind a generated password."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from reviewqueue.local import programs
from reviewqueue.local.errors import CannotStart
from reviewqueue.local.secret import kept_secret
from reviewqueue.local.server import LOOPBACK, Server

MAJOR_VERSION = 18
NAME = "reviewqueue"
# PostgreSQL's built-in ordering survives system upgrades. Trigram search asks the system what a letter is.
LOCALE = [
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
    "--locale=C",
    f"--lc-ctype={'en_US.UTF-8' if sys.platform == 'darwin' else 'C.UTF-8'}",
]
SETTINGS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "max_connections": 200,
    "shared_buffers": "32MB",
    "max_wal_size": "256MB",
    "io_method": "sync",  # spares three idle helper processes
    "max_logical_replication_workers": 0,
    "jit": "off",
    # Failed statements and their details would copy documents and secrets into the log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


def tools(major: int = MAJOR_VERSION) -> Path:
    return programs.installed(
        f"postgresql-{major}",
        f"postgresql {major}.*",
        otherwise="Or set DATABASE_URL to use your own PostgreSQL.",
        for_any_user=os.geteuid() == 0,
    )


class Postgres(Server):
    name = "PostgreSQL"
    variable = "DATABASE_URL"
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave

    @property
    def url(self) -> str:
        return f"postgresql://{NAME}:{self._password}@{LOOPBACK}:{self.port}/{NAME}"

    def launch(self) -> None:
        data = self.folder / "data"
        if not data.exists():
            self._create(data)
        # Our own lock has shown that no server is left. PostgreSQL's check is fooled by a reused process number.
        (data / "postmaster.pid").unlink(missing_ok=True)
        settings = [f"--{name}={value}" for name, value in SETTINGS.items()]
        self.spawn([tools() / "postgres", f"--port={self.port}", *settings], **_working_in(data))

    def answers(self) -> bool:
        address = [f"--host={LOOPBACK}", f"--port={self.port}", f"--username={NAME}"]
        return subprocess.run([tools() / "pg_isready", "--quiet", *address]).returncode == 0

    @property
    def _password(self) -> str:
        return kept_secret(self.folder / "password")

    def _create(self, data: Path) -> None:
        draft = data.with_name("data.new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        self._run(draft, ["initdb", f"--username={NAME}", "--auth=reject", "--encoding=UTF8", *LOCALE])
        statements = f"ALTER ROLE {NAME} PASSWORD '{self._password}'\nCREATE DATABASE {NAME}\n"
        self._run(draft, ["postgres", "--single", "--exit_on_error=on", "postgres"], statements)
        (draft / "pg_hba.conf").write_text(f"host all all {LOOPBACK}/32 scram-sha-256\n")
        draft.rename(data)

    def _run(self, data: Path, command: list[str], text: str = "") -> None:
        program, *arguments = command
        done = subprocess.run(
            [tools() / program, *arguments], input=text, capture_output=True, text=True, **_working_in(data)
        )
        if done.returncode:
            raise CannotStart(f"Could not create the database in {data}: {done.stderr.strip()}\n{self.advice}")


def _working_in(data: Path) -> dict[str, Any]:
    """Options for a process that works on this data folder."""
    environment = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}
    if os.geteuid() != 0:
        return {"cwd": data, "env": environment | {"PGDATA": str(data)}}
    # PostgreSQL refuses root, and nobody else can walk the path to root's home. So the process enters the folder
    # first, gives up root there, and names it by /proc: no folder above has to be opened to anyone.
    nobody = pwd.getpwnam("nobody")
    if data.stat().st_uid != nobody.pw_uid:
        for path in (*data.rglob("*"), data):
            os.chown(path, nobody.pw_uid, nobody.pw_gid, follow_symlinks=False)
    account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    return {"cwd": data, "env": environment | {"PGDATA": "/proc/self/cwd"}, **account}


def running(home: Path) -> AbstractContextManager[str]:
    return Postgres(home).running()
