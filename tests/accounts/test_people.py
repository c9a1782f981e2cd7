import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from reviewqueue.accounts.invitations import accept, find_invitation, invite
from reviewqueue.accounts.models import Grant, Invitation, Role, Token
from reviewqueue.accounts.tokens import create_token
from tests.pages import element_text, send_form, signed_in, text_of

NEWCOMER = {"username": "newcomer", "password1": "purple ladder soup", "password2": "purple ladder soup"}


@pytest.fixture
def bakery(make_workflow):
    return make_workflow("review_reply", slug="bakery")


@pytest.fixture
def florist(make_workflow):
    return make_workflow("review_reply", slug="florist")


@pytest.fixture
def baker(make_user, bakery):
    return make_user("baker", bakery, Role.ADMIN)


def roles_of(name):
    return dict(Grant.objects.filter(user__username=name).values_list("workflow__slug", "role"))


def test_an_invitation_gives_its_role_once(baker, settings):
    settings.PUBLIC_URL = "http://testserver"
    made = send_form(signed_in(baker), "/people/", "Make an invitation")
    link = element_text(made, "link")
    assert link.startswith("http://testserver/join/") and b"data:image/svg+xml" in made.content
    assert link.split("/")[-2] not in str(Invitation.objects.values().get())
    assert send_form(Client(), link, "Join", NEWCOMER).wsgi_request.user.username == "newcomer"
    assert roles_of("newcomer") == {"bakery": Role.REVIEWER}
    assert Client().post(link, NEWCOMER | {"username": "second"}).status_code == 404


def test_a_link_that_no_phone_can_open_says_so(baker):
    page = signed_in(baker).get("/account/", headers={"Host": "127.0.0.1:8000"})
    assert "works only on the server itself" in text_of(page) and b"qr-code" not in page.content


def test_a_name_that_is_taken_does_not_spend_the_invitation(baker, bakery):
    link = f"/join/{invite(baker, Role.VIEWER, [bakery])}/"
    assert "already exists" in text_of(send_form(Client(), link, "Join", NEWCOMER | {"username": "BAKER"}))
    assert Invitation.objects.exists()


def test_someone_with_an_account_gains_the_role_and_loses_none(baker, bakery, florist, make_user):
    link = f"/join/{invite(make_user('root', superuser=True), Role.VIEWER, [bakery, florist])}/"
    send_form(signed_in(baker), link, "Accept as baker")
    assert roles_of("baker") == {"bakery": Role.ADMIN, "florist": Role.VIEWER}


def test_of_two_who_hold_one_invitation_the_second_gets_nothing(baker, bakery):
    secret = invite(baker, Role.VIEWER, [bakery])
    first, second = find_invitation(secret), find_invitation(secret)
    assert accept(first, User(username="first")) and not accept(second, User(username="second"))
    assert not User.objects.filter(username="second").exists()


@pytest.mark.parametrize(
    "end",
    [
        lambda: Invitation.objects.update(expires_at=timezone.now()),
        lambda: Grant.objects.update(role=Role.REVIEWER),
        lambda: User.objects.update(is_active=False),
    ],
    ids=["expired", "sender demoted", "sender shut out"],
)
def test_an_invitation_ends(baker, bakery, end):
    secret = invite(baker, Role.ADMIN, [bakery])
    end()
    assert Client().post(f"/join/{secret}/", NEWCOMER).status_code == 404


def test_an_admin_gives_no_more_than_they_have(baker, bakery, florist, make_user):
    client = signed_in(baker)
    for path, button in (("/people/", "Make an invitation"), ("/tokens/", "Make a token")):
        send_form(client, path, button, {"name": "n8n", "workflows": florist.id})
        send_form(client, path, button, {"name": "n8n", "workflows": None, "everything": "on"})
    assert not Invitation.objects.exists() and not Token.objects.exists()
    clerk = make_user("clerk", bakery)
    wishes = {f"role_{bakery.id}": Role.VIEWER, f"role_{florist.id}": Role.ADMIN, "is_superuser": "on"}
    send_form(client, f"/people/{clerk.id}/", "Save", wishes)
    assert roles_of("clerk") == {"bakery": Role.VIEWER}
    assert not User.objects.filter(is_superuser=True).exists()


def test_an_admin_sees_nothing_of_another_shop(baker, bakery, florist, make_user):
    stranger, shared = make_user("stranger", florist, Role.ADMIN), make_user("shared", bakery)
    Grant.objects.create(user=shared, workflow=florist, role=Role.VIEWER)
    invite(stranger, Role.VIEWER, [florist], note="florist's helper")
    (
        create_token("florist's", [florist]),
        create_token("florist's too", [florist, bakery]),
        create_token("florist's all"),
    )
    client = signed_in(baker)
    seen = " ".join(text_of(client.get(path)) for path in ("/people/", f"/people/{shared.id}/", "/tokens/"))
    assert "shared" in seen and "florist" not in seen and "stranger" not in seen
    assert client.get(f"/people/{stranger.id}/").status_code == 404
    assert client.post(f"/people/invitations/{Invitation.objects.get().id}/withdraw/").status_code == 404
    assert {client.post(f"/tokens/{token.id}/revoke/").status_code for token in Token.objects.all()} == {404}


def test_taking_access_away_counts_at_once_but_not_for_oneself(baker, bakery, make_user):
    root, device = make_user("root", superuser=True), signed_in(baker)
    send_form(signed_in(root), f"/people/{baker.id}/", "Save", {f"role_{bakery.id}": 0})
    assert device.get("/workflows/bakery/").status_code == 404
    send_form(signed_in(root), f"/people/{baker.id}/", "Save", {"is_active": None})
    assert device.get("/account/").status_code == 302
    assert signed_in(root).post(f"/people/{root.id}/").status_code == 403


def test_a_token_is_shown_once_reaches_its_workflows_and_can_be_revoked(baker, florist):
    client = signed_in(baker)
    secret = element_text(send_form(client, "/tokens/", "Make a token", {"name": "n8n"}), "secret")
    assert secret not in text_of(client.get("/tokens/"))

    def send(slug):
        caller = Client(headers={"Authorization": f"Bearer {secret}"})
        return caller.post(f"/api/v1/workflows/{slug}/jobs", {"input": {"rating": 5}}, "application/json").status_code

    assert (send("bakery"), send("florist")) == (202, 404)
    send_form(client, "/tokens/", "Revoke")
    assert send("bakery") == 401
