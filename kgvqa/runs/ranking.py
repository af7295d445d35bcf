"""The Friedman test and the Nemenyi comparison of several systems over several blocks (Demšar, 2006)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import inf, sqrt
from typing import Self

import numpy as np
from scipy import stats

LEVEL = 0.05
FEWEST_SYSTEMS = 3
FEWEST_BLOCKS = 2


def critical_difference(systems: int, blocks: int) -> float:
    quantile = float(stats.studentized_range.ppf(1 - LEVEL, systems, inf)) / sqrt(2)
    return quantile * sqrt(systems * (systems + 1) / (6 * blocks))


@dataclass(frozen=True)
class Ranking:
    ranks: dict[str, float]
    """Mean ranks, best first. The best possible is 1."""
    statistic: float
    p: float
    critical_difference: float

    @classmethod
    def of(cls, scores: Mapping[str, Sequence[float]]) -> Self:
        """From each system's score in each block."""
        table = np.array(list(scores.values()))
        ranks = zip(scores, stats.rankdata(-table, axis=0).mean(axis=1).tolist(), strict=True)
        all_tied = (table == table[0]).all()  # SciPy would divide by zero
        statistic, p = (0, 1) if all_tied else stats.friedmanchisquare(*table)
        best_first = dict(sorted(ranks, key=lambda item: item[1]))
        return cls(best_first, float(statistic), float(p), critical_difference(*table.shape))

    @property
    def significant(self) -> bool:
        return self.p < LEVEL

    def differences(self) -> list[tuple[str, str]]:
        """Pairs of a better and a worse system. There are none unless the Friedman test finds that some differ."""
        return [
            (better, worse)
            for better, worse in combinations(self.ranks, 2)
            if self.significant and self.ranks[worse] - self.ranks[better] > self.critical_difference
        ]

    def cliques(self) -> list[tuple[float, float]]:
        """The longest spans of mean rank within which no two systems differ."""
        different, firsts = self.differences(), dict[str, str]()
        names = list(self.ranks)
        for place, first in enumerate(names):
            last = [name for name in names[place:] if (first, name) not in different][-1]
            firsts.setdefault(last, first)
        return [(self.ranks[first], self.ranks[last]) for last, first in firsts.items() if first != last]
