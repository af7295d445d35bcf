"""The small networks that pick the candidate facts from the pool."""

import torch
from torch import Tensor, nn

_WIDTH = 96


class _Member(nn.Module):
    def __init__(self, entity_features: int, fact_features: int) -> None:
        super().__init__()
        self.entity = nn.Linear(entity_features, 2 * _WIDTH, bias=False)
        self.fact = nn.Linear(fact_features, _WIDTH)
        self.score = nn.Sequential(nn.GELU(), nn.Linear(_WIDTH, _WIDTH // 2), nn.GELU(), nn.Linear(_WIDTH // 2, 1))

    def forward(self, entity_features: Tensor, ends: Tensor, fact_features: Tensor) -> Tensor:
        as_answer, as_other = self.entity(entity_features).chunk(2, 1)
        both_ends = as_answer.index_select(0, ends.flatten()) + as_other.index_select(0, ends.flip(1).flatten())
        return 4 * self.score(both_ends + self.fact(fact_features.flatten(0, 1))).view(-1, 2)


class FactRanker(nn.Module):
    """With a few thousand real questions to learn from, several that are trained apart and averaged do better."""

    def __init__(self, entity_features: int, fact_features: int, members: int) -> None:
        super().__init__()
        self.members = nn.ModuleList(_Member(entity_features, fact_features) for _ in range(members))

    def forward(self, entity_features: Tensor, ends: Tensor, fact_features: Tensor) -> Tensor:
        """[members, facts, 2]: the log-odds that this end of this fact is the answer, against there being none."""
        inputs = entity_features.float(), ends, fact_features.float()
        return torch.stack([member(*inputs) for member in self.members])
