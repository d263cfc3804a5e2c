"""Writes a trained baseline map as ONNX: `export.py CHECKPOINT MODEL.onnx`."""

import sys

import torch
from network import BaselineMap

model = BaselineMap().eval()
model.load_state_dict(torch.load(sys.argv[1]))
torch.onnx.export(
    model,
    (torch.zeros(1, 1, 64, 64),),
    sys.argv[2],
    input_names=["page"],
    output_names=["map"],
    dynamic_axes={"page": {2: "height", 3: "width"}, "map": {2: "rows", 3: "columns"}},
    opset_version=17,
    dynamo=False,
)
