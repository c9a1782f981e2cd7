import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from reviewqueue.accounts.models import Token
from reviewqueue.accounts.tokens import create_token
from reviewqueue.jobs.models import Job
from tests import files
from tests.conftest import Api
from tests.jobs_helper import work_off

ANY_OBJECT = {"schema": {"type": "object", "properties": {"n": {"type": "number"}, "s": {"type": "string"}}}}
TEXT = {"input": {"text": "Corner Print Shop\nInvoice No: 5521\nDate: 23 March 2026\nTotal 40.00"}}


@pytest.fixture(autouse=True)
def workflows(make_workflow, ollama):
    return make_workflow("invoice"), make_workflow("contract", ANY_OBJECT)


def nested(depth):
    return "[" * depth + "]" * depth


def upload(api, name, data, slug="invoice", **fields):
    return api.client.post(f"/api/v1/workflows/{slug}/jobs", {"file": SimpleUploadedFile(name, data), **fields})


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ("{", 422, "body"),
        (b"\xff\xfe\xfd", 422, "body"),
        ("[]", 422, "body"),
        ("{}", 422, "input"),
        ('{"input": "text"}', 422, "input"),
        ('{"input": {}}', 422, "input.text"),
        ('{"input": {"text": 5}}', 422, "input.text"),
        ('{"input": {"text": "a\\u0000b"}}', 422, "input.text"),
        ('{"input": {"text": "a\\ud800"}}', 422, "input.text"),
        ('{"input": {"text": "a", "\\ud800": 1}}', 422, "input.\ufffd"),
        ('{"input": {"text": "a", "text": "b"}}', 422, "body"),
        ('{"input": {"text": "a"}, "metadata": {"x": NaN}}', 422, "metadata.x"),
        ('{"input": {"text": "a"}, "metadata": {"x": 1e999}}', 422, "metadata.x"),
        pytest.param('{"input": {"text": "a"}, "metadata": ' + "9" * 5000 + "}", 422, "body", id="long number"),
        ('{"input": {"text": "a"}, "metadata": ' + nested(33) + "}", 422, "metadata" + ".0" * 32),
        pytest.param('{"input": ' + nested(100_000) + "}", 422, "body", id="very deep"),
        ('{"input": {"text": "a"}, "callbackUrl": "https://example.com"}', 422, "callbackUrl"),
        ('{"input": {"text": "a"}, "callback_url": 5}', 422, "callback_url"),
        ('{"input": {"text": "a"}, "callback_url": "ftp://127.0.0.1/"}', 422, "callback_url"),
        pytest.param({"input": {"text": "a" * 200_001}}, 413, "input.text", id="long text"),
        pytest.param({"input": {"text": "a", "extra": "a" * 2_000_000}}, 413, "input", id="long extra"),
        pytest.param({"input": {"text": "a"}, "metadata": {"x": "a" * 16_001}}, 413, "metadata", id="long metadata"),
        pytest.param({"input": {"text": "a" * 9_000_000}}, 413, "input", id="long body"),
    ],
)
def test_bad_input_is_refused_by_name_and_stores_nothing(api, body, status, field):
    response = api.post("workflows/invoice/jobs", body)
    assert (response.status_code, response.json()["field"]) == (status, field)
    assert not Job.objects.exists()


def test_a_wrong_content_type_says_which_are_right(api):
    response = api.client.post("/api/v1/workflows/invoice/jobs", json.dumps(TEXT), "text/plain")
    assert response.status_code == 415 and "application/json" in response.json()["detail"]


@pytest.mark.parametrize(
    "output",
    ['{"n": NaN}', '{"n": 1e999}', '{"s": "a\\u0000"}', '{"s": "\\ud800"}', '{"x": ' + nested(40) + "}", "null"],
)
@pytest.mark.parametrize("as_raw_text", [False, True])
def test_the_same_from_a_model_is_quarantined(api, ollama, output, as_raw_text):
    sent = json.dumps(output) if as_raw_text else output
    checked = api.post("workflows/contract/checks", f'{{"input": {{"a": 1}}, "output": {sent}}}')
    assert (checked.status_code, checked.json()["status"]) == (200, "needs_review")
    ollama.say(output)
    api.post("workflows/contract/jobs", {"input": {"a": 1}})
    work_off()
    assert list(Job.objects.values_list("reasons", flat=True)) == [["type_change"]] * 2


def test_a_raw_nul_from_a_model_is_quarantined_not_mended(api, ollama):
    assert api.post("workflows/contract/checks", {"input": {}, "output": '{"s": "a\x00"}'}).json()["result"] is None
    ollama.say('{"s": "a\x00"}')
    api.post("workflows/contract/jobs", {"input": {"a": 1}})
    work_off()
    assert set(Job.objects.values_list("status", flat=True)) == {"needs_review"}


def test_a_check_makes_no_chat_call(api, ollama):
    response = api.post("workflows/contract/checks", {"input": {"a": 1}, "output": {"n": 2, "extra": 1}})
    assert (response.status_code, response.json()["result"], ollama.chats) == (200, {"n": 2}, [])


def test_an_idempotency_key_gives_the_same_job_and_refuses_another_body(api):
    key = {"Idempotency-Key": "row-1"}
    first, again = (api.post("workflows/invoice/jobs", TEXT, **key).json() for _ in range(2))
    other = api.post("workflows/invoice/jobs", {"input": {"text": "else"}}, **key)
    assert first["id"] == again["id"] and Job.objects.count() == 1
    assert (other.status_code, other.json()["field"]) == (422, "Idempotency-Key")


