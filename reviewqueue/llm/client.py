"""Chat and embedding calls. The official client cannot forbid truncation, so these go over plain HTTP."""

import hashlib
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, Protocol

import httpx
import numpy as np
from numpy.typing import NDArray

from guards.plain_json import escaped, storable
from reviewqueue import config
from reviewqueue.llm.hanging import Suspicion

Message = dict[str, str]
Vectors = NDArray[np.float32]
EMBEDDING_BATCH = 64
DIGEST_SECONDS = 60
HELLO = [{"role": "user", "content": "Hello"}]
# Ollama's default penalty on repeats works against copying digits and names from the prompt.
STEADY = {"temperature": 0, "repeat_penalty": 1}
_TOO_LONG = re.compile(r"(exceeds|longer than) the (available |maximum )?context")


class ModelUnavailable(Exception):
    """Ollama is down, hanging or failing. The same call may work later."""


class ModelMissing(ModelUnavailable):
    def __init__(self, model: str) -> None:
        super().__init__(f"Ollama does not have the model {model} yet.")
        self.model = model


class TooLong(Exception):
    """The text does not fit the model's context, and is never cut to fit."""


@dataclass(frozen=True)
class Call:
    """One chat call, as it is stored."""

    prompt: list[Message]
    text: str
    cut_off: bool
    model: str
    digest: str
    prompt_tokens: int
    output_tokens: int
    seconds: float


class VectorStore(Protocol):
    def fetch(self, keys: Sequence[str]) -> dict[str, bytes]: ...
    def keep(self, vectors: dict[str, bytes]) -> None: ...


class MemoryStore(dict[str, bytes]):
    def fetch(self, keys: Sequence[str]) -> dict[str, bytes]:
        return {key: self[key] for key in keys if key in self}

    def keep(self, vectors: dict[str, bytes]) -> None:
        self.update(vectors)


@dataclass
class Models:
    """The models as one job sees them. It keeps every chat call made through it."""

    chat_model: str = field(default_factory=config.chat_model)
    embedding_model: str = field(default_factory=config.embedding_model)
    store: VectorStore = field(default_factory=MemoryStore)
    on_missing: Callable[[str], object] = lambda model: None
    calls: list[Call] = field(default_factory=list)

    def chat(
        self, messages: list[Message], *, max_tokens: int, schema: dict[str, Any] | str | None = None, **options: Any
    ) -> Call:
        """`options` are Ollama's own (temperature, seed, stop). A last message of the assistant is continued."""
        started = time.monotonic()
        body = {
            "messages": messages,
            "stream": False,
            "think": False,
            "shift": False,
            "options": {**STEADY, "num_ctx": config.context_size(), "num_predict": max_tokens, **options},
            **({"format": schema} if schema else {}),
        }
        reply = self._ask("/api/chat", self.chat_model, body)
        text = reply.get("message", {}).get("content")
        if not isinstance(text, str) or not (text or reply.get("done")):
            raise ModelUnavailable("Ollama's answer was incomplete.")
        call = Call(
            prompt=messages,
            text=escaped(text),
            # Ollama gives up on a model that repeats one token, and then answers with what it has, not done.
            cut_off=reply.get("done_reason") == "length" or not reply.get("done"),
            model=self.chat_model,
            digest=_digest(config.ollama_url(), self.chat_model, int(started // DIGEST_SECONDS)),
            prompt_tokens=reply.get("prompt_eval_count", 0),
            output_tokens=reply.get("eval_count", 0),
            seconds=time.monotonic() - started,
        )
        self.calls.append(call)
        return call

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit-length row per text."""
        rows = self._ask("/api/embed", self.embedding_model, {"input": list(texts)}).get("embeddings") or []
        if len(rows) != len(texts):
            raise ModelUnavailable("Ollama's answer was incomplete.")
        return np.array(rows, dtype=np.float32)

    def embed_once(self, texts: Sequence[str]) -> Vectors:
        """For texts that come back, such as a knowledge base. Each batch is kept at once, so no work is lost."""
        keys = [hashlib.sha256(f"{self.embedding_model}\n{text}".encode()).hexdigest() for text in texts]
        known = self.store.fetch(keys)
        missing = list({key: text for key, text in zip(keys, texts, strict=True) if key not in known}.items())
        for start in range(0, len(missing), EMBEDDING_BATCH):
            batch = dict(missing[start : start + EMBEDDING_BATCH])
            fresh = {key: row.tobytes() for key, row in zip(batch, self.embed(list(batch.values())), strict=True)}
            self.store.keep(fresh)
            known |= fresh
        return np.stack([np.frombuffer(known[key], dtype=np.float32) for key in keys])

    def _ask(self, path: str, model: str, body: dict[str, Any]) -> dict[str, Any]:
        try:
            return _post(path, model, body)
        except ModelMissing:
            self.on_missing(model)
            raise


@cache
def _http() -> httpx.Client:
    return httpx.Client(trust_env=False)  # a proxy variable must not send documents elsewhere


@cache
def _suspicion(url: str, model: str) -> Suspicion:
    return Suspicion()


def _send(path: str, model: str, body: dict[str, Any], seconds: float) -> httpx.Response:
    body = body | {"model": model, "truncate": False}
    if threads := config.model_threads():
        body["options"] = {**body.get("options", {}), "num_thread": threads}
    return _http().post(config.ollama_url() + path, json=body, timeout=httpx.Timeout(seconds, connect=3))


def _post(path: str, model: str, body: dict[str, Any]) -> dict[str, Any]:
    def answers_within(seconds: float) -> bool:
        small = {"messages": HELLO, "options": {"num_ctx": config.context_size(), "num_predict": 1}, "stream": False}
        try:
            _send(path, model, small if "messages" in body else {"input": ["Hello"]}, seconds)
        except httpx.TimeoutException:
            return False
        return True

    suspicion = _suspicion(config.ollama_url(), model)
    try:
        if suspicion.holds(answers_within):
            raise ModelUnavailable("Ollama did not answer in time.")
        response = _send(path, model, body, config.model_timeout())
        if response.status_code == 404:
            raise ModelMissing(model)
        if response.is_error and _TOO_LONG.search(response.text):
            raise TooLong("The text is too long for the model to read whole.")
        if response.is_error:
            raise ModelUnavailable(f"Ollama answered {response.status_code}: {storable(response.text[:200])}")
        return response.json()
    except httpx.TimeoutException as error:
        suspicion.raise_it()
        raise ModelUnavailable("Ollama did not answer in time.") from error
    except (httpx.HTTPError, ValueError) as error:
        raise ModelUnavailable(f"Ollama did not answer ({type(error).__name__}).") from error


def installed_models(url: str) -> dict[str, str]:
    """Digests by lower-case name, without the default tag."""
    try:
        listed = _http().get(f"{url}/api/tags", timeout=3).raise_for_status().json()["models"]
    except (httpx.HTTPError, ValueError, KeyError) as error:
        raise ModelUnavailable(f"Ollama did not answer ({type(error).__name__}).") from error
    return {model["name"].lower().removesuffix(":latest"): model["digest"] for model in listed}


@lru_cache(maxsize=8)
def _digest(url: str, model: str, _minute: int) -> str:
    try:
        return installed_models(url).get(model.lower().removesuffix(":latest"), "")[:12]
    except ModelUnavailable:
        return ""
