"""The baseline map: a small U-Net that marks lines of writing on a reduced page."""

import itertools

import torch
from torch import Tensor, nn
from torch.nn import functional

# Pixels of the page for each cell of the map. A page's sides must be multiples of 32.
STRIDE = 4
# The map's planes. OFFSET leads from the cell's centre down to the line's middle, in cells; SIZE is log(size / USUAL_SIZE).
# The others are logits: a line's middle passes here; it is print; it is upside down; writing runs up or down the page here.
LINE, OFFSET, SIZE, PRINT, INVERTED, SIDEWAYS = range(6)
USUAL_SIZE = 8.0


def convolution(inputs: int, outputs: int, stride: int = 1, along: int = 1, kernel: int = 3) -> nn.Sequential:
    padding = (kernel - 1) // 2
    layer = nn.Conv2d(inputs, outputs, kernel, stride, (padding, padding * along), (1, along), bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs, momentum=0.02), nn.ReLU())


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


def level(inputs: int, outputs: int, dilations: tuple[int, ...]) -> nn.Sequential:
    return nn.Sequential(convolution(inputs, outputs, 2), *(Residual(convolution(outputs, outputs, 1, along)) for along in dilations))


class BaselineMap(nn.Module):
    """[pages, 1, height, width] in grey from 0 (black) to 1 -> [pages, 6, height / 4, width / 4]."""

    def __init__(self) -> None:
        super().__init__()
        widths = (32, 64, 80, 80)
        self.stem = convolution(1, 16, 2, kernel=4)
        self.down = nn.ModuleList(
            level(inputs, outputs, dilations)
            for inputs, outputs, dilations in zip((16, *widths), widths, ((1,), (1, 2), (1, 2, 3), (1, 2)))
        )
        self.narrow = nn.ModuleList(nn.Conv2d(wide, slim, 1) for slim, wide in itertools.pairwise(widths))
        self.up = nn.ModuleList(Residual(convolution(width, width)) for width in widths[:-1])
        self.output = nn.Conv2d(widths[0], 6, 3, padding=1)
        with torch.no_grad():
            self.output.weight *= 0.1
            self.output.bias.copy_(torch.tensor([-3, 0, 0, -1, -2, -4]))

    def forward(self, pages: Tensor) -> Tensor:
        features, skipped = self.stem(pages * -4 + 3), []
        for down in self.down:
            features = down(features)
            skipped.append(features)
        for i in reversed(range(len(self.up))):
            features = self.up[i](skipped[i] + functional.interpolate(self.narrow[i](features), scale_factor=2.0))
        return self.output(features)
