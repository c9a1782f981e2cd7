"""Every URL, by GET and POST, as each sort of visitor. A URL with no line in `RULES` fails."""

import re
from typing import NamedTuple
from uuid import uuid4

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver

from reviewqueue.accounts.invitations import invite
from reviewqueue.accounts.models import Invitation, Role, Token
from reviewqueue.accounts.tokens import create_token
from reviewqueue.delivery.models import Channel, Topic
from reviewqueue.jobs.intake import Upload
from reviewqueue.setup.exports.batches import make_batch
from reviewqueue.workflows.kinds import Lesson
from reviewqueue.workflows.lessons import keep_lessons
from tests import files
from tests.jobs_helper import run_job
from tests.pages import signed_in

PRIVATE = "Zanzibar"  # in the name of everything that belongs to the workflow
SIGNED_IN, SUPERUSER = 0, Role.ADMIN + 1
PUBLIC, TOKEN = "public", "token"
# Looking at an item claims it, and the drift summary catches up on its counts. No GET may write anything else.
HARMLESS_WRITE = re.compile(r'django_session|review_claim|insights_(uncounted|tally)|SET "touched" = true WHERE')


class Needs(NamedTuple):
    role: int
    to_post: int = 0
    anywhere: bool = False  # in any workflow: the page lists the visitor's own


def each(rule, names):
    return dict.fromkeys(names.split(), rule)


RULES = {
    **each(PUBLIC, "sign_in join reset_password healthz api:openapi-json api:openapi-view api:api-root"),
    **each(TOKEN, "metrics api:create_job api:create_check api:get_job api:list_jobs api:drift"),
    **each(Needs(SIGNED_IN, anywhere=True), "sign_out account queue queue_count next undo drift export_choice"),
    **each(Needs(Role.REVIEWER, anywhere=True), "bulk submit_choice"),
    **each(Needs(Role.ADMIN, anywhere=True), "workflows people tokens status"),
    **each(Needs(Role.VIEWER), "item_wait item_file item_page item_page_text export export_results batch"),
    "item": Needs(Role.VIEWER, to_post=Role.REVIEWER),
    **each(Needs(Role.REVIEWER), "item_reject item_rerun item_split item_skip item_claim item_posted item_assign"),
    **each(Needs(Role.REVIEWER), "item_comment submit add_typed add_files add_table lot make_batch"),
    **each(Needs(Role.ADMIN), "workflow versions version edit_version activate proof shadow_run cases erase"),
    **each(Needs(Role.ADMIN), "lessons lesson remove_lesson delivery test_endpoint replace_secret resend resend_all"),
    **each(Needs(Role.ADMIN), "person withdraw_invitation revoke_token"),
    "delete_workflow": Needs(SUPERUSER),
    **each(Needs(SUPERUSER, anywhere=True), "kinds new_workflow reset_link remove_samples"),
    **each(Needs(SUPERUSER, anywhere=True), "channels channel test_channel remove_channel"),
}


def routes(patterns, prefix="", namespace=""):
    for entry in patterns:
        route = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, route, f"{entry.namespace}:" if entry.namespace else namespace)
        else:
            yield f"{namespace}{entry.name}", route


ROUTES = list(routes(get_resolver().url_patterns))


@pytest.fixture
def path_of(make_workflow, make_user, ollama, receiver):
    """Fills a route with things of one shop. Only questions have lessons to edit, and only invoices have pages."""

    def fill(name, route):
        kind = "faq" if name == "lesson" else "invoice"
        shop = make_workflow(kind, slug="shop", name=PRIVATE, endpoint=receiver.url, allowed_hosts=["127.0.0.1"])
        member = make_user(f"{PRIVATE}-member", shop, Role.ADMIN)
        receiver.status = 410
        keep_lessons(shop, [Lesson("key", {"line": PRIVATE}, PRIVATE)])
        create_token(PRIVATE, [shop])
        url = receiver.url.replace("http", "json")
        keys = {"pk": member.id, "slug": "shop", "number": 1, "kind": "faq", "lot": "0" * 24, "format": "csv"}
        keys |= {"batch": uuid4(), "secret": invite(member, Role.VIEWER, [shop], note=PRIVATE)}
        if kind == "invoice":
            run_job(shop, {"text": f"{PRIVATE} Ltd\nInvoice No: 5521\nDate: 23 March 2026\nTotal EUR 40.00"})
            make_batch(shop, actor=PRIVATE)
            keys["job"] = run_job(shop, file=Upload(f"{PRIVATE}.pdf", files.text_pdf([f"A letter from {PRIVATE}"]))).id
        owners = {
            "/knowledge/": shop.lessons.first(),
            "/delivery/": shop.deliveries.first(),
            "/invitations/": Invitation.objects.get(),
            "tokens/": Token.objects.get(),
            "notifications/": Channel.objects.create(name=PRIVATE, url=url, topics=[Topic.DRIFT], workflow=shop),
        }
        keys["pk"] = next((row.id for part, row in owners.items() if part in route), member.id)
        if name == "reset_password":
            keys["secret"] = default_token_generator.make_token(member)
        route = re.sub(r"<(uuid:)?id>|<uuid:pk>", "<job>", route)
        return shop, "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(keys[found[1]]), route)

    return fill


