from reviewqueue.jobs.intake import Upload
from reviewqueue.jobs.models import Job
from tests.files import text_pdf
from tests.forms import page_of, text_of
from tests.jobs_helper import run_job, work_off
from tests.review.helpers import approve, end_undo_window, held_invoice, invoice_lines


def test_the_original_is_only_a_download_and_pages_are_our_own_pictures(first, invoices, ollama):
    data = text_pdf(invoice_lines(1))
    job = run_job(invoices, file=Upload('a"\r\n<b>.html', data))
    download, picture = first.get(f"/items/{job.id}/file/"), first.get(f"/items/{job.id}/pages/1/")
    assert (download.content, download["Content-Type"]) == (data, "application/octet-stream")
    assert download["Content-Disposition"].startswith("attachment;")
    assert (picture["Content-Type"], picture.content[:2]) == ("image/jpeg", b"\xff\xd8")
    assert first.get(f"/items/{job.id}/pages/1/", headers={"If-None-Match": picture["ETag"]}).status_code == 304
    assert [first.get(f"/items/{job.id}/pages/{number}/").status_code for number in (0, 2)] == [404, 404]
    assert first.get(f"/items/{job.id}/pages/1/text/?box=wide").status_code == 400


def test_a_file_of_several_invoices_is_split_by_page(first, invoices, ollama):
    data = text_pdf(invoice_lines(1001), ["Terms of sale"], invoice_lines(1002))
    whole = run_job(invoices, file=Upload("post.pdf", data), metadata={"row": 7})
    assert "A new document begins here" in text_of(first.get(f"/items/{whole.id}/"))
    for _ in range(2):  # a double submit splits once
        first.post(f"/items/{whole.id}/split/", {"stamp": whole.stamp, "start": ["2", "0", "9"]})
    work_off()
    whole.refresh_from_db()
    parts = [Job.objects.get(id=id) for id in whole.related]
    assert (whole.status, Job.objects.count()) == ("rejected", 3)
    assert [(part.file.name, part.status, part.output["invoice_number"], part.metadata) for part in parts] == [
        ("post (pages 1-2).pdf", "approved", "1001", {"row": 7}),
        ("post (page 3).pdf", "approved", "1002", {"row": 7}),
    ]


def test_a_duplicate_links_to_the_earlier_one(first, invoices):
    earlier, duplicate = held_invoice(invoices), held_invoice(invoices)
    links = page_of(first.get(f"/items/{duplicate.id}/")).xpath("//*[@id='verdict']//a/@href")
    assert links == [f"/items/{earlier.id}/"]


def test_the_page_names_the_learned_rules_that_were_used(first, invoices, ollama):
    def ambiguous(number):
        text = f"Tidewater Web Care Ltd\nInvoice No: {number}\nDate: 03/04/2026\nTotal $180.00"
        return run_job(invoices, {"text": text})

    approve(first, ambiguous(1001), invoice_date="4 March 2026")
    end_undo_window()
    invoices.refresh_from_db()
    assert "Learned rule used: Tidewater Web Care Ltd" in text_of(first.get(f"/items/{ambiguous(1002).id}/"))
