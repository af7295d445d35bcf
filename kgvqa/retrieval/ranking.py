import numpy as np


def best(scores: np.ndarray, k: int) -> np.ndarray:
    """The positions of the k highest scores, best first. Ties go to the earlier position."""
    near = np.flatnonzero(scores >= np.partition(scores, -k)[-k]) if len(scores) > k else np.arange(len(scores))
    return near[np.argsort(-scores[near], kind="stable")[:k]]
