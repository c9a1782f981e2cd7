"""The examples in a real n8n. Opt in by naming this file: docs/n8n.md has the command."""

import json
import os
import subprocess
from pathlib import Path

import httpx
import pytest

from reviewqueue.local.server import free_port
from tests.browser.reviewer import correct_in_browser
from tests.stack import PATIENCE, SHORT_TIMES, Stack, until

EXAMPLES = Path(__file__).parents[2] / "examples" / "n8n"
QUIET = ["DIAGNOSTICS", "TEMPLATES", "VERSION_NOTIFICATIONS", "COMMUNITY_PACKAGES", "PERSONALIZATION"]


def as_a_user_sets_it_up(example, stack, receiver):
    """Our address in place of the example's, and last nodes that report what reached them."""
    workflow = json.loads(example.read_text().replace("http://reviewqueue:8000", stack.url))
    for node in workflow["nodes"]:
        if node["type"] == "n8n-nodes-base.noOp":
            url = f"{receiver.url}/{node['name'].replace(' ', '-')}"
            body = {"sendBody": True, "specifyBody": "json", "jsonBody": "={{ JSON.stringify({data: $json}) }}"}
            node |= {"type": "n8n-nodes-base.httpRequest", "typeVersion": 4.2}
            node["parameters"] = {"method": "POST", "url": url, **body}
    return workflow


def credentials(stack):
    header = {"name": "Authorization", "value": stack.api.headers["Authorization"]}
    return [
        {"id": "reviewqueueToken", "name": "reviewqueue token", "type": "httpHeaderAuth", "data": header},
        {"id": "reviewqueueOllama", "name": "Ollama", "type": "ollamaApi", "data": {"baseUrl": stack.ollama.url}},
    ]


@pytest.fixture
def stack(tmp_path):
    with Stack(tmp_path, **SHORT_TIMES) as stack:
        stack.up()
        yield stack


@pytest.fixture
def n8n(stack, receiver, tmp_path):
    command, port = os.environ.get("N8N", "n8n"), free_port()
    url = f"http://127.0.0.1:{port}"
    environment = os.environ | {f"N8N_{feature}_ENABLED": "false" for feature in QUIET}
    environment |= {"N8N_USER_FOLDER": str(tmp_path), "N8N_LISTEN_ADDRESS": "127.0.0.1", "N8N_PORT": str(port)}
    environment |= {"WEBHOOK_URL": url, "N8N_LICENSE_AUTO_RENEW_ENABLED": "false", "N8N_RUNNERS_ENABLED": "false"}
    workflows = [as_a_user_sets_it_up(example, stack, receiver) for example in EXAMPLES.glob("*.json")]
    for name, content in (("credentials", credentials(stack)), ("workflow", workflows)):
        (tmp_path / name).write_text(json.dumps(content))
        subprocess.run([command, f"import:{name}", f"--input={tmp_path / name}"], env=environment, check=True)
    for id in ("reviewqueueGuard", "reviewqueueEach"):
        subprocess.run([command, "update:workflow", f"--id={id}", "--active=true"], env=environment, check=True)
    log = tmp_path / "n8n.log"
    with (
        log.open("w") as file,
        subprocess.Popen([command, "start"], env=environment, stdout=file, stderr=file) as server,
    ):
        try:
            until(lambda: "Editor is now accessible" in log.read_text(), "n8n to start", 600)
            with httpx.Client(base_url=f"{url}/webhook/", timeout=PATIENCE, trust_env=False) as client:
                yield client
        finally:
            server.terminate()
            print(log.read_text())


def test_both_examples_finish(n8n, stack, receiver):
    guard_an_llm_node(n8n, stack, receiver)
    receiver.calls.clear()
    wait_for_fifty_items(n8n, stack, receiver)


def guard_an_llm_node(n8n, stack, receiver):
    message = {"subject": "Charged twice", "body": "My card was charged twice for one invoice. Please refund it."}
    examples = [{"text": f"{message['subject']}\n{message['body']}", "category": "billing"}]
    stack.apply(slug="triage", kind="triage", settings={"examples": examples})
    stack.ollama.say({"category": "billing", "confidence": 0.93}, {"category": "billing", "confidence": 93})
    for _ in range(2):
        n8n.post("guard-a-message", json=message).raise_for_status()
    passed, held = receiver.calls
    assert (passed.path, passed.job["result"]["category"]) == ("/Use-the-result", "billing")
    assert (held.path, held.job["result"], held.job["findings"][0]["guard"]) == (
        "/A-person-has-it",
        None,
        "range_drift",
    )


def wait_for_fifty_items(n8n, stack, receiver):
    def invoice(number):
        date = "03/04/2026" if number == 7 else "23 March 2026"  # no one but a person can settle the seventh
        return {
            "id": number,
            "text": f"Corner Print Shop\nInvoice No: {5500 + number}\nDate: {date}\nTotal {number}.50",
        }

    n8n.post("send-invoices", json={"items": [invoice(number) for number in range(1, 51)]}).raise_for_status()
    until(lambda: len(receiver.calls) == 49, "the 49 that need no person", 600)
    (held,) = stack.api.get("jobs", params={"workflow": "invoice", "status": "needs_review"}).json()["items"]
    correct_in_browser(stack.url, stack.password, held["id"], {"Invoice date": "2026-03-04"})
    until(lambda: len(receiver.calls) == 50, "the corrected one")

    assert {call.path for call in receiver.calls} == {"/Use-the-result"}
    results = {call.job["metadata"]["item"]: call.job["result"] for call in receiver.calls}
    assert {item: result["total"] for item, result in results.items()} == {n: f"{n}.50" for n in range(1, 51)}
    assert results[7]["invoice_date"] == "2026-03-04"
