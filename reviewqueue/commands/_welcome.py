"""What a start prints once the web server answers: the address, the first sign-in and a call to try."""

import json
import shlex
import sys

import django
from django.conf import settings

from reviewqueue import config
from reviewqueue.llm.client import ModelUnavailable
from reviewqueue.llm.install import ensure_model
from reviewqueue.local.errors import command_line

INVOICE = "Harbour Stationers Ltd\nInvoice No: 5521\nDate: 23 March 2026\nSubtotal £40.00\nVAT £8.00\nTotal £48.00"


def curl_line(token: str) -> str:
    # As JSON escapes, so that the line survives any terminal's encoding.
    body = shlex.quote(json.dumps({"input": {"text": INVOICE}}))
    url = shlex.quote(f"{settings.PUBLIC_URL}/api/v1/workflows/invoice/jobs?wait=60")
    return f"""curl {url} -H "Authorization: Bearer {token}" -H 'Content-Type: application/json' -d {body}"""


def welcome(*, samples: bool) -> None:
    from reviewqueue.accounts.tokens import create_token
    from reviewqueue.accounts.users import ensure_first_admin

    if admin := ensure_first_admin():
        sign_in = [f"  Username  {admin[0]}", f"  Password  {admin[1]}  (shown only this once)"]
    else:
        sign_in = [f"  Sign-in   as before; for a new password: {command_line('password admin')}"]
    # `up` is what runs for good, and its output often goes to a log: only the demo prints a token.
    token = create_token("demo") if samples else f"$({command_line('token me')})"
    lines = ["", "reviewqueue is running. Ctrl-C stops it.", "", f"  Address   {settings.PUBLIC_URL}/", *sign_in]
    print(*lines, "", "Send it an invoice:", "", f"  {curl_line(token)}", "", sep="\n", flush=True)


def add_samples() -> None:
    from reviewqueue.insights.sample_history import add_sample_history
    from reviewqueue.jobs.samples import send_samples

    add_sample_history()
    # Sent sooner, the replies and notes would be templates, and show nothing of the model.
    try:
        ensure_model(config.embedding_model())
        ensure_model(config.chat_model())
    except ModelUnavailable as error:
        print(error, file=sys.stderr)
    send_samples()
    print("The sample jobs are sent.", flush=True)


if __name__ == "__main__":
    django.setup()
    welcome(samples="--samples" in sys.argv)
    if "--samples" in sys.argv:
        add_samples()
