"""Trains an emission network by CTC for a fixed time, and with the print network its skimmer. See README.md."""

import argparse
import time
from pathlib import Path

import torch
from augment import augment, mask_spans
from held_out import error_rates
from losses import COMMON, OTHER, Imitation, line_losses
from muon import Muon
from network import GROUP, TRUNKS, Network
from strips import STREAMS, Batches, Stream, pack
from torch import Tensor
from torch.utils.data import DataLoader

WARM_UP_STEPS = 150
# Nats a character. A scanned line that aligns this badly, once the network can read, is wrongly transcribed.
MISMATCH = {"print": 0.9, "hand": 2.2}
CAN_READ_LINES = 60_000
BENDING = {"print": 1.0, "hand": 1.5}
# The weight of imitation beside CTC at the end of a run. It starts higher, since it teaches faster but blurs the peaks.
IMITATION = 0.3


class Learner:
    """A network with its optimisers and its checkpoint."""

    def __init__(self, kind: str, alphabet: str, args: argparse.Namespace) -> None:
        self.kind, self.alphabet, self.args = kind, alphabet, args
        self.path: Path = args.checkpoints / f"{kind}.pt"
        self.network = Network(TRUNKS[kind](), alphabet).to(args.device, memory_format=torch.channels_last)
        self.seen = 0
        if self.path.exists():
            saved = torch.load(self.path)
            assert saved["alphabet"] == alphabet, f"{self.path} has another alphabet"
            self.network.load_state_dict(saved["weights"])
            self.seen = saved["lines"]
        self.run = torch.compile(self.network, dynamic=False) if args.compile else self.network
        self.fixed = self.network.trunk.stem[: 0 if kind == "skimmer" else args.fixed].requires_grad_(False).eval()
        weights = [w for w in self.network.parameters() if w.requires_grad]
        matrices = [w for w in weights if w.ndim == 4 and w.shape[1] > 1]
        others = [w for w in weights if not any(w is matrix for matrix in matrices)]
        self.optimisers = [
            Muon(matrices, args.rate, 0.05, torch.float32 if args.float32 else torch.bfloat16),
            torch.optim.AdamW(others, args.rate, (0.9, 0.98), weight_decay=0.01, fused=args.device == "cuda"),
        ]

    def scores(self, strips: Tensor, inside: Tensor) -> Tensor:
        with torch.autocast(self.args.device, torch.bfloat16, enabled=not self.args.float32):
            return (self.run if self.network.training else self.network)(strips, inside)

    def learn(self, loss: Tensor, rate: float, lines: int) -> None:
        (loss / (250 * self.args.rows)).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        for optimiser in self.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()
        self.seen += lines

    def save(self) -> None:
        weights = {name: (w.half() if w.ndim > 1 else w).cpu() for name, w in self.network.state_dict().items()}
        torch.save({"kind": self.kind, "alphabet": self.alphabet, "lines": self.seen, "weights": weights}, self.path.with_suffix(".part"))
        self.path.with_suffix(".part").replace(self.path)

    @torch.no_grad()
    def errors(self, stream: Stream) -> str:
        self.network.eval()
        best: list[Tensor] = []
        for at in range(0, len(stream.held_out), 16):
            lines = stream.held_out[at : at + 16]
            batch = pack([[line] for line in lines], 64 * (max(line.pixels.shape[1] for line in lines) // (64 * GROUP) + 1))
            frames = self.scores(batch.pixels.to(self.args.device) / 255, batch.inside.to(self.args.device)).argmax(1).cpu()
            best += [frames[start : start + length] for start, length in zip(batch.starts, batch.lengths)]
        self.network.train()
        self.fixed.eval()
        return error_rates(best, stream, self.alphabet)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=STREAMS)
    parser.add_argument("checkpoints", type=Path, help="a folder; checkpoints in it are continued from, and written at each report")
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--rate", type=float, default=3e-3, help="the learning rate, which falls linearly to nothing")
    parser.add_argument("--fixed", type=int, default=0, help="first convolutions to leave as they are, which saves time late in training")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--rows", type=int, default=8, help="rows of about six lines in a batch")
    parser.add_argument("--streams", type=int, default=1, help="processes that make lines")
    parser.add_argument("--stored", type=int, default=120_000, help="lines of about 20 kB that each stream keeps, to show again")
    parser.add_argument("--stream", help="the command that makes lines, if not the usual one")
    parser.add_argument("--report", type=float, default=240, help="seconds between reports")
    parser.add_argument("--compile", action="store_true", help="quicker on a GPU, and slower on most processors")
    parser.add_argument("--float32", action="store_true", help="quicker on processors without bfloat16")
    parser.add_argument("--threads", type=int, default=1)
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    start = reported = time.time()
    torch.set_num_threads(args.threads)
    torch.backends.cudnn.benchmark = True
    command, device = args.stream or STREAMS[args.kind], args.device
    source = Batches(command, int(start), args.rows, args.stored)
    batches = iter(DataLoader(source, None, num_workers=args.streams, pin_memory=device == "cuda"))
    stream = Stream(command, 0)
    stream.process.terminate()
    full = Learner(args.kind, stream.alphabet, args)
    skimmer = Learner("skimmer", COMMON + OTHER, args) if args.kind == "print" else None
    imitation = Imitation(stream.alphabet, device) if skimmer else None

    totals, characters = torch.zeros(2, device=device), 0
    for step, given in enumerate(batches):
        left = max(0, 1 - (time.time() - start) / (60 * args.minutes))
        rate = args.rate * min(1, (step + 1) / WARM_UP_STEPS) * left
        batch = given._replace(**{name: getattr(given, name).to(device, non_blocking=True) for name in ("pixels", "inside", "targets", "scanned")})
        strips = batch.pixels / 255
        # A processor learns more slowly than lines are made, so it sees none twice.
        if device != "cpu":
            strips = augment(strips, BENDING[args.kind])
            strips = mask_spans(strips) if args.kind == "hand" and left > 0.1 else strips
        scores = full.scores(strips, batch.inside)
        losses = line_losses(scores, batch, batch.targets)
        dropped = batch.scanned & (losses > MISMATCH[args.kind] * batch.sizes.to(device, non_blocking=True) + 4) & (full.seen > CAN_READ_LINES)
        loss = (losses * ~dropped).sum()
        full.learn(loss, rate, len(losses))
        if skimmer and imitation:
            skimmed = skimmer.scores(strips, batch.inside)
            skimmer.learn(imitation.loss(skimmed, scores.detach(), losses.detach(), batch, IMITATION + left), rate, len(losses))
        totals += torch.stack([loss.detach(), dropped.sum()])
        characters += int(batch.sizes.sum())

        if left == 0 or time.time() - reported > args.report:
            print(f"{(time.time() - start) / 60:.1f} min, step {step}, {full.seen} lines, loss {totals[0] / characters:.4f}, {totals[1]:.0f} dropped")
            assert totals[0].isfinite(), "The loss is not finite, so the checkpoints are left as they were"
            for learner in filter(None, [full, skimmer]):
                learner.save()
                print(f"  {learner.kind}: {learner.errors(stream)}", flush=True)
            reported, totals, characters = time.time(), torch.zeros(2, device=device), 0
        if left == 0:
            break


if __name__ == "__main__":
    main()
