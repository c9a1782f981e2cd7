"""Programs from conda-forge: each is installed when first needed, and needs no network afterwards."""

import os
import shutil
import stat
import subprocess
import sys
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
        with locked(prefix.with_name(f"{name}.lock")) as lock:
            if not finished.exists():
                _install(prefix, specs, otherwise, lock.fileno())
                finished.touch()
    return prefix / "bin"


def _open_to_others(folder: Path) -> bool:
    return all(step.stat().st_mode & stat.S_IXOTH for step in (folder, *folder.parents))


def _install(prefix: Path, specs: tuple[str, ...], otherwise: str, lock: int) -> None:
    print(f"Installing {prefix.name} from conda-forge (once)...", file=sys.stderr, flush=True)
    downloads = prefix.with_name(f"{prefix.name}.downloads")
    for leftover in (prefix, downloads):  # of an interrupted install
        shutil.rmtree(leftover, ignore_errors=True)
    # In a process of its own: Ctrl-C ends it at once, and the solver's memory goes with it. It shares the lock,
    # since it would outlive a `kill -9` of this one.
    command = [sys.executable, "-P", "-m", "reviewqueue.local.conda", str(prefix), str(downloads), *specs]
    done = subprocess.run(command, capture_output=True, text=True, umask=0o022, pass_fds=[lock])
    shutil.rmtree(downloads, ignore_errors=True)
    if done.returncode != os.EX_OK:
        raise CannotStart(
            f"Could not install {prefix.name} from conda-forge: {done.stderr.strip()[-500:]}\n"
            f"Check the network connection and the free space in {prefix.parent}, then try again. {otherwise}"
        )
