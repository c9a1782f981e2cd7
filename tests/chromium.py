"""The browser for the tests: one that is there already, else Debian's package, else Playwright's download."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
# Asked in another process, as this one may already be inside Playwright's event loop.
WHERE_PLAYWRIGHT_KEEPS_IT = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path)
"""


@cache
def chromium_path():
    found = os.environ.get("CHROMIUM") or _on_path() or _from_debian() or _from_playwright()
    if not found:
        raise RuntimeError("The tests need Chromium and could not install it. Put it on PATH, or set CHROMIUM to it.")
    return found


def _on_path():
    return next(filter(None, map(shutil.which, NAMES)), None)


def _from_debian():
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        return None
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    for arguments in (["update"], ["install", "--yes", "--no-install-recommends", "chromium"]):
        subprocess.run(["apt-get", "-qq", *arguments], env=environment, stdin=subprocess.DEVNULL)
    return _on_path()


def _from_playwright():
    path = subprocess.check_output([sys.executable, "-c", WHERE_PLAYWRIGHT_KEEPS_IT], text=True).strip()
    if not Path(path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"])
    return path if Path(path).exists() else None
