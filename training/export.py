"""Turns a checkpoint into the model folder's skimmer, or its network: an int8 trunk, and the output layer's float weights."""

import argparse
import hashlib
import json
import os
import tempfile
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import torch
from held_out import error_rates
from losses import OTHER
from network import GROUP, TRUNKS, ByFrame, Network, Trunk
from onnx import TensorProto, helper
from onnxruntime import InferenceSession, SessionOptions, quantization
from strips import STREAMS, Stream, as_input
from torch import Tensor, nn

CALIBRATION_LINES = 300
# Nats for each step of a byte of `levels`. packages/core/src/recognise/network/network.ts has the same figure.
LEVEL_STEP = 0.04


def output_inputs(layer: np.ndarray) -> dict[str, np.ndarray]:
    """An output layer (weights, then a row of biases) as the exported trunk takes it."""
    scales = np.abs(layer[:-1]).max(0) / 63
    return {"weights": (layer[:-1] / scales).round().astype(np.int8), "scales": scales, "bias": layer[-1]}


class Grouped(nn.Module):
    """The full trunk's first convolution, on a frame's pixels as channels. It sees the strip one pixel further left, which saves a tap."""

    def __init__(self, first: nn.Sequential, height: int) -> None:
        super().__init__()
        plain = nn.utils.fuse_conv_bn_eval(first[0], first[1])
        shifts = range(0, GROUP, 2)
        taps = torch.cat([nn.functional.pad(plain.weight[:, 0], (shift, 2 * GROUP - 4 - shift)) for shift in shifts])
        self.layer = nn.Conv2d(GROUP, len(taps), (4, 2), (2, 1), (1, 0))
        self.layer.weight.data = taps.unflatten(2, (2, GROUP)).permute(0, 3, 1, 2).contiguous()
        self.layer.bias.data = plain.bias.repeat(len(shifts))
        self.channels, self.rows = plain.out_channels, height // 2

    def forward(self, strips: Tensor) -> Tensor:
        groups = self.layer(ByFrame()(strips)).relu()
        return groups.permute(0, 2, 3, 1).reshape(1, self.rows, -1, self.channels).permute(0, 3, 1, 2)


def for_runtime(trunk: Trunk, height: int) -> nn.Module:
    """The same trunk in the form that ONNX Runtime runs fastest."""
    return nn.Sequential(Grouped(trunk.stem[0], height), *trunk.stem[1:], *trunk.blocks, trunk.finish).eval()


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, stream: Stream) -> None:
        self.stream, self.left = stream, CALIBRATION_LINES

    def get_next(self) -> dict[str, np.ndarray] | None:
        self.left -= 1
        ink = as_input(self.stream.line().pixels[:, :512]).numpy()
        # The input's range must come out as exactly 0 to 1, blank strips notwithstanding.
        ink[0, 0, 0, :2] = 0, 1
        return {"ink": ink} if self.left >= 0 else None


def pad_right(path: Path) -> None:
    """Lets the first convolution look past the strip's end. PyTorch can pad only both sides alike."""
    model = onnx.load(path)
    first = next(node for node in model.graph.node if node.op_type == "Conv")
    next(attribute for attribute in first.attribute if attribute.name == "pads").ints[3] = 1
    del model.graph.value_info[:]
    onnx.save(model, path)


def attach_ends(model: onnx.ModelProto, height: int, channels: int) -> None:
    """Feeds the trunk bytes, and ends it with an output layer whose weights are inputs, so that users can adapt them."""
    graph = model.graph
    first = next(node for node in graph.node if node.op_type == "QuantizeLinear")
    last = next(node for node in graph.node if "trunk" in node.output)
    constants = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    assert abs(constants[first.input[1]] * 255 - 1) < 1e-3 and constants[first.input[2]] == 0
    for node in graph.node:
        node.input[:] = [{"ink": "strip", first.output[0]: first.input[0].replace("ink", "strip")}.get(name, name) for name in node.input]
    graph.node.remove(first)
    graph.node.remove(last)
    trunk, scale, zero = last.input
    graph.initializer.extend([
        helper.make_tensor("by_frame", TensorProto.INT64, [2], [-1, channels]),
        helper.make_tensor("level_step", TensorProto.FLOAT, [], [LEVEL_STEP]),
        helper.make_tensor("certain", TensorProto.UINT8, [], [255]),
    ])
    graph.node.extend([
        helper.make_node("Transpose", [trunk], ["channels_last"], perm=[0, 2, 3, 1]),
        helper.make_node("Reshape", ["channels_last", "by_frame"], ["frames"]),
        helper.make_node("DequantizeLinear", ["frames", scale, zero], ["features"]),
        helper.make_node("MatMulIntegerToFloat", ["frames", "weights", scale, "scales", zero, "", "bias"], ["sums"], domain="com.microsoft"),
        helper.make_node("LogSoftmax", ["sums"], ["scores"], axis=1),
        helper.make_node("QuantizeLinear", ["scores", "level_step", "certain"], ["levels"]),
    ])
    del graph.input[:], graph.output[:], graph.value_info[:]
    graph.input.extend([
        helper.make_tensor_value_info("strip", TensorProto.UINT8, [1, 1, height, "width"]),
        helper.make_tensor_value_info("weights", TensorProto.INT8, [channels, "classes"]),
        helper.make_tensor_value_info("scales", TensorProto.FLOAT, ["classes"]),
        helper.make_tensor_value_info("bias", TensorProto.FLOAT, ["classes"]),
    ])
    graph.output.extend([
        helper.make_tensor_value_info("levels", TensorProto.UINT8, ["frames", "classes"]),
        helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["frames", "classes"]),
        helper.make_tensor_value_info("features", TensorProto.FLOAT, ["frames", channels]),
    ])
    used = {name for node in graph.node for name in node.input}
    for tensor in [tensor for tensor in graph.initializer if tensor.name not in used]:
        graph.initializer.remove(tensor)
    # The exporter notes where each layer was defined, with paths.
    for node in graph.node:
        node.doc_string = ""


