"""What a graph network gives back."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from kgvqa.models.layers import padded
from kgvqa.models.statements import likeliest


class Trace(NamedTuple):
    """Where one step looked. Keys are "visual", "semantic" and "fact"."""

    nodes: dict[str, Tensor]
    edges: dict[str, Tensor]
    across: dict[str, Tensor]
    """[entities, nodes of that graph, padded]."""
    gates: dict[str, Tensor]
    shares: dict[str, Tensor]


class Verdict(NamedTuple):
    entities: Tensor
    """A logit for each entity: that it is the answer."""
    nothing: Tensor
    """A logit for each question: that no entity is."""
    batch: Tensor
    trace: Trace
    """Of the last step."""
    explain: Callable[[Tensor], Tensor] = likeliest
    """Picks each question's statement, given `Statements.citing` for its answer."""
    taught_by: Sequence["Verdict"] = ()
    """In training, the verdicts whose losses are averaged, where that is not just this one."""
    explanation_loss: Tensor | float = 0.0

    def log_probabilities(self) -> Tensor:
        """[questions, 1 + entities, padded]: first "nothing", then each entity."""
        logits, real = padded(self.entities, self.batch, len(self.nothing))
        return torch.cat([self.nothing[:, None], logits.masked_fill(~real, -torch.inf)], 1).log_softmax(1)
