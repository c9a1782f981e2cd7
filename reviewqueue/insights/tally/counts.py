"""Counters by measure and key. They add up, which is what lets days be summed into weeks."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

from reviewqueue.insights.stats import quantile

Key = tuple[str, str]  # a measure, and what is counted in it
MOST_KEYS = 1000  # in one measure of one day: a model can invent field names without end
STEPS_PER_DOUBLING = 8  # so a percentile of times is within 5%


class Counts(dict[str, Counter[str]]):
    def __missing__(self, measure: str) -> Counter[str]:
        return self.setdefault(measure, Counter())

    @classmethod
    def total(cls, stored: Iterable[Mapping[str, Mapping[str, int]]]) -> "Counts":
        total = cls()
        for counts in stored:
            for measure, keys in counts.items():
                total[measure].update(keys)
        return total

    @property
    def jobs(self) -> int:
        return self["jobs"]["all"]

    def add(self, amounts: Mapping[Key, int]) -> None:
        for (measure, key), amount in amounts.items():
            counter = self[measure]
            if key in counter or len(counter) < MOST_KEYS:
                counter[key] += amount

    def take_back(self, amounts: Mapping[Key, int]) -> None:
        for (measure, key), amount in amounts.items():
            self[measure] -= Counter({key: amount})

    def seconds_at(self, measure: str, share: float) -> float | None:
        step = quantile({int(step): count for step, count in self[measure].items()}, share)
        return None if step is None else 2 ** (step / STEPS_PER_DOUBLING)


def time_step(seconds: float) -> str:
    return str(round(math.log2(max(seconds, 0.001)) * STEPS_PER_DOUBLING))
