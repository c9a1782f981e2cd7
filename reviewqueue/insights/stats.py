"""The little statistics that the summaries need."""

import math
from collections.abc import Mapping

Z_95 = 1.96


def quantile(counts: Mapping[float, int], share: float) -> float | None:
    """The least value that `share` of the counted ones do not exceed."""
    wanted, seen = share * sum(counts.values()), 0
    for value in sorted(counts):
        seen += counts[value]
        if seen >= wanted:
            return value
    return None


def wilson_interval(hits: int, total: int) -> tuple[float, float]:
    """95% confidence for a share. Unlike the textbook formula, it does not claim certainty after no hits."""
    centre = (hits + Z_95**2 / 2) / (total + Z_95**2)
    reach = Z_95 * math.sqrt(hits * (total - hits) / total + Z_95**2 / 4) / (total + Z_95**2)
    return max(0.0, centre - reach), min(1.0, centre + reach)


def chance_of_rise(hits: int, total: int, earlier_hits: int, earlier_total: int) -> float:
    """Fisher's exact test, one-sided: how often `hits` would be this high if nothing had changed."""
    all_hits, chance = hits + earlier_hits, 0.0
    ways = _log_choose(total + earlier_total, all_hits)
    for count in range(hits, min(total, all_hits) + 1):
        term = math.exp(_log_choose(total, count) + _log_choose(earlier_total, all_hits - count) - ways)
        chance += term
        if term <= chance * 1e-9 and count * earlier_total > (all_hits - count) * total:  # past the peak
            break
    return min(chance, 1.0)


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
