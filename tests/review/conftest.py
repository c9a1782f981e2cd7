import pytest

from tests.review.helpers import ORDERS, signed_in


@pytest.fixture(autouse=True)
def _long_undo_window(settings):
    settings.UNDO_SECONDS = 600  # the tests end it themselves


@pytest.fixture
def orders(make_workflow, receiver):
    return make_workflow("contract", ORDERS, "orders", endpoint=receiver.url, allowed_hosts=["127.0.0.1"])


@pytest.fixture
def invoices(make_workflow):
    return make_workflow("invoice")


@pytest.fixture
def first(make_user):
    return signed_in(make_user("first", superuser=True))


@pytest.fixture
def second(make_user):
    return signed_in(make_user("second", superuser=True))
