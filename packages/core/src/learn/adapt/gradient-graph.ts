/** Derives a forward and a backward pass in floats from an int8 network. Weights are their inputs, and gradients their outputs. */
import { ModelError } from "../../models/folder.ts";
import {
  ATTRIBUTE,
  attributeOf,
  floatsOf,
  GraphBuilder,
  type OnnxGraph,
  type OnnxNode,
  type OnnxTensor,
  scalarOf,
} from "./onnx.ts";

/** The inputs that are not weights: the strip with ink from 0 to 1, and the cost's gradient by the output layer's sums. */
export const [INK, ERRORS] = ["ink", "errors"];
/** The output layer's weights, feature by feature, and its biases. */
export const [LAYER_WEIGHTS, LAYER_BIAS] = ["weights", "bias"];
/** The places of a QLinearConv's inputs. */
export const CONV = { inputScale: 1, weights: 3, weightScales: 4, outputScale: 6, bias: 8 } as const;

export interface Passes {
  forward: GraphBuilder;
  backward: GraphBuilder;
  /** The forward pass's output: the chance of each class at each frame. */
  chances: string;
  /** The backward pass's output for each weight. */
  gradients: Map<string, string>;
}

/** Stands for the end of an axis in a Slice. */
const END = 2 ** 31;

type Shape = Record<"strides" | "dilations" | "pads", number[]> & { group: number };

function shapeOf(node: OnnxNode): Shape {
  return {
    strides: attributeOf(node, "strides") ?? [1, 1],
    dilations: attributeOf(node, "dilations") ?? [1, 1],
    pads: attributeOf(node, "pads") ?? [0, 0, 0, 0],
    group: attributeOf(node, "group")?.[0] ?? 1,
  };
}

/** One product for each tap of the kernel, of the errors with the input as that tap sees it. A grouped convolution must be depthwise. */
function weightGradient(graph: GraphBuilder, input: string, errors: string, dims: number[], shape: Shape): string {
  const [outputs, inputs, height, width] = dims;
  const { strides, dilations, pads, group } = shape;
  const padding = graph.integers(0, 0, pads[0], pads[1], 0, 0, pads[2], pads[3]);
  const padded = pads.some(Boolean) ? graph.add("Pad", [input, padding]) : input;
  const rows = (value: string, count: number): string => graph.add("Reshape", [value, graph.integers(count, -1)]);
  const flat = rows(errors, outputs);
  const taps = Array.from({ length: height * width }, (_, tap) => {
    const starts = [Math.floor(tap / width) * dilations[0], (tap % width) * dilations[1]];
    const ends = [height, width].map((taps, axis) => starts[axis] - (taps - 1) * dilations[axis] || END);
    const slice = [starts, ends, [2, 3], strides].map((values) => graph.integers(...values));
    const seen = rows(
      height * width * strides[0] * strides[1] > 1 ? graph.add("Slice", [padded, ...slice]) : padded,
      inputs * group,
    );
    const products =
      group > 1
        ? graph.add("ReduceSum", [graph.add("Mul", [flat, seen]), graph.integers(1)])
        : graph.add("Gemm", [flat, seen], { transB: 1 });
    return graph.add("Reshape", [products, graph.integers(1, -1)]);
  });
  return taps.length > 1 ? graph.add("Transpose", [graph.add("Concat", taps, { axis: 0 })]) : taps[0];
}

/** The input's sides must be multiples of the strides. */
function inputGradient(graph: GraphBuilder, weights: string, errors: string, dims: number[], shape: Shape): string {
  const { strides, dilations, pads, group } = shape;
  const reach = [0, 1].map((axis) => (dims[2 + axis] - 1) * dilations[axis]);
  if (group > 1) {
    // The runtime's transposed convolution is slow with many groups.
    const flip = [
      [-1, -1],
      [-END, -END],
      [2, 3],
      [-1, -1],
    ].map((values) => graph.integers(...values));
    const rest = pads.map((pad, i) => reach[i % 2] - pad);
    return graph.add("Conv", [errors, graph.add("Slice", [weights, ...flip])], { ...shape, pads: rest });
  }
  const unseen = strides.map(
    (stride, axis) => (pads[axis] + pads[axis + 2] + (stride - 1) * (reach[axis] + 1)) % stride,
  );
  return graph.add("ConvTranspose", [errors, weights], { ...shape, output_padding: unseen });
}

