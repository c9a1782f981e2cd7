"""`./run bench [NAME]`. Each benchmark is a module with `measure(options)`, and times its reference in the same run."""

import argparse
import subprocess
import sys
from importlib import import_module
from pathlib import Path

NAMES = ("library", "growth", "kinds", "mixed", "knowledge_base", "throughput", "intake", "pages", "replay", "export")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run bench", description="Run on an otherwise idle machine.")
    parser.add_argument("name", nargs="?", choices=NAMES)
    parser.add_argument("--cases", type=Path, nargs="+", help="case files for `kinds` and `library`, in place of ours")
    parser.add_argument("--sample", type=int, default=8, help="cases to take from each file for `kinds`")
    parser.add_argument("--jobs", type=int, help="the large size for `throughput`, `pages` and `replay`")
    options = parser.parse_args()
    if options.name is None:  # a process each, since each sets Django up on a database of its own
        return max(subprocess.call([sys.executable, "-m", "benchmarks", name, *sys.argv[1:]]) for name in NAMES)
    print(f"\n{options.name}", flush=True)
    for line in import_module(f"benchmarks.{options.name}").measure(options):
        print(f"  {line}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
