"""Reads the strips that lines/stream.ts writes, and packs them side by side into batches of one size."""

import json
import random
import struct
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from network import GAP
from torch import Tensor

ROWS, ROW_FRAMES = 4, 1024


@dataclass
class Line:
    pixels: np.ndarray
    text: str
    scanned: bool


@dataclass
class Batch:
    strips: Tensor
    inside: Tensor
    lines: list[Line]
    # Each line's first frame and frame count, in the batch laid end to end.
    starts: list[int]
    lengths: list[int]


class Stream:
    # Making a line costs a third as much as learning from it, so most are shown again from a store of about 3 GB.
    fresh_share, stored_lines = 0.4, 120_000
    more_fraktur = 0.0

    def __init__(self, corpus: Path, cache: Path, seed: int) -> None:
        script = Path(__file__).parent / "lines" / "stream.ts"
        command = ["node", "--import", "tsx", str(script), str(corpus), str(cache), str(seed), str(self.more_fraktur)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=1 << 20)
        assert self.process.stdout
        self.pipe, self.seed = self.process.stdout, seed
        header = json.loads(self.pipe.readline())
        self.alphabet: str = header["alphabet"]
        self.height: int = header["strip"]["height"]
        self.frame_width: int = header["strip"]["frameWidth"]
        self.held_out = [self.line() for _ in range(header["heldOut"])]

    def line(self) -> Line:
        width, size, scanned = struct.unpack("<3H", self.pipe.read(6))
        text = self.pipe.read(size).decode()
        pixels = np.frombuffer(self.pipe.read(width * self.height), np.uint8).reshape(self.height, width)
        return Line(pixels, text, bool(scanned))

    def fresh(self) -> Line:
        """A new line to learn from."""
        return self.line()

    def lines(self) -> Iterator[Line]:
        chance, store = random.Random(self.seed), []
        while True:
            if len(store) < 2000 or chance.random() < self.fresh_share:
                store.append(self.fresh())
                yield store[-1]
                if len(store) > self.stored_lines:
                    del store[0]
            else:
                yield chance.choice(store)

    def batches(self) -> Iterator[Batch]:
        lines = self.lines()
        waiting: list[Line] = []
        while True:
            pixels = np.zeros((ROWS, 1, self.height, ROW_FRAMES * self.frame_width), np.uint8)
            batch = Batch(torch.empty(0), torch.zeros(ROWS, 1, 1, ROW_FRAMES), [], [], [])
            for row in range(ROWS):
                waiting += [next(lines) for _ in range(24 - len(waiting))]
                at, left_over = 0, []
                for line in waiting:
                    frames = line.pixels.shape[1] // self.frame_width
                    if at + frames > ROW_FRAMES:
                        left_over += [line] * (frames <= ROW_FRAMES)
                        continue
                    pixels[row, 0, :, at * self.frame_width : (at + frames) * self.frame_width] = line.pixels
                    batch.inside[row, :, :, at : at + frames] = 1
                    batch.lines.append(line)
                    batch.starts.append(row * ROW_FRAMES + at)
                    batch.lengths.append(frames)
                    at += frames + GAP
                waiting = left_over
            batch.strips = as_input(pixels)
            yield batch


def as_input(pixels: np.ndarray) -> Tensor:
    return torch.from_numpy(pixels.astype(np.float32) / 255).reshape(-1, 1, *pixels.shape[-2:])
