import psycopg
import pytest

from tests.files import text_pdf
from tests.stack import Stack


def everything(stack):
    """Every row, counter, index and trigger."""
    tables = [row.tablename for row in stack.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]
    queries = {table: f'SELECT t::text FROM "{table}" AS t' for table in tables} | {
        "sequences": "SELECT sequencename, last_value FROM pg_sequences",
        "indexes": "SELECT indexname FROM pg_indexes WHERE schemaname = 'public'",
        "triggers": "SELECT tgname FROM pg_trigger WHERE NOT tgisinternal",
    }
    return {name: set(map(tuple, stack.sql(query))) for name, query in queries.items()}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("saved")) as stack:
        up = stack.up()
        stack.submit("faq", {"question": "Müller's 发票?\n\\.\nSET transaction_timeout = 0;\n"}, wait=60)
        stack.api.post("workflows/invoice/jobs?wait=60", files={"file": ("a.pdf", text_pdf())}).raise_for_status()
        up.stop()
        stack.run("backup", stack.folder / "backup.zip")
        yield stack


@pytest.fixture
def other(tmp_path):
    with Stack(tmp_path) as stack:
        yield stack


def test_a_new_home_gets_everything_back(saved, other):
    other.run("restore", saved.folder / "backup.zip")
    restored = everything(other)
    assert restored == everything(saved)
    assert len(restored["jobs_job"]) == 2 and restored["jobs_sourcefile"] and restored["triggers"]
    assert (other.home / "secret_key").read_text() == (saved.home / "secret_key").read_text()
    assert (saved.folder / "backup.zip").stat().st_mode & 0o777 == 0o600


def test_data_is_replaced_only_when_asked_and_is_saved_first(saved, other):
    backup = saved.folder / "backup.zip"
    other.run("token", "precious")
    before = everything(other)
    damaged = other.folder / "damaged.zip"
    data = bytearray(backup.read_bytes())
    data[len(data) // 2] ^= 0xFF
    damaged.write_bytes(data)

    assert "--replace" in other.run("restore", backup, check=False).stderr
    assert "is damaged" in other.run("restore", damaged, "--replace", check=False).stderr
    with psycopg.connect(other.postgres.url):
        assert "in use" in other.run("restore", backup, "--replace", check=False).stderr
    assert everything(other) == before

    other.run("restore", backup, "--replace")
    assert everything(other) == everything(saved)
    other.run("restore", max(other.home.glob("before-restore-*.zip")), "--replace")
    assert everything(other) == before


def test_backup_overwrites_no_file_and_saves_no_empty_database(saved, other):
    assert "already exists" in saved.run("backup", saved.folder / "backup.zip", check=False).stderr
    assert "nothing to back up" in other.run("backup", other.folder, check=False).stderr
