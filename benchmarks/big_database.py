"""A large database, quickly. A few jobs go through the real guards, and SQL copies them with other names and numbers.

Jobs arrive evenly over a year. The open ones are among the latest, as in a real backlog.
"""

from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import Model

from reviewqueue.jobs import decisions
from reviewqueue.jobs.intake import Submission, submit
from reviewqueue.jobs.models import Attempt, Event, Finding, Job
from reviewqueue.jobs.work import process
from reviewqueue.review.models import SearchEntry
from reviewqueue.workflows.kinds import Json, get_recipe
from reviewqueue.workflows.models import Workflow
from reviewqueue.workflows.versions import create_workflow

CHUNK = 50_000
# In each copy these give way to text of the same length, so that spans stay right.
NUMBER, NAME = "70000000", "Zzyzx"
_NUMBER_OF = "(10000000 + n)::text"
_NAME_OF = "initcap(translate(lpad((n * 7919 %% 2000)::text, 5, '0'), '0123456789', 'bakorimelu'))"

_INVOICE = f"""{NAME} Supplies Ltd
14 Harbour Road, Leeds LS1 4AB

INVOICE
Invoice No: INV-{NUMBER}
Date: 23 March 2026
Due date: 22 April 2026
Bill to: Northfield Bakery

Paper bags, large       4     80.00
Cake boxes, white      10     70.00
Delivery                1     50.00

Subtotal                     200.00
VAT 20%                       40.00
Total GBP                    240.00
"""
_FIELDS = {"vendor": f"{NAME} Supplies Ltd", "invoice_number": f"INV-{NUMBER}", "invoice_date": "2026-03-23"} | {
    "due_date": "2026-04-22",
    "currency": "GBP",
    "subtotal": "200.00",
    "tax": "40.00",
    "total": "240.00",
    "tax_id": None,
}
_ORDER = {"text": f"Order {NUMBER} from {NAME}: please send three chairs. It is urgent."}
_ITEMS = {"items": [{"name": "chairs", "qty": 3}], "priority": "high"}
_REVIEW = {"text": f"The sourdough was still warm, and {NAME} at the counter was kind.", "rating": 5}
_REPLY = {"reply": "Warm sourdough is what we get up early for. See you again soon!"}


class Pattern(NamedTuple):
    slug: str
    kind: str
    input: Json
    output: Json
    done: int  # how many of each 100 finished jobs are like this
    open: int  # and of each 100 open ones


PATTERNS = [
    Pattern("big-invoices", "invoice", {"text": _INVOICE}, _FIELDS, 56, 0),
    Pattern("big-invoices", "invoice", {"text": _INVOICE}, _FIELDS | {"total": "288.00"}, 9, 50),
    Pattern("big-invoices", "invoice", {"text": _INVOICE}, _FIELDS | {"due_date": None}, 4, 19),
    Pattern("big-orders", "contract", _ORDER, _ITEMS, 22, 0),
    Pattern("big-orders", "contract", _ORDER, _ITEMS | {"reasoning": "They ask for chairs."}, 2, 0),
    Pattern("big-orders", "contract", _ORDER, _ITEMS | {"priority": "urgent"}, 1, 15),
    Pattern("big-replies", "review_reply", _REVIEW, _REPLY, 5, 15),
    Pattern("big-small-shop", "review_reply", _REVIEW, _REPLY, 1, 1),
]


def fill(jobs: int, open: int) -> dict[str, Workflow]:
    """Add so many jobs, `open` of them waiting for a person. Job n, from 1, carries the number 10,000,000 + n."""
    done, waiting = [], []
    for pattern in PATTERNS:
        for slots, share, finish in ((done, pattern.done, True), (waiting, pattern.open, False)):
            if share:
                slots += [_original(pattern, finish).id] * share
    first = Job.objects.count() - len({*done, *waiting})
    for start in range(0, jobs, CHUNK):
        with transaction.atomic(), connection.cursor() as cursor:
            values = {"first": first, "start": start + 1, "end": min(start + CHUNK, jobs), "jobs": jobs, "open": open}
            cursor.execute(_PLAN, values | {"done": done, "waiting": waiting})
            for statement in _copies():
                cursor.execute(statement, {})
            cursor.execute("DROP TABLE plan")
    Job.objects.filter(id__in=[*done, *waiting]).delete()
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE" if connection.in_atomic_block else "VACUUM ANALYZE")
    return {workflow.slug: workflow for workflow in Workflow.objects.filter(slug__startswith="big-")}


