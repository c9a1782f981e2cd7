"""The manual's `python` and `sh` examples run as printed, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests import files
from tests.stack import Stack

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples_run(page):
    exec("\n".join(blocks(page, "python")), {})


def test_calls_to_the_api_and_the_library_run(tmp_path):
    examples = [block for page in PAGES for block in blocks(page, "sh") if re.match(r"curl |python -m guards", block)]
    assert len(examples) >= 5
    (tmp_path / "invoice.pdf").write_bytes(files.text_pdf())
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    with Stack(tmp_path) as stack:
        stack.up()
        token = stack.api.headers["Authorization"].removeprefix("Bearer ")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        for example in examples:
            environment = {"URL": stack.url, "TOKEN": token, "PATH": path}
            done = subprocess.run(["sh", "-ec", example], cwd=tmp_path, env=environment, capture_output=True, text=True)
            assert done.returncode == 0, example + done.stdout + done.stderr


def test_links_lead_to_files():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
