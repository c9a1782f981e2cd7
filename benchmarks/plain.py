"""The reference: what people do without guards. The whole input in one JSON-mode call, at temperature 0.2."""

import json
from typing import Any

from reviewqueue.llm.client import Call, Models

TASKS = {
    "invoice": "Extract from this invoice: vendor, invoice_number, invoice_date and due_date (YYYY-MM-DD), currency, "
    "subtotal, tax, total, tax_id. Use null for what is missing.",
    "faq": "Answer the question from the knowledge base. Give answer, kb_line (from 1) and escalate (true or false).",
    "triage": "Sort the message into billing, support, sales or spam. Give category and confidence (0 to 1).",
    "lead": "Read this sales lead. Give has_budget, is_decision_maker, timeline_weeks, company_size, score (0 to 100) "
    "and tier (hot, warm or cold).",
    "review_reply": "Write the owner's short reply to this review, naming a detail of it. Give reply.",
    "inspection": "For each issue write a likely cause and a safe step. Give notes, a list of id, cause and action.",
}


def ask_plainly(kind: str, settings: dict[str, Any], input: dict[str, Any]) -> Call:
    """The fixed part comes first here too, so it gets the same help from Ollama's cache."""
    system = f"{TASKS[kind]} Answer with one JSON object."
    if settings:
        system += f"\nSettings: {json.dumps(settings, ensure_ascii=False)}"
    text = input["text"] if input.keys() == {"text"} else json.dumps(input, ensure_ascii=False)
    messages = [{"role": "system", "content": system}, {"role": "user", "content": text}]
    longest = 100 * len(input["issues"]) if kind == "inspection" else 300
    return Models().chat(messages, max_tokens=longest, schema="json", temperature=0.2, seed=1)
