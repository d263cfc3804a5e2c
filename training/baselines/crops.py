"""Lays the prepared pages side by side on one sheet, and cuts varied crops with their targets from it on the device."""

import gzip
import io
import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from network import STRIDE, USUAL_SIZE
from PIL import Image
from torch import Tensor
from torch.nn import functional

SHEET_WIDTH = 16384
BACKGROUND, HAND, PRINT, IGNORED = range(4)
# An offset is stored in these parts of a pixel, and a size in these parts of a natural logarithm.
OFFSET_PARTS, SIZE_PARTS = 4, 32


def mark(page: dict[str, Any]) -> np.ndarray:
    """[height, width, 3]: the kind of the nearest line, the way down to its middle, and its size."""
    height, width = page["height"], page["width"]
    marks = np.zeros((height, width, 3), np.int8)
    nearest = np.full((height, width), np.inf, np.float32)

    def around(points: np.ndarray, across: float, down: float) -> tuple[slice, slice]:
        (left, top), (right, bottom) = points.min(0), points.max(0)
        return (
            slice(*np.clip([round(top - down), round(bottom + down)], 0, height)),
            slice(*np.clip([round(left - across), round(right + across)], 0, width)),
        )

    lines = [(np.array(line["middle"]), line["size"], line["kind"]) for line in page["lines"]]
    if page["partial"]:
        marks[..., 0] = IGNORED
        for points, size, _ in lines:
            marks[(*around(points, 4 * size, 2.5 * size), 0)] = BACKGROUND
    for points, size, kind in lines:
        if kind == "ignored":
            marks[(*around(points, 2 * size, 2 * size), 0)] = IGNORED
    for points, size, kind in lines:
        if kind == "ignored":
            continue
        rows, columns = around(points, 0.2 * size, 2 * size)
        middle = np.interp(np.arange(columns.start, columns.stop) + 0.5, *points.T).astype(np.float32)
        offset = middle - (np.arange(rows.start, rows.stop, dtype=np.float32) + 0.5)[:, None]
        distance = np.abs(offset)
        own = (distance < min(2 * size, 31)) & (distance < nearest[rows, columns])
        nearest[rows, columns][own] = distance[own]
        patch = marks[rows, columns]
        patch[..., 0][own] = HAND if kind == "hand" else PRINT
        patch[..., 1][own] = np.rint(offset[own] * OFFSET_PARTS)
        patch[..., 2][own] = round(math.log(size) * SIZE_PARTS * 0.999) if size < 50 else 127
    return marks


@dataclass
class Crops:
    """Everything but the pages has one value for each cell of the map."""

    pages: Tensor
    kind: Tensor
    # In pixels of the crop.
    offset: Tensor
    size: Tensor
    inverted: Tensor
    sideways: Tensor


