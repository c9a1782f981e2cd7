"""`python -m guards CASES`: judge each case's saved output, one result line each."""

import argparse
import json
import sys
from pathlib import Path

from guards.cases import explain, guard_for, read_cases
from guards.findings import Finding, Verdict


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m guards", description="Judge the saved outputs of a case file.")
    parser.add_argument("cases", type=Path, help="JSON Lines with id, kind, settings, input and output")
    status = 0
    try:
        for case in read_cases(parser.parse_args().cases):
            try:
                verdict = guard_for(case).judge(case["input"], case.get("output"), case.get("context"))
            except ValueError as error:
                print(f"{case['id']}: {explain(error)}", file=sys.stderr)
                verdict, status = Verdict([Finding("bad_case", None, explain(error))], None), 1
            print(json.dumps({"id": case["id"], **verdict.as_dict()}))
    except (OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return 2
    return status


if __name__ == "__main__":
    sys.exit(main())
