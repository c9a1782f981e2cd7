import pytest

from tests.insights.helpers import SORTING, signed_in, text_of


@pytest.fixture
def sorting(make_workflow):
    return make_workflow("contract", SORTING, slug="sorting")


@pytest.fixture
def admin(make_user):
    return make_user("admin", superuser=True)


@pytest.fixture
def drift_page(admin):
    return lambda **query: text_of(signed_in(admin).get("/drift/", query))
