from guards import Guard
from reviewqueue.llm.client import MemoryStore, Models, ModelUnavailable
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Memory
from reviewqueue.workflows.kinds.contract import RECIPE

ORDER = {"items": [{"name": "chair", "qty": 3}], "priority": "low"}


def run(settings=RECIPE.starter_settings):
    guard = Guard("contract", settings)
    return pipeline.run(pipeline.make_task(guard, {"text": "Three chairs."}, Memory(), MemoryStore()))


def test_the_model_gets_the_schema_the_prompt_and_the_input(ollama):
    ollama.say(ORDER)
    assert run().verdict.passed
    [chat] = ollama.chats
    assert chat["format"] == RECIPE.starter_settings["schema"]
    assert RECIPE.starter_settings["prompt"] in chat["messages"][0]["content"]
    assert chat["messages"][-1]["content"] == "Three chairs."


def test_a_broken_answer_is_held_and_never_retried(ollama):
    ollama.say({**ORDER, "priority": "Low"}, ORDER)
    assert run().verdict.breaks_contract
    assert len(ollama.chats) == 1


def test_a_cut_off_answer_is_held_even_if_it_fits(ollama):
    ollama.fault = "cut_off"
    ollama.say("1234")
    assert [found.guard for found in run({"schema": {"type": "integer"}}).verdict.errors] == ["cut_off"]


def test_a_schema_that_ollama_cannot_enforce_is_asked_for_in_json_mode(ollama, monkeypatch):
    chat = Models.chat

    def refuse_schemas(self, messages, *, schema, **options):
        if schema != "json":
            raise ModelUnavailable('Ollama answered 500: {"error":"invalid JSON schema in format"}')
        return chat(self, messages, schema=schema, **options)

    monkeypatch.setattr(Models, "chat", refuse_schemas)
    ollama.say(ORDER)
    assert run().verdict.passed
