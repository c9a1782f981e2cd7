"""Seconds per question, by webhook and with the real embedding model, on a small and a large knowledge base."""

import random
import statistics
from argparse import Namespace
from collections.abc import Iterator
from itertools import product

from benchmarks.timing import milliseconds, real_models, seconds, throwaway_stack
from reviewqueue import config
from tests.stack import until

COLOURS = "red blue green black white yellow grey brown orange purple"
TRAITS = """small large folding wooden steel leather cotton outdoor cordless vintage travel round heavy glass ceramic
    narrow padded bamboo copper woven"""
THINGS = """chair desk lamp kettle tent blanket mirror speaker backpack bicycle drill oven sofa shelf jacket helmet
    clock rug fan piano stool bench grill cradle vase"""
MEDIAN_WORK = """SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds) FROM jobs_attempt
    WHERE version_id = (SELECT live_id FROM workflows_workflow WHERE slug = %s)"""
FACTS = {"weighs {} kilograms": "How much does the {} weigh?", "costs {} dollars": "How much does the {} cost?"}


def measure(options: Namespace) -> Iterator[str]:
    pairs = [
        (f"The {' '.join(words)} {fact.format(number % 90 + 2)}.", FACTS[fact].format(" ".join(words)))
        for number, (*words, fact) in enumerate(product(COLOURS.split(), TRAITS.split(), THINGS.split(), FACTS))
    ]
    random.Random(1).shuffle(pairs)
    times = {}
    with real_models(), throwaway_stack(OLLAMA_HOST=config.ollama_url()) as stack:
        stack.up()
        for size in (10, 10_000):
            slug, questions = f"kb-{size}", [{"question": question} for _, question in (pairs[:size] * 10)[:100]]
            stack.apply(slug=slug, kind="faq", settings={"kb": [line for line, _ in pairs[:size]]})
            first = stack.submit(slug, questions[0])["id"]
            once = seconds(
                until, lambda id=first: stack.job(id)["status"] not in ("queued", "running"), "embedding", 1800
            )
            times[size] = statistics.median(seconds(stack.submit, slug, question, 60) for question in questions)
            whole, work = milliseconds(times[size]), milliseconds(stack.sql(MEDIAN_WORK, slug)[0][0])
            yield f"{size:,} lines: {whole} a question, {work} of it in the worker; embedded once in {once:.1f} s"
    yield f"large against small: {times[10_000] / times[10]:.2f} times"
