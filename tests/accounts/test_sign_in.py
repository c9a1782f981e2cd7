from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from reviewqueue.accounts.users import ensure_first_admin, reset_password
from tests.pages import element_text, send_form, signed_in, text_of

PASSWORD = "correct horse battery"
NEW = {"new_password1": "purple ladder soup", "new_password2": "purple ladder soup"}


def sign_in(name, password=PASSWORD, forwarded="", **fields):
    data = {"username": name, "password": password, **fields}
    return Client().post("/sign-in/", data, headers={"X-Forwarded-For": forwarded})


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def test_a_name_is_taken_in_any_case_and_the_sign_in_lasts(make_user):
    make_user("owner")
    assert sign_in("Owner", stay="on").cookies["sessionid"]["max-age"] == 90 * 24 * 3600
    assert sign_in("owner").cookies["sessionid"]["max-age"] == ""


def test_next_stays_on_this_site(make_user):
    make_user("owner")
    assert sign_in("owner", next="/export/").url == "/export/"
    assert sign_in("owner", next="https://example.com/").url == "/"


def test_five_failures_lock_that_name_for_a_while(make_user):
    make_user("owner"), make_user("clerk")
    assert [sign_in(name, "wrong").status_code for name in ("owner", "Owner", "OWNER", "oWner", "owner ")] == [
        *[200] * 4,
        429,
    ]
    assert "Too many tries" in text_of(sign_in("owner"))
    assert sign_in("clerk").status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in("owner").status_code == 302


@pytest.mark.parametrize(("proxies", "elsewhere"), [(0, 429), (1, 302)])
def test_only_what_our_own_proxy_says_of_an_address_counts(make_user, settings, proxies, elsewhere):
    settings.PROXIES = proxies
    make_user("owner")
    for claimed in range(5):
        sign_in("owner", "wrong", f"192.0.2.{claimed}, 198.51.100.1")
    assert sign_in("owner", forwarded="192.0.2.99, 198.51.100.1").status_code == 429
    assert sign_in("owner", forwarded="198.51.100.2").status_code == elsewhere


@pytest.mark.parametrize("name", ["a\x00b", "x" * 1000, ""])
def test_an_odd_name_is_only_wrong(db, name):
    assert sign_in(name).status_code == 200


def test_changing_the_password_signs_other_devices_out(make_user):
    user = make_user("owner")
    desk, phone = signed_in(user), signed_in(user)
    weak = {"old_password": PASSWORD, "new_password1": "1234567890", "new_password2": "1234567890"}
    assert "too common" in text_of(send_form(desk, "/account/", "Change password", weak))
    send_form(desk, "/account/", "Change password", {"old_password": PASSWORD, **NEW})
    assert is_signed_in(desk) and not is_signed_in(phone)


def test_a_reset_link_works_once_and_ends_a_lock_out(make_user):
    user, root = make_user("owner"), signed_in(make_user("root", superuser=True))
    link = element_text(root.post(f"/people/{user.id}/reset/"), "link")
    for _ in range(5):
        sign_in("owner", "wrong")
    assert Client().get(link).status_code == 200  # a mail scanner
    send_form(phone := Client(), link, "Save and sign in", NEW)
    assert is_signed_in(phone)
    assert Client().post(link, NEW).status_code == 404
    assert sign_in("owner", NEW["new_password1"]).status_code == 302


def test_the_first_admin_is_made_once_and_can_be_given_a_new_password(db):
    name, first = ensure_first_admin()
    assert ensure_first_admin() is None
    assert sign_in(name, first).status_code == 302
    second = reset_password(User.objects.get(username=name))
    assert (sign_in(name, first).status_code, sign_in(name, second).status_code) == (200, 302)
