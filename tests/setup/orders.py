"""A small workflow whose jobs pass or are held as a test wishes, with no model."""

from tests.jobs_helper import check_job

SETTINGS = {
    "schema": {
        "type": "object",
        "required": ["total"],
        "properties": {"total": {"type": "string"}, "id": {"type": "string"}},
    }
}


def passed(workflow, total="10.00", **submission):
    return check_job(workflow, {"text": "An order"}, {"total": total}, **submission)


def held(workflow, text="An order", **submission):
    return check_job(workflow, {"text": text}, {}, **submission)
