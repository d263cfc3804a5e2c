"""The emission network: a strip in, a score for each character and for "blank" at every frame out."""

from torch import Tensor, nn
from torch.nn import functional

CHANNELS = 192
DILATIONS = (1, 1, 2, 1, 2, 1)
KERNEL = 7
# Frames of nothing between packed lines: the farthest that one layer looks sideways.
GAP = KERNEL // 2 * max(DILATIONS)


def convolution(inputs: int, outputs: int, kernel: tuple[int, int], stride: tuple[int, int], padding: tuple[int, int]) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU())


class Block(nn.Module):
    """Mixes along the line, one channel at a time, and then across channels."""

    def __init__(self, dilation: int) -> None:
        super().__init__()
        reach = KERNEL // 2 * dilation
        self.along = nn.Conv2d(CHANNELS, CHANNELS, (1, KERNEL), 1, (0, reach), (1, dilation), CHANNELS, bias=False)
        self.norm = nn.BatchNorm2d(CHANNELS)
        self.widen = nn.Conv2d(CHANNELS, 2 * CHANNELS, 1)
        self.narrow = nn.Conv2d(2 * CHANNELS, CHANNELS, 1)

    def forward(self, frames: Tensor) -> Tensor:
        return frames + self.narrow(functional.relu(self.widen(self.norm(self.along(frames)))))


class Trunk(nn.Module):
    """[1, 1, 32, width] with ink from 0 to 1 -> [1, CHANNELS, 1, width / 4]."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            convolution(1, 32, (4, 4), (2, 2), (1, 1)),
            convolution(32, 48, (3, 3), (2, 2), (1, 1)),
            convolution(48, 80, (3, 3), (2, 1), (1, 1)),
            convolution(80, CHANNELS, (4, 1), (1, 1), (0, 0)),
        )
        self.blocks = nn.ModuleList(Block(dilation) for dilation in DILATIONS)
        self.finish = convolution(CHANNELS, CHANNELS, (1, 1), (1, 1), (0, 0))

    def forward(self, strips: Tensor, inside: Tensor | None = None) -> Tensor:
        """`inside` is 0 in the gaps between packed lines, so that each line is read as if it were alone."""
        frames = self.stem(strips)
        for block in self.blocks:
            frames = block(frames if inside is None else frames * inside)
        return self.finish(frames)


class Network(nn.Module):
    """Class 0 is the blank; class i is character i - 1 of the alphabet."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.trunk = Trunk()
        self.output = nn.Linear(CHANNELS, classes)

    def forward(self, strips: Tensor, inside: Tensor | None = None) -> Tensor:
        frames = self.trunk(strips, inside).permute(0, 2, 3, 1).flatten(0, 2)
        return self.output(frames).float().log_softmax(1)
