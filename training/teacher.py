"""Lines for the skimmer, each with the full network's chances at every frame."""

import json
import os
import random
from dataclasses import dataclass
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import torch
from onnxruntime import InferenceSession, SessionOptions
from strips import Batch, Line, Stream
from torch import Tensor

# The skimmer names only common characters. Its last class stands for all others, and leaves them to the full network.
OTHER = "\ufffd"
COMMON = " 0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.,;:!?'\"-—()[]/&*«»„ßàáâäçèéêìíîïñòóôöœùúûüÄÉÖÜ"
# A line with more doubtful frames than this share goes to the full network anyway, so fewer of those are shown.
HARD, HARD_KEPT = 0.06, 0.3


def output_inputs(layer: np.ndarray) -> dict[str, np.ndarray]:
    """An output layer (weights, then a row of biases) as the exported trunk takes it."""
    scales = np.abs(layer[:-1]).max(0) / 63
    return {"weights": (layer[:-1] / scales).round().astype(np.int8), "scales": scales, "bias": layer[-1]}


@dataclass
class TaughtLine(Line):
    # In 255ths, by frame and class.
    chances: np.ndarray


class TaughtStream(Stream):
    fresh_share, stored_lines = 0.25, 200_000
    # Fraktur is where the skimmer doubts most, and dense newspapers are what costs most to read.
    more_fraktur = 0.25

    def __init__(self, corpus: Path, cache: Path, seed: int, models: Path) -> None:
        super().__init__(corpus, cache, seed)
        options = SessionOptions()
        options.intra_op_num_threads = 1
        self.session = InferenceSession(models / "network.onnx", options)
        known = json.loads((models / "alphabet.json").read_text(encoding="utf-8"))
        self.ends = output_inputs(np.fromfile(models / "output-layer.bin", "<f4").reshape(-1, len(known) + 1))
        self.columns = [0, *(known.index(character) + 1 for character in COMMON)]
        self.spelling = {ord(character): OTHER for character in known if character not in COMMON}
        self.alphabet = COMMON + OTHER
        self.chance = random.Random(seed)
        for line in self.held_out:
            line.text = line.text.translate(self.spelling)

    def fresh(self) -> TaughtLine:
        while True:
            line = self.line()
            common = np.exp(self.session.run(["scores"], {"strip": line.pixels[None, None], **self.ends})[0][:, self.columns])
            chances = np.hstack([common, 1 - common.sum(1, keepdims=True)])
            rivals = np.partition(chances[:, 1:], -2)[:, -2]
            if (rivals > 0.02).mean() < HARD or self.chance.random() < HARD_KEPT:
                return TaughtLine(line.pixels, line.text.translate(self.spelling), line.scanned, (255 * chances + 0.5).astype(np.uint8))


def imitation_loss(scores: Tensor, batch: Batch) -> Tensor:
    """Cross-entropy with the full network's chances (Hinton et al., 2015). It also keeps the two networks' frames in step."""
    wanted = np.zeros(scores.shape, np.uint8)
    for line, start in zip(batch.lines, batch.starts):
        wanted[start : start + len(line.chances)] = line.chances
    return -(torch.from_numpy(wanted) * scores).sum() / 255
