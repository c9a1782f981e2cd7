from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.http import QueryDict
from django.utils import timezone

from reviewqueue.accounts.models import Role
from reviewqueue.jobs.models import Job
from reviewqueue.review import claims, pending
from reviewqueue.review.filters import Filters
from reviewqueue.review.models import Claim, Pending
from reviewqueue.review.tabs import TABS
from tests.forms import form_of, text_of
from tests.review.helpers import approve, held_order, ids, listed, signed_in


def opened(response):
    return response.url.split("/")[2]


def test_opening_claims_an_item_until_the_lease_ends(first, second, orders):
    job = held_order(orders)
    first.get(f"/items/{job.id}/")
    assert Job.objects.get().touched and Job.objects.get().updated_at == job.updated_at
    assert "first has it open" in text_of(second.get("/"))
    refused = approve(second, job, count="2")
    assert "first has this item open" in text_of(refused) and form_of(refused)["field.count"] == "2"
    assert not Pending.objects.exists()
    Claim.objects.update(expires_at=timezone.now())
    assert approve(second, job, count="2").status_code == 302


def test_a_claim_can_be_taken_over_but_a_heartbeat_does_not_take_it_back(first, second, orders):
    url = f"/items/{held_order(orders).id}/"
    first.get(url)
    second.post(f"{url}claim/", {"force": ""})
    assert "second has this item open" in text_of(first.post(f"{url}claim/", headers={"HX-Request": "true"}))


def test_a_viewer_claims_nothing(make_user, orders):
    signed_in(make_user("viewer", orders, Role.VIEWER)).get(f"/items/{held_order(orders).id}/")
    assert not Claim.objects.exists() and not Job.objects.get().touched


def test_next_passes_over_what_others_have_or_are_assigned(first, second, orders):
    taken, assigned, free = (held_order(orders) for _ in range(3))
    second.get(f"/items/{taken.id}/")
    first.post(f"/items/{assigned.id}/assign/", {"assignee": "second"})
    assert opened(first.get("/next/")) == str(free.id)
    assert listed(second, "?assignee=me") == listed(first, "?assignee=second") == ids(assigned)
    assert listed(first, "?assignee=none") == ids(taken, free)


def test_skip_goes_on_and_comes_round_again(first, orders):
    jobs = [held_order(orders) for _ in range(3)]
    assert [opened(first.post(f"/items/{job.id}/skip/")) for job in jobs] == ids(*jobs[1:], jobs[0])


def test_only_a_reviewer_of_the_workflow_can_be_assigned(first, make_user, orders):
    make_user("viewer", orders, Role.VIEWER)
    make_user("outsider")
    url = f"/items/{held_order(orders).id}/assign/"
    assert [first.post(url, {"assignee": name}).status_code for name in ("viewer", "outsider")] == [400, 400]


def test_a_comment_is_text_in_the_history(first, second, orders):
    job = held_order(orders)
    first.post(f"/items/{job.id}/comment/", {"text": "<b>Ring them</b>\x00"})
    assert "<b>Ring them</b>" in text_of(second.get(f"/items/{job.id}/"))


def at_once(work, users):
    def run(user):
        try:
            return work(user)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(users)) as pool:
        return list(pool.map(run, users))


@pytest.mark.django_db(transaction=True)
def test_people_at_the_same_moment_never_share_an_item_or_both_decide_it(make_user, orders):
    users = [make_user(f"reviewer{number}", orders) for number in range(6)]
    jobs = [held_order(orders) for _ in users]
    taken = at_once(lambda user: claims.take_next(TABS["quarantined"], Filters(user, QueryDict())), users)
    assert sorted(taken) == sorted(job.id for job in jobs)

    Claim.objects.all().delete()
    wanted = {"job_id": jobs[0].id, "stamp": jobs[0].stamp, "action": "reject"}
    assert sum(map(len, at_once(lambda user: pending.begin(user, [Pending(**wanted)]), users))) == 1
