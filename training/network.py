"""The emission networks: a strip in, a score for each character and for "blank" at every frame out."""

from torch import Tensor, nn
from torch.nn import functional

KERNEL = 7
# Frames of nothing between packed lines: the farthest that one layer looks sideways.
GAP = KERNEL // 2 * 4
# The pixels of a frame.
GROUP = 4


def convolution(inputs: int, outputs: int, kernel: tuple[int, int], stride: tuple[int, int], padding: tuple[int, int]) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU())


class ByFrame(nn.Module):
    """Makes channels of the pixels that lie side by side in a frame, since ONNX Runtime's quick kernels need several."""

    def forward(self, strips: Tensor) -> Tensor:
        return strips.reshape(strips.shape[0], strips.shape[2], -1, GROUP).permute(0, 3, 1, 2)


class Block(nn.Module):
    """Mixes along the line, one channel at a time, and then across channels."""

    def __init__(self, channels: int, dilation: int, dropout: float) -> None:
        super().__init__()
        reach = KERNEL // 2 * dilation
        self.along = nn.Conv2d(channels, channels, (1, KERNEL), 1, (0, reach), (1, dilation), channels, bias=False)
        self.norm = nn.BatchNorm2d(channels)
        self.widen = nn.Conv2d(channels, 2 * channels, 1)
        self.narrow = nn.Conv2d(2 * channels, channels, 1)
        self.dropout = nn.Dropout(dropout)

    def forward(self, frames: Tensor) -> Tensor:
        return frames + self.dropout(self.narrow(functional.relu(self.widen(self.norm(self.along(frames))))))


class Trunk(nn.Module):
    """[1, 1, height, width] with ink from 0 to 1 -> [1, channels, 1, width / 4]."""

    def __init__(self, stem: list[nn.Module], channels: int, dilations: tuple[int, ...], dropout: float = 0) -> None:
        super().__init__()
        self.channels = channels
        self.stem = nn.Sequential(*stem)
        self.blocks = nn.ModuleList(Block(channels, dilation, dropout) for dilation in dilations)
        self.finish = convolution(channels, channels, (1, 1), (1, 1), (0, 0))

    def forward(self, strips: Tensor, inside: Tensor | None = None) -> Tensor:
        """`inside` is 0 in the gaps between packed lines, so that each line is read as if it were alone."""
        frames = self.stem(strips)
        for block in self.blocks:
            frames = block(frames if inside is None else frames * inside)
        return self.finish(frames)


def full_stem(height: int, widths: tuple[int, int, int]) -> list[nn.Module]:
    return [
        convolution(1, 32, (4, 4), (2, 2), (1, 1)),
        convolution(32, widths[0], (3, 3), (2, 2), (1, 1)),
        convolution(widths[0], widths[1], (3, 3), (2, 1), (1, 1)),
        convolution(widths[1], widths[2], (height // 8, 1), (1, 1), (0, 0)),
    ]


def print_trunk() -> Trunk:
    return Trunk(full_stem(32, (64, 96, 224)), 224, (1, 1, 2, 1, 2, 1, 2))


def hand_trunk() -> Trunk:
    """Handwriting is read by whole words, so this one sees farther along the line."""
    return Trunk(full_stem(48, (48, 80, 192)), 192, (1, 1, 2, 1, 2, 1, 4))


def skimmer_trunk() -> Trunk:
    """An eighth of the print trunk's products."""
    stem = [
        ByFrame(),
        convolution(GROUP, 32, (6, 3), (4, 1), (1, 1)),
        convolution(32, 48, (3, 3), (2, 1), (1, 1)),
        convolution(48, 96, (4, 1), (1, 1), (0, 0)),
    ]
    return Trunk(stem, 96, (1, 1, 2, 1))


TRUNKS = {"print": print_trunk, "hand": hand_trunk, "skimmer": skimmer_trunk}


class Network(nn.Module):
    """Class 0 is the blank; class i is character i - 1 of the alphabet."""

    def __init__(self, trunk: Trunk, alphabet: str) -> None:
        super().__init__()
        self.trunk = trunk
        self.output = nn.Linear(trunk.channels, len(alphabet) + 1)

    def forward(self, strips: Tensor, inside: Tensor | None = None) -> Tensor:
        frames = self.trunk(strips, inside).permute(0, 2, 3, 1).flatten(0, 2)
        return self.output(frames).float().log_softmax(1)