def fix_inputs(model: onnx.ModelProto, values: dict[str, np.ndarray]) -> None:
    """Makes constants of inputs, which the runtime can then pack once."""
    for given in [given for given in model.graph.input if given.name in values]:
        model.graph.input.remove(given)
        model.graph.initializer.append(onnx.numpy_helper.from_array(values[given.name], given.name))


def quantised(trunk: nn.Module, stream: Stream) -> onnx.ModelProto:
    with tempfile.TemporaryDirectory() as folder:
        full, small = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            trunk, (torch.zeros(1, 1, stream.height, 256),), full, input_names=["ink"], output_names=["trunk"],
            dynamic_axes={"ink": {3: "width"}, "trunk": {3: "frames"}}, opset_version=17, dynamo=False,
        )
        if any(isinstance(layer, Grouped) for layer in trunk.children()):
            pad_right(full)
        # Seven-bit weights cannot saturate the sums on x86 processors without VNNI.
        quantization.quantize_static(
            full, small, Calibration(stream), quantization.QuantFormat.QOperator, per_channel=True, reduce_range=True,
            activation_type=quantization.QuantType.QUInt8, extra_options={"CalibMovingAverage": True},
        )
        return onnx.load(small)


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("models", type=Path)
    parser.add_argument("--stream", help="the command that makes lines, if not the usual one")
    args = parser.parse_args()
    torch.set_num_threads(1)

    saved = torch.load(args.checkpoint)
    kind, alphabet = saved["kind"], saved["alphabet"]
    network = Network(TRUNKS[kind](), alphabet).eval()
    network.load_state_dict(saved["weights"])
    stream = Stream(args.stream or STREAMS["hand" if kind == "hand" else "print"], 0)
    model = quantised(network.trunk if kind == "skimmer" else for_runtime(network.trunk, stream.height), stream)
    stream.process.terminate()
    attach_ends(model, stream.height, network.trunk.channels)
    layer = torch.cat([network.output.weight.T, network.output.bias[None]]).detach().numpy()
    ends = output_inputs(layer)

    options = SessionOptions()
    options.intra_op_num_threads = 1
    session = InferenceSession(model.SerializeToString(), options)
    with torch.no_grad():
        exact = [network(as_input(line.pixels)) for line in stream.held_out]
    rounded = [torch.from_numpy(session.run(["levels"], {"strip": line.pixels[None, None], **ends})[0]) for line in stream.held_out]
    for name, scores in ("float", exact), ("int8", rounded):
        print(f"{name}: {error_rates([frames.argmax(1) for frames in scores], stream, alphabet)} on {len(scores)} held-out lines")

    if kind == "skimmer":
        fix_inputs(model, ends)
        onnx.save(model, args.models / "skimmer.onnx")
        teacher = hashlib.sha256((args.models / "output-layer.bin").read_bytes()).hexdigest()
        write_json(args.models / "skimmer.json", {"characters": alphabet.removesuffix(OTHER), "imitates": teacher})
    else:
        prefix = "" if kind == "print" else f"{kind}-"
        onnx.save(model, args.models / f"{prefix}network.onnx")
        layer.astype("<f4").tofile(args.models / f"{prefix}output-layer.bin")
        write_json(args.models / f"{prefix}alphabet.json", alphabet)


if __name__ == "__main__":
    main()
