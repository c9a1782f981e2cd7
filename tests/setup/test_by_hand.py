import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from reviewqueue.jobs.models import Job
from reviewqueue.setup import uploads
from reviewqueue.workflows.kinds import get_recipe
from tests import files
from tests.jobs_helper import work_off
from tests.pages import send_form, signed_in, text_of

LOT = "0" * 24


@pytest.fixture
def reviewer_of(make_workflow, make_user):
    return lambda kind: signed_in(make_user("clerk", make_workflow(kind, get_recipe(kind).starter_settings)))


def send_table(client, kind, text):
    return send_form(client, f"/submit/{kind}/", "Add the rows", {"table": SimpleUploadedFile("a.csv", text.encode())})


def inputs():
    return [job.input for job in Job.objects.order_by("idempotency_key")]


def test_a_pasted_review_sent_twice_is_one_job_and_opens_once_drafted(reviewer_of, ollama):
    client = reviewer_of("review_reply")
    for _ in range(2):
        sent = client.post(f"/submit/review_reply/{LOT}/typed/", {"text": "Good.\r\nWarm.", "rating": "4"})
    assert inputs() == [{"text": "Good.\nWarm.", "rating": 4}]
    assert "0 of 1 done" in text_of(client.get(sent.url))
    work_off()
    assert client.get(sent.url).url == f"/items/{Job.objects.get().id}/"


def test_a_fault_keeps_what_was_typed(reviewer_of):
    page = text_of(send_form(reviewer_of("review_reply"), "/submit/review_reply/", "Add", {"text": "No stars given"}))
    assert "No stars given" in page and "required" in page and inputs() == []


@pytest.mark.parametrize(("typed", "input"), [("Two desks", {"text": "Two desks"}), ('{"qty": 2}', {"qty": 2})])
def test_an_input_of_any_shape_is_text_or_json(reviewer_of, typed, input):
    send_form(reviewer_of("contract"), "/submit/contract/", "Add", {"input": typed})
    assert inputs() == [input]


def test_a_table_makes_a_job_per_row_and_none_when_sent_again(reviewer_of):
    client, table = reviewer_of("review_reply"), "March\nID;STARS;Review;Name\n7;5;Good;Sam\n\n8;3;;\n8;3;;\n"
    assert "0 of 3 done" in text_of(send_table(client, "review_reply", table))
    assert "added before" in text_of(send_table(client, "review_reply", table.replace(";", ",")))
    assert inputs() == [{"text": "Good", "rating": 5, "author": "Sam"}, {"rating": 3}, {"rating": 3}]
    assert Job.objects.order_by("idempotency_key").first().metadata == {"ID": "7"}


def test_a_table_of_any_columns_below_titles_is_the_same_lot_as_the_clean_one(reviewer_of):
    client, table = reviewer_of("contract"), "item,qty,colour\nchair,3,red\ndesk,2,oak\n"
    assert "0 of 2 done" in text_of(send_table(client, "contract", f"Orders,March 2026\nGoods,,Looks\n{table}"))
    assert "added before" in text_of(send_table(client, "contract", table))
    assert inputs() == [{"item": "chair", "qty": "3", "colour": "red"}, {"item": "desk", "qty": "2", "colour": "oak"}]


def test_half_stars_may_have_a_decimal_comma(reviewer_of):
    send_table(reviewer_of("review_reply"), "review_reply", "text;rating\nGood;4,5")
    assert inputs() == [{"text": "Good", "rating": 4.5}]


def test_bad_rows_are_named_and_nothing_is_added(reviewer_of):
    page = text_of(send_table(reviewer_of("review_reply"), "review_reply", "text,rating\nGood,5\nOdd,9\n\nHm,five\n"))
    assert "Row 3: Stars “9”" in page and "Row 5: Stars “five”" in page and inputs() == []


def test_a_row_that_intake_refuses_takes_the_others_back(reviewer_of):
    page = text_of(send_table(reviewer_of("faq"), "faq", f"question,notes\nOpen?,\nPrice?,{'x' * 20_000}"))
    assert "Row 3: metadata" in page and inputs() == []


def test_reviews_whose_text_column_is_not_found_are_not_taken_as_stars_alone(reviewer_of):
    assert "names “Review”" in text_of(send_table(reviewer_of("review_reply"), "review_reply", "rating,words\n1,Awful"))


def test_one_bad_file_costs_no_other_and_an_email_counts_each_attachment(reviewer_of):
    pdf = files.text_pdf()
    mail = files.email("See attached.", "Invoices", attachments={"a.pdf": pdf, "b.pdf": files.text_pdf(["Other"])})
    named = {"one.pdf": pdf, "again.pdf": pdf, "empty.pdf": b"", "mail.eml": mail}
    sent = [SimpleUploadedFile(name, data) for name, data in named.items()]
    page = text_of(send_form(reviewer_of("invoice"), "/submit/invoice/", "Add the files", {"file": sent}))
    assert "empty.pdf was not added" in page and "0 of 3 done" in page


def test_an_upload_past_the_limit_is_refused_before_it_is_stored(reviewer_of, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_REQUEST_BYTES", 1000)
    file = SimpleUploadedFile("big.txt", b"x" * 2000)
    assert reviewer_of("invoice").post(f"/submit/invoice/{LOT}/files/", {"file": file}).status_code == 400