class Sheet:
    def __init__(self, prepared: Path, held_out: bool, device: str, every: int = 1) -> None:
        pages = json.loads(gzip.decompress((prepared / "pages.json.gz").read_bytes()))
        files, start = (prepared / "pages.bin").read_bytes(), 0
        for page in pages:
            page["file"] = files[start : start + page["bytes"]]
            start += page["bytes"]
        pages = sorted((page for page in pages[::every] if page["heldOut"] == held_out), key=lambda page: -page["height"])
        left = top = bottom = 0
        for page in pages:
            if left + page["width"] > SHEET_WIDTH:
                left, top = 0, bottom
            page["left"], page["top"] = left, top
            left, bottom = left + page["width"], max(bottom, top + page["height"])
        self.device = device
        self.grey = torch.full((1, 1, bottom, SHEET_WIDTH), 0.8, device=device)
        self.marks = torch.zeros((bottom, SHEET_WIDTH, 3), dtype=torch.int8, device=device)
        for page in pages:
            place = slice(page["top"], page["top"] + page["height"]), slice(page["left"], page["left"] + page["width"])
            grey = torch.from_numpy(np.array(Image.open(io.BytesIO(page["file"])).getchannel(0))).to(device).float()
            # As at reading time, the page's paper is brought to one grey.
            self.grey[0, 0][place] = (0.8 * grey / grey[::7, ::7].flatten().quantile(0.75).clamp(min=40)).clamp(max=1)
            self.marks[place] = torch.from_numpy(mark(page)).to(device)
        self.boxes = torch.tensor([[page[key] for key in ("left", "top", "width", "height")] for page in pages], device=device).float()
        self.weights = (self.boxes[:, 2] * self.boxes[:, 3]).sqrt()
        # Printed pages are few.
        self.weights *= torch.tensor([1 + any(line["kind"] == "print" for line in page["lines"]) for page in pages], device=device)

    def crops(self, count: int, side: int, varied: bool = True) -> Crops:
        def uniform(low: float, high: float) -> Tensor:
            return torch.rand(count, 1, 1, device=self.device) * (high - low) + low

        def normal(deviation: float) -> Tensor:
            return torch.randn(count, 1, 1, device=self.device).clamp(-2.2, 2.2) * deviation * varied

        def chance(probability: float) -> Tensor:
            return uniform(0, 1) < probability * varied

        def field(cells: int, size: int) -> Tensor:
            noise = torch.randn(count, 1, cells, cells, device=self.device)
            return functional.interpolate(noise, size=(size, size), mode="bicubic")[:, 0]

        left, top, width, height = self.boxes[torch.multinomial(self.weights, count, True)].T[..., None, None]
        step = (normal(0.38) - 0.05).exp()
        inverted, sideways = chance(0.08), chance(0.07)
        angle = normal(0.04) + chance(0.15) * normal(0.2) + math.pi * (inverted + sideways * (chance(0.5).float() - 0.5))
        cells = side // STRIDE
        along = (torch.arange(cells, device=self.device) + 0.5) * STRIDE - side / 2
        u, v = along[None, None, :], along[None, :, None] + field(4, cells) * normal(3.5)
        widening = normal(0.13).exp()
        x = left + width * uniform(0.15, 0.85) + step * widening * (angle.cos() * u - angle.sin() * v)
        y = top + height * uniform(0.12, 0.88) + step / widening * (angle.sin() * u + angle.cos() * v)
        x = x + normal(0.15) * (y - y.mean((1, 2), keepdim=True))

        rows = self.grey.shape[2]
        places = torch.stack([x * (2 / SHEET_WIDTH) - 1, y * (2 / rows) - 1], 1)
        # Twice as many samples each way as there are pixels, so that a shrunken crop does not alias.
        grid = functional.interpolate(places, scale_factor=2.0 * STRIDE, mode="bilinear").permute(0, 2, 3, 1)
        fine = functional.grid_sample(self.grey, grid.reshape(1, -1, 2 * side, 2), padding_mode="border", align_corners=False)
        grey = functional.avg_pool2d(fine.view(count, 1, 2 * side, 2 * side), 2)[:, 0]

        kind, offset, size = self.marks[y.long().clamp(0, rows - 1), x.long().clamp(0, SHEET_WIDTH - 1)].unbind(-1)
        offset = (offset / OFFSET_PARTS + 0.5 - y.frac()) * widening / step * (1 - 2 * inverted.float())
        size = (size / SIZE_PARTS).exp() / step
        if varied:
            page = grey[:, None]
            pen = uniform(-0.35, 0.6) * chance(0.4)
            broad = -functional.max_pool2d(-functional.pad(page, (0, 1, 0, 1), "replicate"), 2, 1)[:, 0]
            grey = grey + pen * (broad - grey)
            grey = grey * (1 - chance(0.2) * uniform(0.05, 0.3) * (1 - grey.roll(1, 0).flip(2) / 0.8).clamp(min=0))
            ruling = (torch.arange(side, device=self.device)[None, :, None] + u.repeat_interleave(STRIDE, 2) * normal(0.01)) % uniform(18, 60)
            grey = grey * (1 - chance(0.1) * uniform(0.1, 0.6) * (1 - (ruling - 1).abs()).clamp(min=0))
            grey = 0.8 + (grey - 0.8) * (normal(0.4) + normal(0.15) * field(6, side)).exp()
            grey = torch.where(chance(0.04), 0.8 * torch.sigmoid((grey - uniform(0.58, 0.68)) * 30), grey)
            grey = grey * (normal(0.1) + normal(0.06) * field(5, side)).exp() + torch.randn_like(grey) * 0.04 * uniform(0, 1) ** 3
        planes = [plane.expand_as(kind) for plane in (inverted, sideways)]
        return Crops(grey.clamp(0, 1)[:, None], kind, offset, size.clamp(min=USUAL_SIZE / 8), *planes)
