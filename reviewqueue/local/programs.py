"""Programs from conda-forge: each is installed when first needed, and needs no network afterwards."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

from reviewqueue import config
from reviewqueue.local.errors import CannotStart
from reviewqueue.local.locks import locked

SYSTEM_CACHE = Path("/var/cache/reviewqueue")


def installed(name: str, *specs: str, otherwise: str, for_any_user: bool = False) -> Path:
    """The `bin` folder of these packages. `otherwise` is the advice for when they cannot be had."""
    cache = config.cache()
    cache.mkdir(parents=True, exist_ok=True)
    if for_any_user and not _open_to_others(cache):
        cache = SYSTEM_CACHE
    prefix = cache / "programs" / name
    finished = prefix / ".installed"
    if not finished.exists():
        for folder in (cache, prefix.parent):
            if not folder.exists():
                folder.mkdir(exist_ok=True)
                folder.chmod(0o755)
        with locked(prefix.with_name(f"{name}.lock")):
            if not finished.exists():
                _install(prefix, specs, otherwise)
                finished.touch()
    return prefix / "bin"


def _open_to_others(folder: Path) -> bool:
    return all(step.stat().st_mode & stat.S_IXOTH for step in (folder, *folder.parents))


def _install(prefix: Path, specs: tuple[str, ...], otherwise: str) -> None:
    print(f"Installing {prefix.name} from conda-forge (once)...", file=sys.stderr, flush=True)
    shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted install left
    with tempfile.TemporaryDirectory(dir=prefix.parent, prefix="download-") as downloads:
        # In a process of its own: Ctrl-C ends it at once, and the solver's memory goes with it.
        command = [sys.executable, "-P", "-m", "reviewqueue.local.conda", str(prefix), downloads, *specs]
        done = subprocess.run(command, capture_output=True, text=True, umask=0o022)
    if done.returncode != os.EX_OK:
        raise CannotStart(
            f"Could not install {prefix.name} from conda-forge: {done.stderr.strip()[-500:]}\n"
            f"Check the network connection and the free space in {prefix.parent}, then try again. {otherwise}"
        )
