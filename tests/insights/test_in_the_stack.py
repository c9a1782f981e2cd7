"""With the real scheduler and workers."""

import json

from tests.insights.helpers import GOOD, MESSAGE, SORTING
from tests.stack import SHORT_TIMES, Stack, until

CHANNEL = """
    INSERT INTO delivery_channel (name, url, service, topics, resting_until, failures)
    VALUES ('ops', %s, 'JSON', '{drift}', now(), 0) RETURNING id
"""


def test_the_alert_arrives_and_a_shadow_run_finishes_by_itself(tmp_path, receiver):
    with Stack(tmp_path, **SHORT_TIMES) as stack:
        stack.up()
        stack.apply(slug="sorting", kind="contract", settings=SORTING)
        stack.sql(CHANNEL, receiver.url.replace("http", "json"))
        stack.ollama.default = GOOD | {"confidence": 93}
        for _ in range(3):
            stack.submit("sorting", MESSAGE, wait=60)
        assert stack.api.get("drift").json()["rows"][0]["range_drift"] == 3
        until(lambda: receiver.calls, "the alert")
        assert "from 0–1 to 0–100" in json.loads(receiver.calls[0].body)["message"]

        stack.ollama.default, address = GOOD, "/workflows/sorting/versions/1/shadow/"
        with stack.browser() as browser:
            browser.headers["HX-Request"] = "true"
            browser.post(address, data={"inputs": "past", "size": 10}).raise_for_status()
            until(lambda: "Finished: 3 of 3" in browser.get(address).text, "the shadow run")
        assert len(receiver.calls) == 1
