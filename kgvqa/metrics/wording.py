"""Whether a wrong answer is only worded differently. This explains misses, and never earns credit."""

from kgvqa.perception.names import name_one_thing
from kgvqa.text.terms import terms


def says_the_same(answer: str, accepted: str) -> bool:
    """One has all the other's stems ("play baseball", "playing"), or is another name for it ("sofa", "couch")."""
    ours, theirs = set(terms(answer)), set(terms(accepted))
    nested = bool(ours and theirs) and (ours <= theirs or theirs <= ours)
    return nested or name_one_thing(answer, accepted)
