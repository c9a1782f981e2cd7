"""A stand-in for Ollama, on loopback: it answers what the test tells it to, at once."""

import json
import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from reviewqueue import config


class LocalServer(ThreadingHTTPServer):
    """A server on a free loopback port, running until `stop`."""

    request_queue_size = 128

    def __init__(self, handler, port=0):
        super().__init__(("127.0.0.1", port), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, request, client_address):
        """Tests kill clients in the middle of a call."""

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def read_body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def answer(self, status, body, **headers):
        data = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass


class ScriptedOllama(LocalServer):
    """`say(...)` queues chat answers; after those, `default` answers: text, an object, or a function of the request.

    `fault` is None, "down", "hang", "500", "missing", "too_long" or "cut_off".
    Embeddings are bags of words, so texts that share words are near each other.
    """

    def __init__(self, port=0):
        self.answers = []
        self.default = {}
        self.chats = []
        self.embedded = []
        self.fault = None
        self.digest = "a" * 64
        super().__init__(_OllamaHandler, port)

    def say(self, *answers):
        self.answers.extend(answers)

    def chat(self, request):
        self.chats.append(request)
        answer = self.answers.pop(0) if self.answers else self.default
        answer = answer(request) if callable(answer) else answer
        text = answer if isinstance(answer, str) else json.dumps(answer)
        cut = self.fault == "cut_off"
        return {
            "message": {"role": "assistant", "content": text[: len(text) // 2] if cut else text},
            "done": True,
            "done_reason": "length" if cut else "stop",
            "prompt_eval_count": len(json.dumps(request["messages"])) // 4,
            "eval_count": len(text) // 4 + 1,
        }

    def embed(self, request):
        self.embedded.extend(request["input"])
        return {"embeddings": [_bag_of_words(text) for text in request["input"]]}


def _bag_of_words(text):
    vector = np.zeros(384)
    for word in re.findall(r"\w+", text.lower()) or [""]:
        vector[zlib.crc32(word.removesuffix("s").encode()) % 384] += len(word) + 1
    return (vector / np.linalg.norm(vector)).round(6).tolist()


class _OllamaHandler(Handler):
    def do_GET(self):
        if self.server.fault != "down":
            names = [] if self.server.fault == "missing" else [config.chat_model(), config.embedding_model()]
            models = [{"name": name, "model": name, "digest": self.server.digest} for name in names]
            self.answer(200, {"models": models, "version": "0.24.0"})

    def do_POST(self):
        body, fault = self.read_body(), self.server.fault
        while self.server.fault == "hang":
            threading.Event().wait(0.05)
        if fault in ("down", "hang"):
            return  # the connection closes with no answer
        if fault == "500":
            self.answer(500, {"error": "the model runner has stopped"})
        elif fault == "too_long":
            self.answer(400, {"error": "the input length exceeds the context length"})
        elif fault == "missing" or self.path not in ("/api/chat", "/api/embed"):
            self.answer(404, {"error": "model not found"})
        else:
            self.answer(200, (self.server.chat if self.path == "/api/chat" else self.server.embed)(json.loads(body)))