def _original(pattern: Pattern, finish: bool) -> Job:
    settings = get_recipe(pattern.kind).starter_settings | {"audit_share": 0}
    workflow = Workflow.objects.filter(slug=pattern.slug).first()
    workflow = workflow or create_workflow(pattern.slug, pattern.kind, settings)
    job, _ = submit(workflow, Submission(pattern.input, is_check=True, output=pattern.output))
    process(job)
    if finish and not job.is_decided:
        right = {"invoice": _FIELDS, "contract": _ITEMS}.get(pattern.kind, pattern.output)
        decisions.approve(job, right, actor="ops", learn=False)
        Job.objects.filter(id=job.id).update(tray="")
    job.identities.all().delete()  # or the next original would be its duplicate
    return job


# Every second job of the latest is open, unless more than half of all are.
_PLAN = """
    CREATE TEMPORARY TABLE plan AS
    SELECT n, at, nextval(pg_get_serial_sequence('jobs_attempt', 'id')) AS attempt,
        (lpad(to_hex((extract(epoch FROM at) * 1000)::bigint), 12, '0') || left(md5(n::text), 20))::uuid AS id,
        CASE WHEN back %% step = 0 AND back / step < %(open)s
            THEN (%(waiting)s::uuid[])[back / step * 37 %% 100 + 1]
            ELSE (%(done)s::uuid[])[(i + i / 100) * 37 %% 100 + 1] END AS original
    FROM generate_series(%(start)s::bigint, %(end)s) AS i, LATERAL (SELECT
        %(first)s + i AS n, %(jobs)s - i AS back, CASE WHEN %(open)s * 2 > %(jobs)s THEN 1 ELSE 2 END AS step,
        now() - interval '10 minutes' - interval '365 days' * ((%(jobs)s - i)::float / %(jobs)s) AS at) AS made
"""


def _copies() -> list[str]:
    of_job = "row.job_id = plan.original"
    later = "plan.at + (row.{0} - row.created_at)"
    return [
        _copy(
            Job,
            "row.id = plan.original",
            id="plan.id",
            attempt_id="plan.attempt",
            **{column: later.format(column) for column in ("updated_at", "overdue_at", "decided_at")},
        ),
        _copy(Attempt, of_job, id="plan.attempt", job_id="plan.id"),
        _copy(
            Finding,
            "row.attempt_id = (SELECT attempt_id FROM jobs_job WHERE id = plan.original)",
            attempt_id="plan.attempt",
        ),
        _copy(Event, of_job, job_id="plan.id"),
        _copy(SearchEntry, of_job, job_id="plan.id", terms=_TERMS),
        """INSERT INTO jobs_identity (workflow_id, key, job_id)
           SELECT workflow_id, md5(n::text) || md5(plan.id::text), plan.id FROM plan JOIN jobs_job USING (id)
           WHERE input::text LIKE '%%INVOICE%%'""",
    ]


_TERMS = f"""array_replace(array_replace(array_replace(row.terms,
    '{NUMBER}', {_NUMBER_OF}), '{NAME.lower()}', lower({_NAME_OF})),
    replace(plan.original::text, '-', ''), replace(plan.id::text, '-', ''))"""


def _copy(model: type[Model], join: str, **replaced: str) -> str:
    """Every other column is the original's, so a new column needs no change here."""
    fields: list[Any] = list(model._meta.concrete_fields)
    columns = {field.column: _renamed(field) for field in fields if not field.db_returning}
    columns |= replaced | ({"created_at": "plan.at"} if "created_at" in columns else {})
    table, names = model._meta.db_table, ", ".join(map(connection.ops.quote_name, columns))
    values = ", ".join(columns.values())
    return f"INSERT INTO {table} ({names}) SELECT {values} FROM plan JOIN {table} AS row ON {join} ORDER BY n"


def _renamed(field: Any) -> str:
    column, type = f'row."{field.column}"', field.db_type(connection)
    if field.name not in ("input", "given_output", "raw_output", "output", "headline"):
        return column
    return f"replace(replace({column}::text, '{NUMBER}', {_NUMBER_OF}), '{NAME}', {_NAME_OF})::{type}"
