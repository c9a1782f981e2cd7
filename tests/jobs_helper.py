"""Making jobs in tests, through the real code, without a worker process."""

from reviewqueue.delivery.sending import send_next
from reviewqueue.jobs import leases
from reviewqueue.jobs.intake import Submission, submit
from reviewqueue.jobs.work import process


def work_off():
    """Do what the workers would: run every due job, then send every due callback."""
    for lane in leases.LANES:
        for workflow in leases.workflows_with_work(lane):
            while job := leases.claim(workflow.id, lane):
                process(job)
    while send_next():
        pass


def run_job(workflow, input=None, **submission):
    job, _ = submit(workflow, Submission(input, **submission))
    work_off()
    job.refresh_from_db()
    return job


def check_job(workflow, input, output, **submission):
    job, _ = submit(workflow, Submission(input, is_check=True, output=output, **submission))
    process(job)
    return job
