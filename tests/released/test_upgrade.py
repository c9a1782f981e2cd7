"""What each released version stored opens, whole, in this one."""

import json
import zipfile
from pathlib import Path

import httpx
import pytest
from django.core.management import call_command

from reviewqueue.local import backups
from tests.stack import Stack

DUMPS = sorted(Path(__file__).parent.glob("*.sql"))


def test_there_is_a_dump():
    assert DUMPS


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_released_database_opens(dump, tmp_path):
    then = json.loads(dump.with_suffix(".json").read_text())
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as backup:
        backup.write(dump, backups.DUMP)
        backup.writestr(backups.KEY, "a key for this test alone, long enough for the checks")
    with Stack(tmp_path) as stack:
        stack.run("restore", tmp_path / "backup.zip")
        stack.start("web", "--port", str(stack.port)).wait_to_say("Send it an invoice")  # no worker moves a job on
        for table, count in then["rows"].items():
            assert stack.sql(f"SELECT count(*) FROM {table}")[0][0] >= count, table

        headers = {"Authorization": f"Bearer {then['token']}"}
        now = httpx.get(f"{stack.url}/api/v1/jobs", headers=headers, trust_env=False).json()["items"]
        assert [{key: new[key] for key in old} for old, new in zip(then["jobs"], now, strict=True)] == then["jobs"]

        stack.password = stack.run("password", "admin").stdout.split()[-1]
        pages = ["/", "/drift/", "/people/", "/export/invoice/batches/1.csv", "/workflows/invoice/versions/2/proof/"]
        with stack.browser() as browser:
            for page in [*pages, *(f"/items/{job['id']}/" for job in now)]:
                assert browser.get(page).status_code == 200, page


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")  # exits with 1 if not