def test_wait_answers_202_at_its_end_and_200_once_judged(api):
    key = {"Idempotency-Key": "row-1"}
    assert api.post("workflows/invoice/jobs?wait=0.05", TEXT, **key).status_code == 202
    work_off()
    response = api.post("workflows/invoice/jobs?wait=30", TEXT, **key)
    assert (response.status_code, response.json()["result"]["total"]) == (200, "40.00")
    assert api.post("workflows/invoice/jobs?wait=nan", TEXT).json()["field"] == "wait"


def test_a_private_callback_is_refused_with_the_way_to_allow_it(api):
    response = api.post("workflows/invoice/jobs", TEXT | {"callback_url": "http://127.0.0.1:9/x?sig=secret"})
    assert response.status_code == 422
    assert "allowed_hosts" in response.json()["detail"] and "secret" not in response.json()["detail"]


def test_tokens_are_hashed_scoped_and_revocable(api, workflows):
    job = api.post("workflows/invoice/jobs", TEXT).json()
    secret = create_token("shop", [workflows[1]])
    shop = Api(secret)
    assert secret not in str(list(Token.objects.values()))
    assert shop.get("jobs").json()["items"] == []
    refused = (
        shop.get(f"jobs/{job['id']}"),
        shop.get("jobs", workflow="invoice"),
        shop.post("workflows/invoice/jobs", TEXT),
    )
    assert [response.status_code for response in refused] == [404] * 3
    assert shop.post("workflows/contract/jobs", {"input": {"a": 1}}).status_code == 202
    Token.objects.filter(name="shop").update(revoked_at=timezone.now())
    assert {shop.get("jobs").status_code, shop.post("workflows/contract/jobs", TEXT).status_code} == {401}
    assert Client().get("/api/v1/jobs").status_code == 401


def test_pages_give_each_job_once_and_filters_narrow_them(api):
    ids = [api.post(f"workflows/{slug}/jobs", TEXT).json()["id"] for slug in ("invoice", "contract") * 3]
    seen, cursor = [], ""
    while cursor is not None:
        page = api.get("jobs", limit=4, cursor=cursor).json()
        seen, cursor = seen + [job["id"] for job in page["items"]], page["next"]
    assert seen == ids

    def found(**filters):
        return [job["id"] for job in api.get("jobs", **filters).json()["items"]]

    assert found(workflow="invoice") == ids[::2]
    assert found(status="approved") == []
    assert found(updated_since=api.get(f"jobs/{ids[4]}").json()["updated_at"]) == ids[4:]
    assert api.get("jobs", cursor="x").json()["field"] == "cursor"


def test_a_pdf_is_read_and_the_same_file_again_is_a_duplicate(api):
    pdf = files.text_pdf()
    first, second = (upload(api, "a.pdf", pdf, metadata='{"n": 1}').json()["id"] for _ in range(2))
    work_off()
    first, second = (api.get(f"jobs/{id}").json() for id in (first, second))
    assert (first["status"], first["metadata"]) == ("approved", {"n": 1})
    assert (second["status"], second["duplicate_of"]) == ("needs_review", first["id"])


def test_the_same_number_from_the_same_seller_is_a_duplicate(api):
    text = TEXT["input"]["text"]
    for variant in (text, text.replace("Corner Print Shop", "CORNER PRINT SHOP"), text.replace("5521", "5522")):
        api.post("workflows/invoice/jobs", {"input": {"text": variant}})
        work_off()
    assert list(Job.objects.order_by("created_at").values_list("reasons", flat=True)) == [[], ["duplicate"], []]


def test_an_email_makes_a_job_per_document_and_a_broken_one_is_held_with_its_cause(api):
    attachments = {"good.pdf": files.text_pdf(), "locked.pdf": files.encrypted_pdf()}
    first = upload(api, "mail.eml", files.email("See attached", "Invoices", attachments=attachments)).json()
    work_off()
    (locked,) = (api.get(f"jobs/{id}").json() for id in first["related"])
    assert api.get(f"jobs/{first['id']}").json()["status"] == "approved"
    assert locked["status"] == "needs_review" and "password" in locked["findings"][0]["message"].lower()


def test_files_that_cannot_be_read_are_refused(api):
    refused = upload(api, "a.pdf", b""), upload(api, "a.pdf", files.encrypted_pdf()), upload(api, "a", b"x", "contract")
    assert {(response.status_code, response.json()["field"]) for response in refused} == {(422, "file")}
    assert upload(api, "a.pdf", b"%PDF-" + b"0" * 26 * 1024**2).status_code == 413


def test_health_and_docs_need_no_token(client):
    assert [client.get(path).status_code for path in ("/healthz", "/api/v1/docs", "/api/v1/openapi.json")] == [200] * 3
    assert b"https://" not in client.get("/api/v1/docs").content


def test_no_depth_of_output_is_a_server_error(api):
    for depth in range(850, 1000, 7):
        body = f'{{"input": {{}}, "output": {nested(depth)}}}'
        assert api.post("workflows/contract/checks", body, **{"Idempotency-Key": str(depth)}).status_code in (200, 422)
