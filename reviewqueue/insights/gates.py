"""The limits that `eval` can hold a run to."""

from collections.abc import Iterator
from dataclasses import dataclass

from reviewqueue.insights.scoring import Score
from reviewqueue.insights.words import duration, percent


@dataclass(frozen=True)
class Gates:
    min_accuracy: float | None = None
    max_escaped: int | None = None
    max_review_load: float | None = None
    max_p95: float | None = None
    no_worse: bool = False

    @property
    def need_labels(self) -> bool:
        return self.min_accuracy is not None or self.max_escaped is not None

    def failures(self, score: Score, baseline: Score | None) -> Iterator[str]:
        if self.min_accuracy is not None and (accuracy := score.right / score.labelled) < self.min_accuracy:
            yield f"accuracy is {percent(accuracy)}, below {percent(self.min_accuracy)}"
        if self.max_escaped is not None and score.escaped > self.max_escaped:
            yield f"wrong results passed: {score.escaped}, more than {self.max_escaped}"
        if self.max_review_load is not None and (load := score.held / score.cases) > self.max_review_load:
            yield f"the review load is {percent(load)}, above {percent(self.max_review_load)}"
        if self.max_p95 is not None and score.p95 > self.max_p95:
            yield f"latency p95 is {duration(score.p95)}, above {duration(self.max_p95)}"
        if self.no_worse and baseline:
            # As shares, since the two may have been repeated a different number of times.
            if score.right * baseline.labelled < baseline.right * score.labelled:
                yield "accuracy is lower than the baseline's"
            if score.escaped * baseline.labelled > baseline.escaped * score.labelled:
                yield "more wrong results passed than in the baseline"
            if score.held * baseline.cases > baseline.held * score.cases:
                yield "the review load is higher than the baseline's"
