"""Bends a batch a little, so that a line which is shown again looks as if it were in another fount or hand."""

import torch
from torch import Tensor
from torch.nn import functional


def smooth_noise(like: Tensor, down: int, across: int) -> Tensor:
    """Noise of about unit deviation that changes over the given numbers of pixels."""
    rows, _, height, width = like.shape
    coarse = torch.randn(rows, 1, height // down + 1, width // across + 1, device=like.device)
    return functional.interpolate(coarse, (height, width), mode="bilinear", align_corners=True)


def augment(strips: Tensor, strength: float) -> Tensor:
    """At a strength of 1, ink moves by about half a pixel."""
    rows, _, height, width = strips.shape
    # A third of the rows stay sharp.
    amount = strength * (1.5 * torch.rand(rows, 1, 1, 1, device=strips.device) - 0.5).clamp(min=0)
    dx = amount * (0.6 * smooth_noise(strips, 8, 10) + 0.8 * smooth_noise(strips, height, 200))
    dy = amount * (0.4 * smooth_noise(strips, 8, 12) + 0.8 * smooth_noise(strips, 8, 200))
    x = (torch.arange(width, device=strips.device) + dx) * (2 / (width - 1)) - 1
    y = (torch.arange(height, device=strips.device)[:, None] + dy) * (2 / (height - 1)) - 1
    bent = functional.grid_sample(strips, torch.stack([x[:, 0], y[:, 0]], 3), padding_mode="border", align_corners=True)
    weight = (0.3 * amount.clamp(max=1) * smooth_noise(strips, height, 120)).exp()
    return bent.clamp(0, 1) ** weight


def mask_spans(strips: Tensor) -> Tensor:
    """Blanks a few spans narrower than a letter, so that a hand is also read by its context."""
    rows, _, _, width = strips.shape
    kept = torch.rand(rows, 1, 1, width // 8, device=strips.device) > 0.02
    return strips * kept.repeat_interleave(8, 3)
