"""Momentum made orthogonal by Newton-Schulz steps (Jordan et al., 2024), for convolution kernels too."""

from collections import defaultdict

import torch
from torch import Tensor


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: list[Tensor], lr: float, decay: float, dtype: torch.dtype) -> None:
        by_shape = defaultdict(list)
        for weight in weights:
            by_shape[weight.shape].append(weight)
        super().__init__([{"params": alike} for alike in by_shape.values()], {"lr": lr, "decay": decay, "dtype": dtype})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            weights = group["params"]
            gradient = torch.stack([weight.grad for weight in weights]).flatten(2)
            momentum = group.setdefault("momentum", torch.zeros_like(gradient)).lerp_(gradient, 0.05)
            update = gradient.lerp(momentum, 0.95).to(group["dtype"])
            tall = update.shape[1] > update.shape[2]
            wide = (update.mT if tall else update) / (update.norm(dim=(1, 2), keepdim=True) + 1e-7)
            for _ in range(5):
                gram = wide @ wide.mT
                wide = torch.baddbmm(wide, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), wide, beta=3.4445)
            steps = (wide.mT if tall else wide).float().reshape(-1, *weights[0].shape)
            torch._foreach_mul_(weights, 1 - group["lr"] * group["decay"])
            torch._foreach_add_(weights, steps.unbind(), alpha=-group["lr"] * 0.2 * max(update.shape[1:]) ** 0.5)
