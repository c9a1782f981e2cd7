import pytest

from guards.kinds import NAMES
from reviewqueue.jobs.models import Job
from reviewqueue.workflows.kinds import get_recipe
from tests.jobs_helper import check_job, run_job


@pytest.mark.parametrize("look", [{}, {"phone": True, "dark": True}], ids=["desktop-light", "phone-dark"])
def test_every_kinds_page_and_the_queue_are_accessible(open_page, check_page, make_user, make_workflow, ollama, look):
    page = open_page(make_user("ops", superuser=True), **look)
    page.goto("/")
    check_page(page)
    for kind in NAMES:
        recipe = get_recipe(kind)
        workflow = make_workflow(kind, recipe.starter_settings | {"review_all": True})
        run_job(workflow, recipe.samples[0])
    check_job(workflow, recipe.samples[0], "{")
    for path in ["/", "/?tab=all", *(f"/items/{job.id}/" for job in Job.objects.all())]:
        page.goto(path)
        check_page(page)
