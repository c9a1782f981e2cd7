"""A private Redis, on loopback behind a generated password. It only wakes workers, so it saves nothing."""

import socket
from contextlib import AbstractContextManager
from pathlib import Path

from reviewqueue.local import programs
from reviewqueue.local.secret import kept_secret, write_private
from reviewqueue.local.server import LOOPBACK, Server


class Redis(Server):
    name = "Redis"
    variable = "REDIS_URL"

    @property
    def url(self) -> str:
        return f"redis://:{self._password}@{LOOPBACK}:{self.port}/0"

    def launch(self) -> None:
        tools = programs.installed("redis", "redis-server >=7", otherwise=self.advice)
        # In a file, because any user can read a command line.
        settings = f'bind {LOOPBACK}\nport {self.port}\nrequirepass {self._password}\nsave ""\n'
        write_private(self.folder / "redis.conf", settings)
        self.spawn([tools / "redis-server", "redis.conf"], cwd=self.folder)

    def answers(self) -> bool:
        try:
            with socket.create_connection((LOOPBACK, self.port), timeout=5) as connection:
                connection.sendall(f"AUTH {self._password}\r\n".encode())
                return connection.recv(3) == b"+OK"
        except OSError:
            return False

    @property
    def _password(self) -> str:
        return kept_secret(self.folder / "password")


def running(home: Path) -> AbstractContextManager[str]:
    return Redis(home).running()
