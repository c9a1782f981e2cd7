"""Run labelled cases through the same code as a job, with the real model, storing no job."""

import argparse
import json
import sys
from itertools import islice
from pathlib import Path

from guards.cases import read_cases
from reviewqueue import config
from reviewqueue.insights.evaluation import Evaluator
from reviewqueue.llm.install import ensure_model
from reviewqueue.local.services import connected


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="where to write a result line for each case")
    parser.add_argument("--limit", type=int, help="only the first N cases")
    parser.add_argument("--model", default="", help="another chat model")
    parser.add_argument("--learn", action="store_true", help="correct each held case from its label before the next")


def run(args: argparse.Namespace) -> None:
    try:
        cases = list(islice(read_cases(args.cases), args.limit))
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    evaluator = Evaluator(args.cases.parent, args.model, args.learn)
    with connected(ollama=True), args.out.open("w", encoding="utf-8") as out:
        ensure_model(config.embedding_model())
        ensure_model(args.model or config.chat_model())
        for case in cases:
            print(json.dumps(evaluator.run(case)), file=out, flush=True)
