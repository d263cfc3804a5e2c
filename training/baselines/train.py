"""Trains the baseline map for a given time: `train.py PREPARED CHECKPOINT --minutes 8 --device cuda`. It goes on from CHECKPOINT if that exists."""

import argparse
import time
from pathlib import Path

import crops
import network
import torch
from crops import Crops, Sheet
from torch import Tensor
from torch.nn import functional

NORMALISED_SHARE = 0.3


def losses(planes: Tensor, truth: Crops) -> dict[str, Tensor]:
    is_line = (truth.kind == crops.HAND) | (truth.kind == crops.PRINT)
    known = (truth.kind != crops.IGNORED).float()
    spread = (0.33 * truth.size).clamp(min=2.4)
    ridge = is_line * (1.25 * (-0.5 * (truth.offset / spread) ** 2).exp()).clamp(max=1)
    level = ridge * ~truth.sideways

    def average(errors: Tensor, weights: Tensor) -> Tensor:
        return (errors * weights).sum() / (weights.sum() + 1)

    def entropy(plane: int, target: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(planes[:, plane], target.float(), reduction="none")

    def distance(plane: int, target: Tensor, beta: float) -> Tensor:
        return functional.smooth_l1_loss(planes[:, plane], target, reduction="none", beta=beta)

    return {
        # A missed line is lost text; a false one only costs a reading.
        "line": 5 * average(entropy(network.LINE, level), known * (1 + level)),
        "offset": 0.6 * average(distance(network.OFFSET, truth.offset / network.STRIDE, 0.1) * network.USUAL_SIZE / truth.size, level),
        "size": 1.5 * average(distance(network.SIZE, (truth.size / network.USUAL_SIZE).log(), 0.05), level),
        "print": 0.4 * average(entropy(network.PRINT, truth.kind == crops.PRINT), level),
        "inverted": 0.3 * average(entropy(network.INVERTED, truth.inverted), level),
        "sideways": 2 * average(entropy(network.SIDEWAYS, is_line & truth.sideways), known),
    }


def describe(parts: dict[str, Tensor]) -> str:
    return " ".join(f"{name} {value.item():.3f}" for name, value in parts.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prepared", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--minutes", type=float, default=8, help="in all, with loading")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--batch", type=int, default=24)
    parser.add_argument("--side", type=int, default=384, help="of a crop, in pixels; a multiple of 32")
    parser.add_argument("--rate", type=float, default=4e-3)
    parser.add_argument("--every", type=int, default=1, help="load only one page in this many, for a trial")
    options = parser.parse_args()
    end = time.time() + 60 * options.minutes
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = True

    model = network.BaselineMap().to(options.device, memory_format=torch.channels_last)
    if options.checkpoint.exists():
        model.load_state_dict(torch.load(options.checkpoint, map_location=options.device))
    optimiser = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), weight_decay=0.03, fused=True)
    held_out = Sheet(options.prepared, True, options.device).crops(2 * options.batch, 384, varied=False)
    sheet = Sheet(options.prepared, False, options.device, options.every)

    def report(step: int, parts: dict[str, Tensor]) -> None:
        with torch.no_grad():
            kept_aside = losses(model.eval()(held_out.pages), held_out)
        print(f"step {step}: {describe(parts)} | held out: {describe(kept_aside)}", flush=True)
        torch.save({name: value.cpu() for name, value in model.state_dict().items()}, options.checkpoint)

    start = reported = time.time()
    step, parts = 0, {}
    while (now := time.time()) < end:
        step += 1
        optimiser.param_groups[0]["lr"] = options.rate * min(step / 100, 1, 1.4 * (end - now) / (end - start))
        # A small batch normalises by its own few pages, which reading cannot do, so the later steps use fixed statistics.
        model.train(now - start < NORMALISED_SHARE * (end - start))
        truth = sheet.crops(options.batch, options.side)
        with torch.autocast(torch.device(options.device).type, torch.bfloat16):
            planes = model(truth.pages.contiguous(memory_format=torch.channels_last))
        parts = losses(planes.float(), truth)
        optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimiser.step()
        if now - reported > 90:
            reported = now
            report(step, parts)
    report(step, parts)


if __name__ == "__main__":
    main()
