import json

from tests.stack import SHORT_TIMES, Stack, until


def test_a_password_from_the_shell_signs_in_and_the_workers_notify(tmp_path, receiver):
    with Stack(tmp_path, **SHORT_TIMES) as stack:
        stack.up()
        assert "There are: admin" in stack.run("password", "nobody", check=False).stderr
        stack.password = stack.run("password", "admin").stdout.strip()
        with stack.browser() as browser:
            channel = {"name": "Office", "address": receiver.url.replace("http", "json"), "topics": "urgent"}
            assert browser.post("/notifications/", data=channel).is_redirect
        job = stack.submit("review_reply", {"text": "We got food poisoning and went to hospital.", "rating": 1})
        until(lambda: receiver.calls, "the notification")
        assert f"{stack.url}/items/{job['id']}/" in json.loads(receiver.calls[0].body)["message"]
