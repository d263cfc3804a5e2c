"""What the networks learn from: CTC, and for the skimmer also the print network's posteriors."""

import torch
from strips import Batch
from torch import Tensor
from torch.nn import functional

# The skimmer names only common characters. Its last class stands for all others, and leaves them to the full network.
OTHER = "\ufffd"
COMMON = " 0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.,;:!?'\"-—()[]/&*«»„$£%ßàáâãäåæçèéêìíîïñòóôõöøœùúûüÄÉÖÜ"
# Nats a character. A line that the full network finds harder goes to it anyway, so it counts for less.
HARD, HARD_WEIGHT = 0.05, 0.25


def line_losses(scores: Tensor, batch: Batch, targets: Tensor) -> Tensor:
    """Each line's negative log-likelihood, summed over all alignments by forward-backward."""
    # Lines are padded to the longest, so the few long ones are taken apart from the rest.
    order = batch.lengths.argsort()
    parts = [
        padded_losses(scores, batch.starts[lines], batch.lengths[lines], targets[lines.to(scores.device, non_blocking=True)], batch.sizes[lines])
        for lines in order.tensor_split([len(order) * 5 // 6])
        if len(lines)
    ]
    return torch.cat(parts)[order.argsort().to(scores.device, non_blocking=True)]


def padded_losses(scores: Tensor, starts: Tensor, lengths: Tensor, targets: Tensor, sizes: Tensor) -> Tensor:
    device = scores.device
    # The sum needs only the line's own classes: each gets the column of its first place in the text.
    own_classes = functional.pad(targets[:, : max(1, int(sizes.max()))], (1, 0))
    first = (own_classes[:, :, None] == own_classes[:, None, :]).byte().argmax(2)
    is_repeat = first != torch.arange(own_classes.shape[1], device=device)
    steps = torch.arange(int(lengths.max()), device=device)[:, None]
    frames = (starts.to(device, non_blocking=True) + steps).clamp(max=len(scores) - 1)
    # Repeats are read from columns of their own, since sums into one address are slow.
    columns = torch.where(is_repeat, torch.arange(own_classes.shape[1], device=device) % scores.shape[1], own_classes)
    places = frames[:, :, None] * scores.shape[1] + columns
    own = scores.flatten().gather(0, places.flatten()).view(places.shape).masked_fill(is_repeat, -1e4)
    # ctc_loss wants the chances to add up to one.
    share = own.logsumexp(2, keepdim=True)
    losses = functional.ctc_loss(own - share, first[:, 1:], lengths, sizes, reduction="none", zero_infinity=True)
    return losses - (share[:, :, 0] * (steps < lengths.to(device, non_blocking=True))).sum(0)


class Imitation:
    def __init__(self, alphabet: str, device: str) -> None:
        self.columns = torch.tensor([0, *(alphabet.index(character) + 1 for character in COMMON)], device=device)
        self.classes = torch.tensor([0, *((COMMON.find(character) + 1) or len(COMMON) + 1 for character in alphabet)], device=device)

    def loss(self, scores: Tensor, taught: Tensor, taught_losses: Tensor, batch: Batch, weight: float) -> Tensor:
        """CTC, and cross-entropy with the full network (Hinton et al., 2015), which keeps the two networks' frames in step."""
        device = scores.device
        common = taught.index_select(1, self.columns).exp()
        wanted = torch.cat([common, (1 - common.sum(1, keepdim=True)).clamp(min=0)], 1)
        targets, sizes = self.classes[batch.targets], batch.sizes.to(device, non_blocking=True)
        is_common = (targets > len(COMMON)).sum(1) <= 0.15 * sizes + 1
        weights = torch.where(is_common & (taught_losses < HARD * sizes + 0.5), 1, HARD_WEIGHT)
        line_of_frame = torch.bucketize(torch.arange(len(scores), device=device), batch.starts.to(device, non_blocking=True), right=True) - 1
        imitation = -((wanted * scores).sum(1) * weights[line_of_frame] * batch.inside.flatten()).sum()
        is_trusted = is_common & (taught_losses < 0.5 * sizes + 4)
        return weight * imitation + (line_losses(scores, batch, targets) * weights * is_trusted).sum()
