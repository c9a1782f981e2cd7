"""A person at the desk of a running installation, for tests of the whole stack."""

from playwright.sync_api import expect, sync_playwright

from tests.chromium import chromium_path


def correct_in_browser(url, admin_password, job_id, values):
    """Sign in as the first admin, type `values` by their fields' labels, and approve. The undo window then runs."""
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium_path()) as browser:
        page = browser.new_page()
        page.goto(f"{url}/items/{job_id}/")
        page.locator("[name=username]").fill("admin")
        page.locator("[name=password]").fill(admin_password)
        page.keyboard.press("Enter")
        for label, text in values.items():
            page.get_by_role("textbox", name=label, exact=True).fill(text)
        with page.expect_navigation():
            page.locator("#approve").click()
        if page.get_by_text("Approve again to overrule them").count():
            with page.expect_navigation():
                page.locator("#approve").click()
        expect(page.get_by_role("alert")).to_have_count(0)
