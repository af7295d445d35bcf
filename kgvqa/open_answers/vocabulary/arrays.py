"""Texts as sparse rows, and small operations on rows."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from scipy import sparse


class Columns:
    """Gives each key a column."""

    def __init__(self, keys: Iterable[str]) -> None:
        self.ids = {key: column for column, key in enumerate(dict.fromkeys(keys))}

    def weigh(self, rows: Sequence[Mapping[str, float]]) -> sparse.csr_array:
        """[rows, keys]. A key without a column is left out."""
        known = [{self.ids[key]: weight for key, weight in row.items() if key in self.ids} for row in rows]
        weights = np.array([weight for row in known for weight in row.values()], np.float32)
        columns = np.array([column for row in known for column in row], np.int32)
        starts = np.cumsum([0, *map(len, known)], dtype=np.int32)
        return sparse.csr_array((weights, columns, starts), (len(rows), len(self.ids)))

    def mark(self, rows: Iterable[Iterable[str]]) -> sparse.csr_array:
        return self.weigh([dict.fromkeys(row, 1.0) for row in rows])


class Rarity:
    """Inverse document frequency. A key that no document has is the rarest."""

    def __init__(self, documents: Sequence[Collection[str]]) -> None:
        self._total = len(documents)
        self._counts = Counter(key for document in documents for key in set(document))

    def __call__(self, key: str) -> float:
        return math.log((1 + self._total) / (1 + self._counts[key]))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-4)


def unit_rows(rows: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(rows.power(2).sum(1).clip(min=1e-8) ** -0.5) @ rows


def pick(table: np.ndarray | sparse.sparray, columns: np.ndarray) -> np.ndarray:
    """Each row's own columns."""
    return np.take_along_axis(table if isinstance(table, np.ndarray) else table.toarray(), columns, 1)


def cosines(queries: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """[cues, width] and [cues, candidates, width], all of unit length, give [cues, candidates]."""
    return (vectors @ queries[:, :, None])[:, :, 0]


def split_like(flat: np.ndarray, groups: Sequence[Collection[str]]) -> list[np.ndarray]:
    """Undoes the flattening of `groups`."""
    return np.split(flat, np.cumsum([len(group) for group in groups])[:-1])
