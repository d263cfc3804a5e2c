"""Turns a checkpoint into the model folder's network: an int8 trunk, and the output layer's float weights."""

import argparse
import json
import os
import tempfile
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import torch
from network import CHANNELS, Network
from onnx import TensorProto, helper
from onnxruntime import InferenceSession, quantization
from strips import Stream, as_input
from train import error_rate

CALIBRATION_LINES = 300


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, stream: Stream) -> None:
        self.stream, self.left = stream, CALIBRATION_LINES

    def get_next(self) -> dict[str, np.ndarray] | None:
        self.left -= 1
        ink = as_input(self.stream.line().pixels[:, :512]).numpy()
        # The input's range must come out as exactly 0 to 1, blank strips notwithstanding.
        ink[0, 0, 0, :2] = 0, 1
        return {"ink": ink} if self.left >= 0 else None


def attach_ends(model: onnx.ModelProto, height: int) -> None:
    """Feeds the trunk bytes, and ends it with an output layer whose weights are inputs, so that users can adapt them."""
    graph = model.graph
    first = next(node for node in graph.node if "ink" in node.input)
    constants = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    assert abs(constants[first.input[1]] * 255 - 1) < 1e-3 and constants[first.input[2]] == 0
    for node in graph.node:
        node.input[:] = ["strip" if name == first.output[0] else name for name in node.input]
    graph.node.remove(first)
    graph.node.extend([
        helper.make_node("Transpose", ["trunk"], ["by_frame"], perm=[0, 2, 3, 1]),
        helper.make_node("Flatten", ["by_frame"], ["features"], axis=3),
        helper.make_node("Gemm", ["features", "weights", "bias"], ["scores"]),
        helper.make_node("Softmax", ["scores"], ["emissions"], axis=1),
    ])
    del graph.input[:], graph.output[:], graph.value_info[:]
    graph.input.extend([
        helper.make_tensor_value_info("strip", TensorProto.UINT8, [1, 1, height, "width"]),
        helper.make_tensor_value_info("weights", TensorProto.FLOAT, [CHANNELS, "classes"]),
        helper.make_tensor_value_info("bias", TensorProto.FLOAT, ["classes"]),
    ])
    graph.output.extend([
        helper.make_tensor_value_info("emissions", TensorProto.FLOAT, ["frames", "classes"]),
        helper.make_tensor_value_info("features", TensorProto.FLOAT, ["frames", CHANNELS]),
    ])
    used = {name for node in graph.node for name in node.input}
    for tensor in [tensor for tensor in graph.initializer if tensor.name not in used]:
        graph.initializer.remove(tensor)
    # The exporter notes where each layer was defined, with paths.
    for node in graph.node:
        node.doc_string = ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("models", type=Path)
    parser.add_argument("--cache", type=Path, default=Path(".cache/training"))
    args = parser.parse_args()
    torch.set_num_threads(1)

    saved = torch.load(args.checkpoint)
    classes = len(saved["alphabet"]) + 1
    network = Network(classes).eval()
    network.load_state_dict(saved["weights"])
    stream = Stream(args.corpus, args.cache, 0)
    with tempfile.TemporaryDirectory() as folder:
        full, small = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            network.trunk, (torch.zeros(1, 1, stream.height, 256),), full, input_names=["ink"], output_names=["trunk"],
            dynamic_axes={"ink": {3: "width"}, "trunk": {3: "frames"}}, opset_version=17, dynamo=False,
        )
        # Seven-bit weights cannot saturate the sums on x86 processors without VNNI.
        quantization.quantize_static(
            full, small, Calibration(stream), quantization.QuantFormat.QOperator, per_channel=True, reduce_range=True,
            activation_type=quantization.QuantType.QUInt8, extra_options={"CalibMovingAverage": True},
        )
        model = onnx.load(small)
    stream.process.terminate()
    attach_ends(model, stream.height)
    onnx.save(model, args.models / "network.onnx")
    layer = torch.cat([network.output.weight.T, network.output.bias[None]]).detach()
    layer.numpy().astype("<f4").tofile(args.models / "output-layer.bin")
    (args.models / "alphabet.json").write_text(json.dumps(saved["alphabet"], ensure_ascii=False) + "\n", encoding="utf-8")

    session = InferenceSession(model.SerializeToString())
    ends = {"weights": layer[:-1].numpy(), "bias": layer[-1].numpy()}
    lines = stream.held_out
    with torch.no_grad():
        exact = [network(as_input(line.pixels)) for line in lines]
    rounded = [torch.from_numpy(session.run(["emissions"], {"strip": line.pixels[None, None], **ends})[0]) for line in lines]
    for name, scores in ("float", exact), ("int8", rounded):
        print(f"{name}: {error_rate(scores, lines, stream.alphabet):.2%} errors on {len(lines)} held-out lines")


if __name__ == "__main__":
    main()
