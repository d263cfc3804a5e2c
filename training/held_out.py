"""Errors on the lines that are never trained on, by the best class at each frame and with no n-gram."""

from collections import Counter

from losses import OTHER
from strips import Stream
from torch import Tensor


def edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for i, x in enumerate(a):
        previous, row = row, [i + 1]
        for j, y in enumerate(b):
            row.append(min(previous[j] + (x != y), previous[j + 1] + 1, row[j] + 1))
    return row[-1]


def error_rates(best: list[Tensor], stream: Stream, alphabet: str) -> str:
    errors, lengths = Counter(), Counter()
    for frames, line, name in zip(best, stream.held_out, stream.sets):
        text = "".join(alphabet[c - 1] for c in frames.unique_consecutive().tolist() if c).strip()
        truth = "".join(character if character in alphabet else OTHER for character in line.text)
        errors[name] += 0 if text == truth else edit_distance(text, truth)
        lengths[name] += len(truth)
    sets = ", ".join(f"{name} {errors[name] / lengths[name]:.1%}" for name in sorted(lengths))
    return f"{errors.total() / lengths.total():.2%} ({sets})"
