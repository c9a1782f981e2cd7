"""How well a set of results did. `eval` and shadow runs show the same table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from reviewqueue.insights.stats import quantile
from reviewqueue.insights.words import duration, percent


@dataclass(frozen=True)
class Trial:
    passed: bool
    marks: dict[str, bool]  # by labelled field, whether it is right; empty with no label
    seconds: float
    prompt_tokens: int
    output_tokens: int

    @property
    def is_wrong(self) -> bool:
        return not all(self.marks.values())


class Score:
    """Of one trial or more."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        labelled = [trial for trial in trials if trial.marks]
        self.cases = len(trials)
        self.labelled = len(labelled)
        self.right = sum(not trial.is_wrong for trial in labelled)
        self.held = sum(not trial.passed for trial in trials)
        self.escaped = sum(trial.passed and trial.is_wrong for trial in labelled)
        self.false_alarms = sum(not trial.passed and not trial.is_wrong for trial in labelled)
        self.field_labels = Counter(name for trial in labelled for name in trial.marks)
        self.field_right = Counter(name for trial in labelled for name, right in trial.marks.items() if right)
        seconds = Counter(trial.seconds for trial in trials)
        self.p50, self.p95 = quantile(seconds, 0.5) or 0, quantile(seconds, 0.95) or 0
        self.prompt_tokens = fmean(trial.prompt_tokens for trial in trials)
        self.output_tokens = fmean(trial.output_tokens for trial in trials)


def table(scores: Sequence[Score]) -> list[list[str]]:
    """A row per figure: its name, then a cell per score."""
    fields = list(dict.fromkeys(name for score in scores for name in score.field_labels))
    columns = [_column(score, fields) for score in scores]
    return [[name, *(column[name] for column in columns)] for name in columns[0]]


def _column(score: Score, fields: list[str]) -> dict[str, str]:
    return {
        "Accuracy": _of(score.right, score.labelled),
        **{f"Accuracy of {name}": _of(score.field_right[name], score.field_labels[name]) for name in fields},
        "Wrong and passed": _of(score.escaped, score.labelled),
        "Right and held": _of(score.false_alarms, score.labelled),
        "Review load": _of(score.held, score.cases),
        "Latency p50": duration(score.p50),
        "Latency p95": duration(score.p95),
        "Tokens read, each": f"{score.prompt_tokens:,.0f}",
        "Tokens written, each": f"{score.output_tokens:,.0f}",
    }


def _of(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({percent(part / whole)})" if whole else "no labels"
