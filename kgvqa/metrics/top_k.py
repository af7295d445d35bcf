"""FVQA's top-k accuracy. Names are compared by their link keys: without case, punctuation, article or plural."""

from collections.abc import Sequence

from kgvqa.datasets.example import Gold
from kgvqa.text.linking import link_key

SCORER = "fvqa-top-k 1"


def is_right(candidates: Sequence[str], gold: Gold, k: int, *, strict: bool = False) -> bool:
    """Whether one of the first k is the typed answer or, unless `strict`, that answer's end of the supporting fact."""
    accepted = set(map(link_key, [gold.answer] if strict else gold.accepted()))
    return any(link_key(candidate) in accepted for candidate in candidates[:k])
