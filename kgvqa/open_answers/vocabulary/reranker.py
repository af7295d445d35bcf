"""The second stage: a small network that scores each shortlisted answer."""

import torch
from torch import Tensor, nn


class Reranker(nn.Module):
    """Corrects the first feature, so that untrained it keeps the shortlist's order."""

    centre: Tensor
    scale: Tensor

    def __init__(self, features: int, question_width: int, hidden: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))
        self.body = nn.Sequential(nn.Linear(features, hidden), nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU())
        self.head = nn.Linear(hidden, 1, bias=False)
        self.dropout = nn.Dropout(0.5)
        self.gate = nn.Linear(question_width, features, bias=False)
        """Lets the question choose its own weights for the features."""
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.gate.weight)

    def standardise(self, features: Tensor) -> None:
        """A feature that never varies in training, as with an empty store, is ignored from then on."""
        spread, self.centre = torch.std_mean(features, (0, 1), correction=0)
        self.scale = (spread > 1e-6) / spread.clamp(min=0.02)

    def forward(self, features: Tensor, questions: Tensor) -> Tensor:
        """[cues, candidates, features] and [cues, width] give logits of [cues, candidates]."""
        standard = (features - self.centre) * self.scale
        chosen = standard @ self.gate(self.dropout(questions))[:, :, None]
        return features[:, :, 0] + (self.head(self.body(standard)) + 0.5 * chosen)[:, :, 0]