/** @throws ModelError if the network holds an operator that cannot be followed back. */
export function derivePasses({ node: nodes, initializer }: OnnxGraph): Passes {
  const [forward, backward] = [new GraphBuilder("forward"), new GraphBuilder("backward")];
  const constants = new Map(initializer.map((tensor) => [tensor.name, tensor]));
  const constant = (name: string): OnnxTensor => constants.get(name) as OnnxTensor;
  /** The forward pass's name for each value of the network, and the errors of each of its own values. */
  const values = new Map([["strip", INK]]);
  const errors = new Map<string, string>();
  const gradients = new Map<string, string>();
  const learnt = new Set<string>();
  const steps: (() => void)[] = [];
  let chances = "";

  const named = (name: string): string => values.get(name) ?? forward.constant(constant(name));
  const blame = (value: string, error: string): void => {
    const known = errors.get(value);
    errors.set(value, known ? backward.add("Add", [known, error]) : error);
  };
  /** Holds a value to the range that its bytes can express, which is also how the network applies a ReLU. */
  const clipped = (value: string, scale: string, zero: string): string => {
    const [step, origin] = [floatsOf(constant(scale))[0], scalarOf(constant(zero))];
    return forward.add("Clip", [value, forward.float(-origin * step), forward.float((255 - origin) * step)]);
  };
  const define = (node: OnnxNode, value: string, back: (error: string) => void): void => {
    values.set(node.output[0], value);
    learnt.add(value);
    steps.push(() => back(errors.get(value) as string));
  };

  for (const node of nodes) {
    const { opType, input } = node;
    const from = values.get(input[0]) as string;
    if (opType === "Constant") {
      constants.set(node.output[0], node.attribute[0].t as OnnxTensor);
    } else if (opType !== "QLinearConv" && !input.some((name) => learnt.has(values.get(name) as string))) {
      // It only arranges the strip.
      const attributes = node.attribute.map(({ name, type, i, ints }) => [name, type === ATTRIBUTE.int ? i : ints]);
      values.set(node.output[0], forward.add(opType, input.map(named), Object.fromEntries(attributes)));
    } else if (opType === "Reshape") {
      const value = forward.add(opType, input.map(named));
      define(node, value, (error) => blame(from, backward.add(opType, [error, backward.add("Shape", [from])])));
    } else if (opType === "Transpose") {
      const perm = attributeOf(node, "perm") as number[];
      const inverse = perm.map((_, axis) => perm.indexOf(axis));
      define(node, forward.add(opType, [from], { perm }), (error) =>
        blame(from, backward.add(opType, [error], { perm: inverse })),
      );
    } else if (opType === "QLinearAdd") {
      const terms = [from, values.get(input[3]) as string];
      define(node, clipped(forward.add("Add", terms), input[6], input[7]), (error) => {
        for (const term of terms) blame(term, error);
      });
    } else if (opType === "QLinearConv") {
      const [weights, bias, shape] = [input[CONV.weights], input[CONV.bias], shapeOf(node)];
      const [scale, zero] = input.slice(CONV.outputScale);
      const value = clipped(forward.add("Conv", [from, weights, bias], shape), scale, zero);
      define(node, value, (error) => {
        const passed =
          scalarOf(constant(zero)) === 0 ? backward.add("Mul", [error, backward.add("Sign", [value])]) : error;
        const { dims } = constant(weights);
        const byChannel = backward.add("Reshape", [passed, backward.integers(dims[0], -1)]);
        gradients.set(bias, backward.add("ReduceSum", [byChannel, backward.integers(1)]));
        gradients.set(weights, weightGradient(backward, from, passed, dims, shape));
        if (learnt.has(from)) blame(from, inputGradient(backward, weights, passed, dims, shape));
      });
    } else if (opType === "MatMulIntegerToFloat") {
      chances = forward.add("Softmax", [forward.add("Gemm", [from, LAYER_WEIGHTS, LAYER_BIAS])]);
      gradients.set(LAYER_WEIGHTS, backward.add("Gemm", [from, ERRORS], { transA: 1 }));
      gradients.set(LAYER_BIAS, backward.add("ReduceSum", [ERRORS, backward.integers(0)]));
      blame(from, backward.add("Gemm", [ERRORS, LAYER_WEIGHTS], { transB: 1 }));
      break;
    } else if (opType !== "DequantizeLinear") {
      throw new ModelError(`The model's network has a ${opType} layer, which this Galley cannot train`);
    }
  }
  for (const step of steps.reverse()) step();
  return { forward, backward, chances, gradients };
}
