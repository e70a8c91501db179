"""BERTSUM's head: Transformer layers across a document's sentences, and a sigmoid for each.

Importing this module imports torch.
"""

import math
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from joulecast.errors import Problem, UserError
from joulecast.policy.encoder import Vectors
from joulecast.policy.features import FEATURES

WIDTH = 64
LAYERS = 2
WINDOW = 512  # sentences that attend to each other; a longer document is read in several windows


class Head(nn.Module):
    def __init__(self, dimensions: int) -> None:
        """With no dimensions, the head reads only the features, and so suits any encoder."""
        super().__init__()
        self.dimensions = dimensions
        self.dropout = nn.Dropout(0.3)
        self.embed = nn.Linear(dimensions + FEATURES, WIDTH)
        nn.init.normal_(self.embed.weight[:, :dimensions], std=0.005)
        nn.init.normal_(self.embed.weight[:, dimensions:], std=0.2)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(WIDTH, 4, 2 * WIDTH, 0.1, "gelu", batch_first=True, norm_first=True)
            for _ in range(LAYERS)
        )
        self.score = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 1))

    def forward(self, vectors: Vectors, features: Vectors) -> torch.Tensor:
        """One logit per sentence."""
        meaning = torch.tensor(vectors[:, : self.dimensions])
        meaning = nn.functional.normalize(meaning) * math.sqrt(self.dimensions)
        states = self.embed(torch.cat([self.dropout(meaning), torch.tensor(features)], dim=1))
        angles = torch.arange(len(states))[:, None] / 1000 ** torch.linspace(0, 1, WIDTH // 2)
        states = states + 0.3 * torch.cat([angles.sin(), angles.cos()], dim=1)
        for layer in self.layers:
            states = torch.cat([layer(window[None])[0] for window in states.split(WINDOW)])
        return self.score(states)[:, 0]

    def probabilities(self, vectors: Vectors, features: Vectors) -> Vectors:
        with torch.inference_mode():
            return np.array(self.eval()(vectors, features).sigmoid().numpy())

    def save(self, path: Path, encoder: str) -> None:
        save_file(self.state_dict(), path, metadata={"encoder": encoder if self.dimensions else ""})

    @classmethod
    def load(cls, path: Path) -> "Head":
        weights = load_file(path)
        try:
            head = cls(weights["embed.weight"].shape[1] - FEATURES)
            head.load_state_dict(weights)
        except (KeyError, IndexError, RuntimeError):
            fix = "Make one with `joulecast train-summarizer`."
            raise UserError(Problem("These weights are not a summarizer's head.", fix, file=path)) from None
        return head
