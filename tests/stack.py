"""The real product in its own processes, on a throwaway home.

    with Stack(tmp_path) as stack:
        stack.up()
        job = stack.submit("invoice", {"text": "..."}, wait=30)

PostgreSQL and Redis are real and belong to the stack, so a test can stop them. Ollama is `stack.ollama`, scripted.
Keyword arguments are environment variables; None unsets one, which makes `up` start that service itself.
"""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import httpx
import psycopg
from psycopg.rows import namedtuple_row

from reviewqueue.local.postgres import Postgres
from reviewqueue.local.process import Process, wait_for
from reviewqueue.local.redis import Redis
from reviewqueue.local.server import LOOPBACK, free_port
from tests.scripted_ollama import ScriptedOllama

PATIENCE = 120  # seconds; only ever used up on a failure or a very busy machine
COMMAND = [sys.executable, "-m", "reviewqueue"]
NOT_INHERITED = ("SECRET_KEY", "DJANGO_SETTINGS_MODULE")
SHORT_TIMES = {
    "REVIEWQUEUE_LEASE_SECONDS": "4",
    "REVIEWQUEUE_SWEEP_SECONDS": "0.5",
    "REVIEWQUEUE_UNDO_SECONDS": "0.5",
    "REVIEWQUEUE_CALLBACK_TIMEOUT_SECONDS": "2",
}


def until(condition, what, seconds=PATIENCE):
    assert wait_for(condition, seconds), f"Waited {seconds} s in vain for {what}."


class Running:
    """A long-running command. Its standard output and error are in `output`."""

    def __init__(self, arguments, environment, log):
        self.log = log
        with log.open("wb") as file:
            self.process = subprocess.Popen([*COMMAND, *arguments], env=environment, stdout=file, stderr=file)

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def wait_to_say(self, text, seconds=PATIENCE):
        wait_for(lambda: text in self.output or self.process.poll() is not None, seconds)
        assert text in self.output, f"It never said {text!r}:\n{self.output}"
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)


class Stack:
    def __init__(self, folder, **environment):
        self.folder = folder
        self.home = folder / "home"
        self.port = free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        self.postgres, self.redis = Postgres(self.home), Redis(self.home)
        self.commands = []
        self._given = environment
        self._exits = ExitStack()
        self._api = None

    def __enter__(self):
        with ExitStack() as exits:
            self.ollama = ScriptedOllama()
            exits.callback(self.ollama.stop)
            self.environment = {
                **{name: value for name, value in os.environ.items() if name not in NOT_INHERITED},
                "REVIEWQUEUE_HOME": str(self.home),
                "REVIEWQUEUE_CALLBACK_HOSTS": LOOPBACK,
                "OLLAMA_HOST": self.ollama.url,
            }
            if "OLLAMA_HOST" not in self._given:  # told that a model is missing, a worker would download it
                self.environment["HF_HUB_OFFLINE"] = "1"
            for server in (self.postgres, self.redis):
                if server.variable not in self._given:
                    self.environment[server.variable] = exits.enter_context(server.running())
            self.environment |= self._given
            self._exits = exits.pop_all()
        return self

    def __exit__(self, error_type, *_):
        with self._exits:
            for command in self.commands:
                command.process.terminate()
            for command in self.commands:
                command.process.wait(PATIENCE)
                if error_type:
                    print(f"--- {command.log.name}\n{command.output[-5000:]}")
            for pid_file in [*self.home.glob("run/*/*.pid"), self.home / "ollama" / "pid"]:
                Process(pid_file).stop()  # of a command that a test killed
            for server in (self.postgres, self.redis):
                server.process.stop()

    def variables(self, **environment):
        return {name: str(value) for name, value in (self.environment | environment).items() if value is not None}

    def start(self, *arguments, **environment):
        log = self.folder / f"{arguments[0]}-{len(self.commands)}.log"
        self.commands.append(Running(arguments, self.variables(**environment), log))
        return self.commands[-1]

    def up(self, command="up", **environment):
        """`command` may also be `demo` or `web`. Returns once it has printed its welcome."""
        running = self.start(command, "--port", str(self.port), **environment).wait_to_say("Send it an invoice")
        if first_start := re.search(r"Password  (\S+)", running.output):
            self.password = first_start[1]
        return running

    def run(self, *arguments, check=True, **environment):
        command = [*COMMAND, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.variables(**environment), capture_output=True, text=True, timeout=PATIENCE
        )
        assert not (check and done.returncode), done.stderr
        return done

    def child(self, name, of="up-1"):
        """`web`, `slow-worker`, `quick-worker` or `scheduler`, of `up-1`, `web-1`, `worker-2` and so on."""
        return Process(self.home / "run" / of / f"{name}.pid")

    def apply(self, **definition):
        file = self.folder / "workflow.json"
        file.write_text(json.dumps(definition))
        self.run("workflow", "apply", file)

    @property
    def api(self):
        """An HTTP client for `/api/v1/`, with a token."""
        if self._api is None:
            headers = {"Authorization": f"Bearer {self.run('token', 'tests').stdout.strip()}"}
            client = httpx.Client(base_url=f"{self.url}/api/v1/", headers=headers, timeout=PATIENCE, trust_env=False)
            self._api = self._exits.enter_context(client)
        return self._api

    @contextmanager
    def browser(self):
        """An HTTP client for the pages, signed in as the first admin."""
        with httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False) as client:
            client.headers["X-CSRFToken"] = client.get("/sign-in/").cookies["csrftoken"]
            answer = client.post("/sign-in/", data={"username": "admin", "password": self.password})
            assert answer.is_redirect, "The first admin could not sign in."
            client.headers["X-CSRFToken"] = answer.cookies["csrftoken"]
            yield client

    def submit(self, slug, input, wait=0, **fields):
        answer = self.api.post(f"workflows/{slug}/jobs", params={"wait": wait}, json={"input": input, **fields})
        assert answer.status_code == (200 if wait else 202), answer.text
        return answer.json()

    def job(self, id):
        return self.api.get(f"jobs/{id}").raise_for_status().json()

    def sql(self, statement, *values):
        with psycopg.connect(self.postgres.url, row_factory=namedtuple_row) as database:
            cursor = database.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else []
