import pytest
from playwright.sync_api import expect

from reviewqueue.insights import shadow
from reviewqueue.insights.sample_history import add_sample_history
from reviewqueue.workflows.models import Workflow
from reviewqueue.workflows.versions import add_version


@pytest.fixture
def admin(transactional_db, make_user):
    add_sample_history()
    return make_user("admin", superuser=True)


def test_the_page_reads_well_everywhere_and_leads_to_its_items(open_page, check_page, admin):
    for options in ({"dark": True}, {"phone": True}, {}):
        page = open_page(admin, **options)
        page.goto("/drift/")
        expect(page.get_by_label("Summary")).to_contain_text("from 0–1 to 0–100")
        check_page(page)
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_be_hidden()
    expect(page.get_by_label("All jobs").locator("rect").first).to_be_visible()
    page.emulate_media(media="screen")

    page.get_by_role("link", name="Range drift in “confidence”").click()
    expect(page.get_by_text("Charged twice").first).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="Week before", exact=True).click()
    expect(page.get_by_label("Summary")).to_contain_text("None broke its contract")
    page.get_by_role("button", name="Remove sample data").click()
    expect(page.get_by_text("No job was judged in this week.")).to_be_visible()


def test_a_draft_is_proved_on_its_page(open_page, check_page, admin, ollama):
    add_version(Workflow.objects.get(slug="sample-inbox"), {"threshold": 0.6})
    page = open_page(admin, phone=True)
    page.goto("/workflows/sample-inbox/versions/3/")
    expect(page.get_by_text("lets more of the known errors through")).to_be_visible()
    page.get_by_label("How many").fill("3")
    page.get_by_role("button", name="Start a shadow run").click()
    expect(page.get_by_text("0 of 3 past inputs")).to_be_visible()
    while shadow.step():
        pass
    expect(page.get_by_text("Finished: 3 of 3 inputs")).to_be_visible()
    check_page(page)
