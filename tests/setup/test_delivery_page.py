import pytest
from standardwebhooks import Webhook

from reviewqueue.accounts.models import Role
from reviewqueue.workflows.models import Workflow
from tests.jobs_helper import work_off
from tests.pages import send_form, signed_in, text_of
from tests.setup import orders

PAGE = "/workflows/contract/delivery/"


@pytest.fixture
def workflow(make_workflow, receiver):
    return make_workflow("contract", orders.SETTINGS, endpoint=receiver.url, allowed_hosts=["127.0.0.1"])


@pytest.fixture
def admin(make_user, workflow):
    return signed_in(make_user("admin", workflow, Role.ADMIN))


def test_only_a_superuser_allows_a_private_host(admin, make_user, receiver):
    Workflow.objects.update(endpoint="", allowed_hosts=[])
    wish, root = {"endpoint": receiver.url, "allowed_hosts": "127.0.0.1"}, signed_in(make_user("root", superuser=True))
    assert "is a private address" in text_of(send_form(admin, PAGE, "Save", wish))
    assert "no http://" in text_of(send_form(root, PAGE, "Save", wish | {"allowed_hosts": receiver.url}))
    assert Workflow.objects.get().allowed_hosts == []
    send_form(root, PAGE, "Save", wish)
    send_form(admin, PAGE, "Save", {"endpoint": f"{receiver.url}/new"})
    assert Workflow.objects.values_list("endpoint", "allowed_hosts").get() == (f"{receiver.url}/new", ["127.0.0.1"])


def test_a_test_callback_is_signed_with_the_current_secret_and_is_no_job(admin, workflow, receiver):
    send_form(admin, PAGE, "Replace it")
    assert "took the test" in text_of(admin.post(f"{PAGE}test/", follow=True))
    [call], secret = receiver.calls, Workflow.objects.get().secret
    assert secret != workflow.secret and Webhook(secret).verify(call.body, call.headers)["type"] == "test"
    receiver.status = 500
    assert "did not get through. HTTP 500" in text_of(admin.post(f"{PAGE}test/", follow=True))


@pytest.mark.parametrize("button", ["Send again", "Send all again"])
def test_a_failed_delivery_is_listed_and_sent_again(admin, workflow, receiver, button):
    receiver.status = 410
    orders.passed(workflow)
    work_off()
    assert "Given up HTTP 410" in text_of(admin.get(PAGE)) and "Deliveries failed" in text_of(admin.get("/workflows/"))
    receiver.status = 200
    send_form(admin, PAGE, button)
    work_off()
    assert [call.status for call in receiver.calls] == [410, 200] and "not delivered" not in text_of(admin.get(PAGE))


def test_mending_the_endpoint_sends_what_waited_at_once(admin, workflow, receiver):
    receiver.status = 404
    orders.passed(workflow)
    work_off()
    receiver.status = 200
    send_form(admin, PAGE, "Save", {"endpoint": f"{receiver.url}/mended"})
    work_off()
    assert receiver.calls[-1].path == "/mended"
