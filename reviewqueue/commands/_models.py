"""Installs and loads the private Ollama's models at a start, the small one first, so that no job waits for that."""

import sys
from contextlib import suppress

from reviewqueue import config
from reviewqueue.llm.client import HELLO, Models, ModelUnavailable
from reviewqueue.llm.install import keep_trying

if __name__ == "__main__":
    keep_trying(config.embedding_model())
    with suppress(ModelUnavailable):
        Models().embed(["Hello"])
    if "--chat" in sys.argv:
        keep_trying(config.chat_model())
        with suppress(ModelUnavailable):
            Models().chat(HELLO, max_tokens=1)