class Visit(NamedTuple):
    status: int
    location: str
    shows_private: bool
    writes: list[str]


def visit(user, method, path, **headers):
    """Undone afterwards, so that every visitor meets the same state."""
    with transaction.atomic():
        client = signed_in(user) if user else Client()
        with CaptureQueriesContext(connection) as queries:
            response = client.generic(method, path, "{}", "application/json", headers=headers)
            shown = response.getvalue() + str(response.headers).encode()
        transaction.set_rollback(True)
    writes = [query["sql"] for query in queries if re.match(r"\s*(INSERT|UPDATE|DELETE)", query["sql"])]
    lasting = [sql for sql in writes if not HARMLESS_WRITE.search(sql[:80])]
    return Visit(response.status_code, response.get("Location", ""), PRIVATE.encode() in shown, lasting)


def test_every_url_has_a_rule_and_every_rule_a_url():
    assert sorted(name for name, _ in ROUTES) == sorted(RULES)


@pytest.mark.parametrize(("name", "route"), ROUTES, ids=[name for name, _ in ROUTES])
def test_each_visitor_gets_what_their_role_allows(name, route, path_of, make_user, make_workflow):
    rule, (shop, path) = RULES[name], path_of(name, route)
    elsewhere, root = make_workflow("lead"), make_user("root", superuser=True)
    if rule == PUBLIC:
        seen = visit(None, "GET", path)
        assert seen.status in (200, 404, 405) and not seen.writes and seen.shows_private <= ("secret" in route)
        return
    if rule == TOKEN:
        check_token_url(path, root, create_token("elsewhere", [elsewhere]), is_of_shop="<" in route)
        return
    # Each with their role in the shop, and their highest anywhere.
    visitors = [(make_user("nobody"), 0, 0), (make_user("outsider", elsewhere, Role.ADMIN), 0, Role.ADMIN)]
    visitors += [(make_user(role.label, shop, role), role, role) for role in Role] + [(root, SUPERUSER, SUPERUSER)]
    for method in ("GET", "POST"):
        stranger = visit(None, method, path)
        assert stranger.location.startswith("/sign-in/") and not stranger.writes
        if visit(root, method, path).status == 405:
            continue
        needed = max(rule.role, rule.to_post if method == "POST" else 0)
        for user, here, highest in visitors:
            seen, who = visit(user, method, path), f"{user} {method} {path}"
            is_allowed = (highest if rule.anywhere else here) >= needed
            assert seen.status not in (403, 404) if is_allowed else seen.status in (403, 404), who
            assert here or not seen.shows_private, who
            assert not seen.writes or (is_allowed and method == "POST"), who
            if highest and not here and not rule.anywhere:
                assert seen.status == 404, f"{who}: an outsider may not learn that it exists"


def check_token_url(path, root, foreign_token, *, is_of_shop):
    """A sign-in is no token, and a token reaches only its own workflows."""
    [method] = [method for method in ("GET", "POST") if visit(None, method, path).status != 405][:1]
    assert [visit(user, method, path).status for user in (None, root)] == [401, 401]
    seen = visit(None, method, path, Authorization=f"Bearer {foreign_token}")
    assert (seen.status, seen.shows_private, seen.writes) == (404 if is_of_shop else 200, False, [])
