import json

import pytest

from reviewqueue.llm import hugging_face, install
from reviewqueue.llm.chat_formats import chat_format
from tests.stack import Stack

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_a_real_ollama_serves_both_models_through_the_real_stack(tmp_path):
    """The first run downloads about 400 MB into the cache."""
    settings = {"REVIEWQUEUE_MODEL": SMALL_MODEL, "REVIEWQUEUE_CONTEXT": 512, "REVIEWQUEUE_MODEL_THREADS": 1}
    with Stack(tmp_path, OLLAMA_HOST=None, **settings) as stack:
        stack.up()
        stack.api.timeout = 600
        schema = {"type": "object", "properties": {"mood": {"enum": ["happy", "sad"]}}, "required": ["mood"]}
        stack.apply(slug="mood", kind="contract", settings={"schema": schema})

        job = stack.submit("mood", {"text": "What a lovely day!"}, wait=590)
        [attempt] = stack.sql("SELECT * FROM jobs_attempt WHERE job_id = %s", job["id"])
        assert job["status"] == "approved" and job["result"]["mood"] in ("happy", "sad")
        assert attempt.model == SMALL_MODEL and attempt.prompt_tokens > 20 and attempt.output_tokens > 2

        too_long = stack.submit("mood", {"text": "What a lovely day! " * 300}, wait=590)
        assert too_long["status"] == "needs_review"
        assert "too_long" in [finding["guard"] for finding in too_long["findings"]]

        lines = ["We are open from 9am to 5pm on weekdays.", "Delivery costs 4 euros.", "Dogs are welcome."]
        stack.apply(slug="shop", kind="faq", settings={"kb": lines})
        answer = stack.submit("shop", {"question": "How much does delivery cost?"}, wait=590)
        assert answer["result"]["kb_line"] == 2


@pytest.mark.parametrize(
    ("jinja", "opens_the_answer", "stop"),
    [
        ("{{ '<|im_start|>' + message.role + '\\n' }}", "<|im_start|>assistant\n", "<|im_end|>"),
        ("{{ '<|im_start|>user<|im_sep|>' }}", "<|im_start|>assistant<|im_sep|>", "<|im_end|>"),
        ("{{ '<|start_header_id|>' + role }}", "<|start_header_id|>assistant<|end_header_id|>\n\n", "<|eot_id|>"),
        ("{{ '<start_of_turn>' + role }}", "<start_of_turn>model\n", "<end_of_turn>"),
        ("{{ '<|user|>\\n' + content + '<|end|>' }}", "<|assistant|>\n", "<|end|>"),
    ],
)
def test_each_family_gets_its_own_turn_marks(jinja, opens_the_answer, stop):
    assert (chat_format(jinja).assistant, chat_format(jinja).stop) == (opens_the_answer, stop)


def test_an_unknown_chat_template_is_refused(tmp_path):
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"chat_template": "{{ '### Human: ' + content }}"}))
    with pytest.raises(hugging_face.ImportFailed, match="Ollama's library"):
        hugging_face.chat_options(tmp_path)


def test_a_failed_pull_says_what_to_do(ollama, tmp_path, monkeypatch):
    monkeypatch.setenv("REVIEWQUEUE_CACHE", str(tmp_path))
    with pytest.raises(install.InstallFailed, match=r"(?s)no-such:1b.*network.*REVIEWQUEUE_MODEL"):
        install.ensure_model("no-such:1b")


def test_a_failing_install_is_retried_ever_more_slowly(monkeypatch):
    pauses = []

    def fails_seven_times(name):
        if len(pauses) < 7:
            raise install.InstallFailed("No network.")

    monkeypatch.setattr(install, "ensure_model", fails_seven_times)
    monkeypatch.setattr(install, "sleep", pauses.append)
    install.keep_trying("any")
    assert pauses == [30, 60, 120, 240, 480, 960, 1800]
