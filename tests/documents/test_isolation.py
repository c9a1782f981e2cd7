import ctypes
import os
import time
from contextlib import closing

import psutil
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from reviewqueue.documents.document import TooLarge, Unreadable
from reviewqueue.documents.isolation import Isolated
from reviewqueue.documents.reading import inspect_file
from reviewqueue.jobs import intake
from reviewqueue.jobs.models import Job
from tests import files


@pytest.fixture
def isolated():
    with closing(Isolated(seconds=60)) as child:
        yield child


def test_answers_and_refusals_come_from_one_kept_child(isolated):
    child = isolated.call(os.getpid)
    assert isolated.call(print, "A library's chatter", flush=True) is None
    assert isolated.call(inspect_file, files.text_pdf()) == "application/pdf"
    with pytest.raises(TooLarge, match="100 pages"):
        isolated.call(inspect_file, files.text_pdf(*[["Page"]] * 101))
    assert isolated.call(os.getpid) == child != os.getpid()
    isolated.close()
    assert not psutil.pid_exists(child)


def test_a_file_that_never_opens_is_given_up():
    with closing(Isolated(seconds=1)) as isolated, pytest.raises(Unreadable, match="too long"):
        isolated.call(time.sleep, 60)


def test_a_fault_in_our_own_code_is_not_blamed_on_the_file(isolated):
    with pytest.raises(RuntimeError):
        isolated.call(int, "no number")


def test_a_native_crash_refuses_that_file_and_the_next_is_taken(api, make_workflow, monkeypatch):
    def send():
        return api.client.post("/api/v1/workflows/invoice/jobs", {"file": SimpleUploadedFile("a", files.text_pdf())})

    make_workflow("invoice")
    with monkeypatch.context() as patch:
        patch.setattr(intake, "inspect_file", Crash())
        refused = send()
    assert refused.status_code == 422 and "crashed the reader" in refused.text
    assert send().status_code == 202 and Job.objects.count() == 1


class Crash:
    """Reads from address 0 when the child unpickles it."""

    def __reduce__(self):
        return ctypes.string_at, (0,)
