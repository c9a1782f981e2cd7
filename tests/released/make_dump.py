"""Writes this version's fixture: a database with every kind of record, and how the API shows it.

Run it once after a release that changes the schema: `./run test tests/released/make_dump.py`. Never redo an old one.
"""

import json
import zipfile
from importlib.metadata import version
from pathlib import Path

from django.apps import apps
from django.db import connection
from django.utils import timezone

from guards.kinds import NAMES
from reviewqueue import config
from reviewqueue.accounts.invitations import invite
from reviewqueue.accounts.models import Role
from reviewqueue.accounts.tokens import create_token
from reviewqueue.delivery.models import Channel
from reviewqueue.delivery.notifications import notify
from reviewqueue.insights import alerts, shadow
from reviewqueue.insights.tally.rollup import catch_up
from reviewqueue.jobs import decisions
from reviewqueue.jobs.intake import Submission, Upload, submit
from reviewqueue.local import backups, postgres
from reviewqueue.operations import erasure, pulses
from reviewqueue.review import claims, pending, team
from reviewqueue.review.models import Action, Pending
from reviewqueue.setup.exports.batches import make_batch
from reviewqueue.workflows.kinds import Lesson, get_recipe
from reviewqueue.workflows.lessons import keep_lessons
from reviewqueue.workflows.models import Embedding
from reviewqueue.workflows.versions import add_version
from tests import files
from tests.conftest import Api
from tests.jobs_helper import check_job, run_job, work_off

PRINTED = "Corner Print Shop\nInvoice No: {}\nDate: 03/04/2026\nTotal 40.00"


def test_write_the_fixture(transactional_db, ollama, receiver, make_workflow, make_user, settings, tmp_path):
    workflows = {kind: make_workflow(kind, get_recipe(kind).starter_settings) for kind in NAMES}
    invoices = workflows["invoice"]
    admin, reviewer = make_user("admin", superuser=True), make_user("reviewer", invoices)
    Channel.objects.create(name="ops", url="json://127.0.0.1:9/", service="JSON", topics=["drift"])
    invite(admin, Role.VIEWER, [invoices], note="accounts")
    create_token("invoices only", [invoices])
    for workflow in workflows.values():
        run_job(workflow, workflow.recipe.samples[0], metadata={"note": "Müller's 发票"})
    check_job(workflows["triage"], {"subject": "Bill", "body": "Charged twice"}, {"category": "x", "why": "y"})
    keep_lessons(workflows["faq"], [workflows["faq"].recipe.lesson_from_row(None, {"line": "We ship to Norway."})])
    keep_lessons(workflows["triage"], [Lesson("retired", {"text": "Hello", "category": "spam"})])
    keep_lessons(workflows["triage"], [Lesson("retired", None)])

    invoices.endpoint, invoices.allowed_hosts = receiver.url, ["127.0.0.1"]
    invoices.save()
    run_job(invoices, file=Upload("invoice.pdf", files.text_pdf()), idempotency_key="a-file")
    corrected, rejected, erased, opened, undoable = (
        run_job(invoices, {"text": PRINTED.format(n)}) for n in range(51, 56)
    )
    decisions.approve(corrected, corrected.output | {"invoice_date": "2026-04-03"}, actor="reviewer")
    make_batch(invoices, actor="admin")
    work_off()
    decisions.approve(corrected, corrected.output | {"invoice_date": "2026-03-04"}, actor="reviewer")
    for job in (rejected, erased):
        decisions.reject(job, "Not ours", actor="reviewer")
    erasure.erase(erased, actor="admin")
    team.assign(opened, reviewer, actor="admin")
    claims.open_item(opened, reviewer)
    pending.begin(admin, [Pending(job=undoable, stamp=undoable.stamp, action=Action.REJECT, reason="Paid twice")])
    shadow.start(add_version(invoices, {"date_order": "DMY"}), 2, live_inputs=False)
    shadow.step()
    catch_up()
    alerts.announce_first_mismatches()
    check_job(workflows["contract"], {"text": "Two desks"}, "not JSON")
    submit(invoices, Submission({"text": PRINTED.format(56)}))
    notify(str(timezone.now()), "drift", "A title", "A body")
    pulses.note_scheduler()
    Embedding.objects.exclude(key=Embedding.objects.first().key).delete()  # all alike, and large

    token = create_token("all")
    ours = [model for model in apps.get_models() if model.__module__.startswith("reviewqueue.")]
    rows = {model._meta.db_table: model.objects.count() for model in ours}
    assert all(rows.values()), rows
    name = Path(__file__).parent / version("reviewqueue")
    shown = {"token": token, "rows": rows, "jobs": Api(token).get("jobs").json()["items"]}
    with Path(f"{name}.json").open("x") as file:
        print(json.dumps(shown, indent=1), file=file)
    url = f"{postgres.Postgres(config.home()).url.rpartition('/')[0]}/{connection.settings_dict['NAME']}"
    backups.write_backup(url, tmp_path / "backup.zip")
    Path(f"{name}.sql").write_bytes(zipfile.ZipFile(tmp_path / "backup.zip").read(backups.DUMP))
