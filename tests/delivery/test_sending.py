import socket

import pytest
from django.utils import timezone

from reviewqueue.delivery import outbox, sending
from reviewqueue.delivery.models import Delivery
from reviewqueue.delivery.transport import MAX_REPLY_BYTES, post_signed
from reviewqueue.jobs import decisions
from reviewqueue.workflows.models import new_secret
from tests.jobs_helper import check_job, work_off


@pytest.fixture
def job(make_workflow, receiver):
    workflow = make_workflow(
        "contract", {"schema": {"type": "object"}}, endpoint=receiver.url, allowed_hosts=["127.0.0.1"]
    )
    return check_job(workflow, {"a": 1}, {"n": 1})


def retry_now():
    Delivery.objects.update(due_at=timezone.now())
    work_off()


def post(url, allowed=("127.0.0.1",)):
    return post_signed(url, "{}", webhook_id="msg_1", secret=new_secret(), allowed_hosts=allowed)


def test_retries_back_off_under_one_id_until_accepted(job, receiver):
    for receiver.status in (500, 404, 409, 200):
        retry_now()
        work_off()  # the next try is not due yet
    assert len(receiver.calls) == 4
    assert len({(call.headers["webhook-id"], call.body) for call in receiver.calls}) == 1
    assert Delivery.objects.get().status == "delivered"
    assert sending.wait_after(1) <= 1 and 2800 < sending.wait_after(500) <= 3600


def test_it_gives_up_after_72_hours_and_can_be_resent(job, receiver):
    delivery = Delivery.objects.get()
    assert round((delivery.give_up_at - delivery.created_at).total_seconds() / 3600) == 72
    receiver.status = 500
    Delivery.objects.update(give_up_at=timezone.now())
    work_off()
    assert Delivery.objects.get().status == "failed"
    receiver.status = 200
    assert outbox.resend(Delivery.objects.all()) == 1
    work_off()
    assert Delivery.objects.get().status == "delivered"


@pytest.mark.parametrize(("status", "message"), [(410, ""), (409, 'The execution "7" has finished already.')])
def test_a_receiver_that_is_gone_for_good_is_not_tried_again(job, receiver, status, message):
    receiver.status, receiver.reply = status, {"message": message}
    work_off()
    assert Delivery.objects.get().status == "failed"


def test_a_correction_never_overtakes_or_is_overwritten_by_what_it_corrects(job, receiver):
    receiver.status = 500
    work_off()
    decisions.approve(job, {"n": 2}, actor="ops")
    receiver.status = 200
    work_off()
    assert len(receiver.calls) == 1
    retry_now()
    assert [call.job["revision"] for call in receiver.calls] == [1, 1, 2]
    assert outbox.resend(Delivery.objects.filter(revision=1)) == 0


def test_the_address_is_checked_again_when_sending(job, receiver):
    job.workflow.allowed_hosts = []
    job.workflow.save()
    work_off()
    assert receiver.calls == [] and "private address" in Delivery.objects.get().last_answer


def test_the_name_is_resolved_once_and_kept_as_the_host(receiver, monkeypatch):
    asked, real = [], socket.getaddrinfo

    def resolver(host, *args, **kwargs):
        asked.append(host)
        return real("127.0.0.1", *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolver)
    assert post(f"http://user:p%40ss@hooks.example:{receiver.server_port}/é?a=%2F", ["hooks.example"]).accepted
    (call,) = receiver.calls
    assert asked.count("hooks.example") == 1
    assert (call.headers["host"], call.path) == (f"hooks.example:{receiver.server_port}", "/%C3%A9?a=%2F")
    assert call.headers["authorization"] == "Basic dXNlcjpwQHNz"


def test_no_redirect_is_followed_and_the_reply_is_capped(receiver):
    receiver.status, receiver.reply_headers = 307, {"Location": f"{receiver.url}/elsewhere"}
    assert not post(receiver.url).accepted and len(receiver.calls) == 1
    receiver.status, receiver.reply = 500, "x" * 1_000_000
    assert len(post(receiver.url).body) == MAX_REPLY_BYTES


def test_a_slow_receiver_is_cut_off_and_its_query_is_not_repeated(receiver, settings):
    settings.CALLBACK_TIMEOUT_SECONDS, receiver.delay = 0.1, 2
    answer = post(f"{receiver.url}/?signature=secret")
    assert answer.status == 0 and "secret" not in answer.summary
