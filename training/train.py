"""Trains an emission network by CTC, for a fixed time. See README.md."""

import argparse
import time
from pathlib import Path

import torch
from network import Network, full_trunk, skimmer_trunk
from strips import Batch, Line, Stream, as_input
from teacher import TaughtStream, imitation_loss
from torch import Tensor
from torch.nn import functional

WARM_UP_STEPS = 150
REPORT_SECONDS = 240
BATCHES_A_STEP = 2
# Nats a character. A scanned line that aligns this badly, late in training, is wrongly transcribed.
MISMATCH = 0.9
# The weight of imitation beside CTC at the end of a run. It starts higher, since it teaches faster but blurs the peaks.
IMITATION = 0.3


class Muon(torch.optim.Optimizer):
    """Momentum made orthogonal by Newton-Schulz steps (Jordan et al., 2024), for convolution kernels too."""

    def __init__(self, weights: list[Tensor], lr: float, decay: float, dtype: torch.dtype) -> None:
        super().__init__(weights, {"lr": lr, "decay": decay, "dtype": dtype})

    @torch.no_grad()
    def step(self) -> None:
        group = self.param_groups[0]
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.05)
            update = weight.grad.lerp(momentum, 0.95).flatten(1).to(group["dtype"])
            tall = update.shape[0] > update.shape[1]
            wide = (update.T if tall else update) / (update.norm() + 1e-7)
            for _ in range(5):
                gram = wide @ wide.T
                wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), wide, beta=3.4445)
            weight.mul_(1 - group["lr"] * group["decay"])
            weight.add_((wide.T if tall else wide).reshape(weight.shape), alpha=-group["lr"] * 0.2 * max(update.shape) ** 0.5)


def line_losses(scores: Tensor, batch: Batch, classes: dict[str, int]) -> Tensor:
    """Each line's negative log-likelihood, summed over all alignments by forward-backward."""
    losses = []
    ends = [*batch.starts[1:], len(scores)]
    pieces = scores.split([end - start for start, end in zip(batch.starts, ends)])
    for line, piece, length in zip(batch.lines, pieces, batch.lengths):
        # The sum needs only the line's own classes, a tenth of all. ctc_loss wants them to add up to one.
        used, target = torch.tensor([0, *(classes[character] for character in line.text)]).unique(return_inverse=True)
        own = piece[:length].index_select(1, used)
        share = own.logsumexp(1, keepdim=True)
        loss = functional.ctc_loss(own - share, target[1:], (length,), (len(line.text),), reduction="sum", zero_infinity=True)
        losses.append(loss - share.sum())
    return torch.stack(losses)


def edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for i, x in enumerate(a):
        previous, row = row, [i + 1]
        for j, y in enumerate(b):
            row.append(min(previous[j] + (x != y), previous[j + 1] + 1, row[j] + 1))
    return row[-1]


def error_rate(scores: list[Tensor], lines: list[Line], alphabet: str) -> float:
    errors = 0
    for frames, line in zip(scores, lines):
        text = "".join(alphabet[c - 1] for c in frames.argmax(1).unique_consecutive().tolist() if c).strip()
        errors += 0 if text == line.text else edit_distance(text, line.text)
    return errors / sum(len(line.text) for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("checkpoint", type=Path, help="written every few minutes; continued from when it exists")
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--rate", type=float, default=3e-3, help="the learning rate, which falls linearly to nothing")
    parser.add_argument("--fixed", type=int, default=0, help="first convolutions to leave as they are, which saves time late in training")
    parser.add_argument("--teacher", type=Path, help="train the skimmer, to imitate the network in this model folder")
    parser.add_argument("--float32", action="store_true", help="quicker on processors without bfloat16")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--cache", type=Path, default=Path(".cache/training"))
    args = parser.parse_args()
    torch.set_num_threads(args.threads)

    saved = torch.load(args.checkpoint) if args.checkpoint.exists() else {"lines": 0}
    torch.manual_seed(0)
    source = args.corpus, args.cache, saved["lines"]
    stream, trunk = (TaughtStream(*source, args.teacher), skimmer_trunk()) if args.teacher else (Stream(*source), full_trunk())
    dtype = torch.float32 if args.float32 else torch.bfloat16
    classes = {character: i + 1 for i, character in enumerate(stream.alphabet)}
    network = Network(trunk, stream.alphabet).to(memory_format=torch.channels_last)
    if saved["lines"]:
        network.load_state_dict(saved["weights"])
    fixed = network.trunk.stem[: args.fixed].requires_grad_(False).eval()
    learning = [w for w in network.parameters() if w.requires_grad]
    matrices = [w for w in learning if w.ndim == 4 and w.shape[1] > 1]
    others = [w for w in learning if not any(w is matrix for matrix in matrices)]
    optimisers = [Muon(matrices, args.rate, 0.05, dtype), torch.optim.AdamW(others, args.rate, (0.9, 0.98), weight_decay=0.01)]

    start = reported = time.time()
    seen, loss_sum, characters, dropped = saved["lines"], 0.0, 0, 0
    for step, batch in enumerate(stream.batches()):
        left = 1 - (time.time() - start) / (60 * args.minutes)
        with torch.autocast("cpu", torch.bfloat16, enabled=not args.float32):
            scores = network(batch.strips, batch.inside)
        losses = line_losses(scores, batch, classes)
        limits = torch.tensor([MISMATCH * len(line.text) + 4 if line.scanned and seen > 60_000 else torch.inf for line in batch.lines])
        trusted = losses < limits
        loss = losses[trusted].sum()
        if args.teacher:
            loss = loss + (IMITATION + max(left, 0)) * imitation_loss(scores, batch)
        (loss / (1000 * BATCHES_A_STEP)).backward()
        if (step + 1) % BATCHES_A_STEP == 0:
            torch.nn.utils.clip_grad_norm_(learning, 1.0)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = args.rate * min(1, (step + 1) / WARM_UP_STEPS) * max(left, 0)
                optimiser.step()
                optimiser.zero_grad()
        seen += len(batch.lines)
        loss_sum += losses[trusted].sum().item()
        characters += sum(len(line.text) for line in batch.lines)
        dropped += int((~trusted).sum())

        if left <= 0 or step == 100 or time.time() - reported > REPORT_SECONDS:
            network.eval()
            with torch.no_grad():
                rate = error_rate([network(as_input(line.pixels)) for line in stream.held_out], stream.held_out, stream.alphabet)
            network.train()
            fixed.eval()
            draft = args.checkpoint.with_suffix(".part")
            torch.save({"version": 1, "alphabet": stream.alphabet, "lines": seen, "weights": network.state_dict()}, draft)
            draft.replace(args.checkpoint)
            print(f"{(time.time() - start) / 60:.1f} min, step {step}, {seen} lines, loss {loss_sum / characters:.4f}, {dropped} dropped, held-out errors {rate:.2%}", flush=True)
            reported, loss_sum, characters, dropped = time.time(), 0.0, 0, 0
        if left <= 0:
            break
    stream.process.terminate()


if __name__ == "__main__":
    main()
