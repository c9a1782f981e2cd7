import os
import signal
import subprocess
import sys

import psycopg
import pytest
import redis

from reviewqueue.local import programs
from reviewqueue.local.errors import CannotStart
from reviewqueue.local.postgres import Postgres
from reviewqueue.local.process import Process, wait_for
from reviewqueue.local.redis import Redis
from reviewqueue.local.secret import secret_key
from reviewqueue.local.server import LOOPBACK
from reviewqueue.local.services import connected


def test_postgres_is_private_and_durable_in_a_long_closed_home_with_spaces(tmp_path):
    closed = tmp_path / "closed"
    closed.mkdir(mode=0o700)
    server = Postgres(closed / "my data" / ("x" * 150))
    with server.running() as url:
        with pytest.raises(psycopg.OperationalError, match="password"):
            psycopg.connect(host=LOOPBACK, port=server.port, user="reviewqueue", password="guess")
        with psycopg.connect(url) as database:
            database.execute("CREATE EXTENSION pg_trgm; CREATE TABLE kept AS SELECT 'Müller 发票' AS name")
        os.kill(server.process.pid, signal.SIGKILL)
        assert wait_for(lambda: not server.process.is_running(), 10)
        server.revive()
        with psycopg.connect(url) as database:
            found = database.execute("SELECT upper(name), similarity(name, '发票') > 0 FROM kept").fetchall()
    assert found == [("MÜLLER 发票", True)]
    assert not server.process.is_running()
    assert closed.stat().st_mode & 0o777 == 0o700


def test_redis_wants_its_password(tmp_path):
    server = Redis(tmp_path)
    with server.running() as url:
        assert redis.Redis.from_url(url).ping()
        with pytest.raises(redis.AuthenticationError):
            redis.Redis(LOOPBACK, server.port, retry=None).ping()


def test_the_last_user_stops_the_server_even_if_another_started_it(tmp_path):
    first, second = Redis(tmp_path).running(), Redis(tmp_path).running()
    url = first.__enter__()
    assert second.__enter__() == url
    first.__exit__(None, None, None)
    assert Redis(tmp_path).answers()
    second.__exit__(None, None, None)
    assert not Redis(tmp_path).process.is_running()


def test_a_server_left_by_a_killed_command_is_taken_over(tmp_path):
    script = """
import os, pathlib, sys
from reviewqueue.local import redis
with redis.running(pathlib.Path(sys.argv[1])):
    os.kill(os.getpid(), 9)
"""
    subprocess.run([sys.executable, "-c", script, tmp_path])
    server = Redis(tmp_path)
    orphan = server.process.pid
    with server.running():
        assert orphan and server.process.pid == orphan
    assert not server.process.is_running()


def test_a_server_moves_when_its_port_was_taken(tmp_path):
    other, server = Redis(tmp_path / "other"), Redis(tmp_path / "ours")
    with other.running():
        (server.folder / "port").write_text(str(other.port))
        with server.running():
            assert server.port != other.port


def test_a_stale_pid_file_never_gets_a_stranger_killed(tmp_path):
    with subprocess.Popen(["sleep", "60"], start_new_session=True) as stranger:
        (tmp_path / "pid").write_text(str(stranger.pid))
        Process(tmp_path / "pid").stop()
        assert stranger.poll() is None
        stranger.kill()


def test_connected_fills_only_what_is_unset(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("REVIEWQUEUE_HOME", str(tmp_path))
    monkeypatch.setenv("DATABASE_URL", "postgresql:///mine")
    monkeypatch.delenv("REDIS_URL", raising=False)
    with connected(database=True, redis=True) as private:
        assert [server.name for server in private] == ["Redis"]
        assert os.environ["DATABASE_URL"] == "postgresql:///mine"
        assert redis.Redis.from_url(os.environ["REDIS_URL"]).ping()
    assert "REDIS_URL" not in os.environ
    assert capfd.readouterr().out == ""


def test_a_failed_download_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("REVIEWQUEUE_CACHE", str(tmp_path))
    monkeypatch.setenv("REVIEWQUEUE_CONDA_CHANNEL", (tmp_path / "no-such-channel").as_uri())
    with pytest.raises(CannotStart, match=r"(?s)Could not install redis.*network.*Or use your own"):
        programs.installed("redis", "redis-server", otherwise="Or use your own.")


def test_the_secret_key_is_made_once_for_the_owner_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("REVIEWQUEUE_HOME", str(tmp_path))
    monkeypatch.delenv("SECRET_KEY", raising=False)
    assert secret_key() == secret_key() == (tmp_path / "secret_key").read_text()
    assert len(secret_key()) >= 50
    assert (tmp_path / "secret_key").stat().st_mode & 0o777 == 0o600
    monkeypatch.setenv("SECRET_KEY", "given")
    assert secret_key() == "given"
