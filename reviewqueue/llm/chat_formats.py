"""How each family of chat models marks a turn. Hugging Face says it in Jinja, which Ollama does not read."""

import json
from dataclasses import dataclass


@dataclass(frozen=True)
class ChatFormat:
    system: str
    user: str
    assistant: str
    end: str
    user_end: str | None = None

    @property
    def stop(self) -> str:
        return self.end.strip()

    @property
    def template(self) -> str:
        """Ollama's template. A last message of the assistant is left open, for the model to continue."""
        system, user, assistant, end, user_end = (
            "{{ " + json.dumps(text) + " }}"  # a Go string: white space in it is never trimmed
            for text in (self.system, self.user, self.assistant, self.end, self.user_end or self.end)
        )
        return (
            "{{ range $i, $_ := .Messages }}{{ $last := eq (len (slice $.Messages $i)) 1 }}"
            '{{ if eq .Role "assistant" }}' + assistant + "{{ .Content }}{{ if not $last }}" + end + "{{ end }}"
            '{{ else }}{{ if eq .Role "system" }}' + system + "{{ else }}" + user + "{{ end }}"
            "{{ .Content }}" + user_end + "{{ if $last }}" + assistant + "{{ end }}{{ end }}{{ end }}"
        )


def _with_role(opening: str, end: str) -> ChatFormat:
    return ChatFormat(opening.format("system"), opening.format("user"), opening.format("assistant"), end)


# By a mark that the family's Jinja template holds. The first match wins, as some families share marks.
FORMATS = {
    "<|im_sep|>": _with_role("<|im_start|>{}<|im_sep|>", "<|im_end|>"),  # Phi-4
    "<|im_start|>": _with_role("<|im_start|>{}\n", "<|im_end|>\n"),  # SmolLM, Qwen
    "<|start_header_id|>": _with_role("<|start_header_id|>{}<|end_header_id|>\n\n", "<|eot_id|>"),  # Llama 3
    "<start_of_turn>": ChatFormat(  # Gemma has no system role
        "<start_of_turn>user\n", "<start_of_turn>user\n", "<start_of_turn>model\n", "<end_of_turn>\n"
    ),
    "<|end|>": _with_role("<|{}|>\n", "<|end|>\n"),  # Phi-3
    "<|user|>": _with_role("<|{}|>\n", "</s>\n"),  # Zephyr, TinyLlama
    "[INST]": ChatFormat("[INST] ", "[INST] ", "", "</s>", user_end=" [/INST]"),  # Mistral
}


def chat_format(jinja_template: str) -> ChatFormat | None:
    return next((known for mark, known in FORMATS.items() if mark in jinja_template), None)
