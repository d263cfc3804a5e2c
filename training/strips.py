"""Reads the strips that a stream.ts writes, and packs them side by side into batches of one size."""

import json
import queue
import random
import shlex
import struct
import subprocess
import threading
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from network import GAP, GROUP
from torch import Tensor
from torch.utils.data import IterableDataset, get_worker_info

ROW_FRAMES = 1024
LONGEST_FRAMES, LONGEST_TEXT = 512, 112
STREAMS = {
    "print": "node --import tsx training/lines/stream.ts",
    "hand": "node --import tsx training/hands/stream.ts .cache/hands",
}


class Line(NamedTuple):
    pixels: np.ndarray
    text: str
    classes: np.ndarray
    scanned: bool


class Batch(NamedTuple):
    pixels: Tensor
    inside: Tensor
    # For each line: its first frame in the batch laid end to end, its frame count, its classes and their count.
    starts: Tensor
    lengths: Tensor
    targets: Tensor
    sizes: Tensor
    scanned: Tensor


class Stream:
    def __init__(self, command: str, seed: int) -> None:
        self.process = subprocess.Popen([*shlex.split(command), str(seed)], stdout=subprocess.PIPE, bufsize=1 << 18, pipesize=1 << 20)
        assert self.process.stdout
        self.pipe = self.process.stdout
        header = json.loads(self.pipe.readline())
        self.alphabet: str = header["alphabet"]
        self.classes = {character: i + 1 for i, character in enumerate(self.alphabet)}
        self.height: int = header["strip"]["height"]
        self.held_out = [self.line() for _ in range(header["heldOut"])]
        self.sets: list[str] = header.get("sets", ["all"] * len(self.held_out))

    def line(self) -> Line:
        width, size, scanned = struct.unpack("<3H", self.pipe.read(6))
        text = self.pipe.read(size).decode()
        pixels = np.frombuffer(self.pipe.read(width * self.height), np.uint8).reshape(self.height, width)
        return Line(pixels, text, np.array([self.classes.get(character, 0) for character in text], np.int16), bool(scanned))

    def lines(self, seed: int, stored: int) -> Iterator[Line]:
        """New lines as fast as they are made, and earlier ones again whenever the learner is faster."""
        fresh: queue.Queue[Line] = queue.Queue(4000)

        def read() -> None:
            while True:
                line = self.line()
                if line.pixels.shape[1] <= GROUP * LONGEST_FRAMES and len(line.text) <= LONGEST_TEXT and line.classes.all():
                    fresh.put(line)

        reader = threading.Thread(target=read, daemon=True)
        reader.start()
        chance, store = random.Random(seed), []
        while reader.is_alive():
            if len(store) > 1000 and fresh.empty():
                yield chance.choice(store)
                continue
            line = fresh.get(timeout=120)
            if len(store) < stored:
                store.append(line)
            else:
                store[chance.randrange(stored)] = line
            yield line
        raise RuntimeError("The stream of lines has stopped")


def pack(rows: list[list[Line]], row_frames: int = ROW_FRAMES) -> Batch:
    lines = [line for row in rows for line in row]
    pixels = np.zeros((len(rows), 1, lines[0].pixels.shape[0], row_frames * GROUP), np.uint8)
    inside = np.zeros((len(rows), 1, 1, row_frames), np.bool_)
    targets = np.zeros((len(lines), max(1, *(len(line.text) for line in lines))), np.int64)
    starts: list[int] = []
    for number, row in enumerate(rows):
        at = 0
        for line in row:
            end = at + line.pixels.shape[1] // GROUP
            pixels[number, 0, :, at * GROUP : end * GROUP] = line.pixels
            inside[number, 0, 0, at:end] = True
            targets[len(starts), : len(line.text)] = line.classes
            starts.append(number * row_frames + at)
            at = end + GAP
    lengths = [line.pixels.shape[1] // GROUP for line in lines]
    fields = pixels, inside, starts, lengths, targets, [len(line.text) for line in lines], [line.scanned for line in lines]
    return Batch(*map(torch.as_tensor, fields))


def rows_of(lines: Iterator[Line]) -> Iterator[list[Line]]:
    waiting: list[Line] = []
    while True:
        waiting += islice(lines, 24 - len(waiting))
        row, left_over, free = [], [], ROW_FRAMES
        for line in waiting:
            frames = line.pixels.shape[1] // GROUP
            if frames > free:
                left_over.append(line)
            else:
                row.append(line)
                free -= frames + GAP
        waiting = left_over
        yield row


class Batches(IterableDataset):
    """Each of a loader's workers runs a stream of its own."""

    def __init__(self, command: str, seed: int, rows: int, stored: int) -> None:
        self.command, self.seed, self.rows, self.stored = command, seed, rows, stored

    def __iter__(self) -> Iterator[Batch]:
        seed = random.Random(f"{self.seed} {get_worker_info().id}").getrandbits(31)
        rows = rows_of(Stream(self.command, seed).lines(seed, self.stored))
        while True:
            yield pack(list(islice(rows, self.rows)))


def as_input(pixels: np.ndarray) -> Tensor:
    return torch.from_numpy(pixels.astype(np.float32) / 255).reshape(-1, 1, *pixels.shape[-2:])
