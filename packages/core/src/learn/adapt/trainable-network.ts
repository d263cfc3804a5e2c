/** An int8 network opened for training: its weights as floats, their gradients, and the way back to int8. */
import type { InferenceSession, Tensor } from "onnxruntime-node";
import type { GreyImage } from "../../image/grey.ts";
import { clamp } from "../../numeric/statistics.ts";
import { openSession } from "../../recognise/network/network.ts";
import { CONV, derivePasses, ERRORS, INK, LAYER_BIAS, LAYER_WEIGHTS, type Passes } from "./gradient-graph.ts";
import { bytesOf, floatsOf, type OnnxGraph, type OnnxTensor, readModel, refill, writeModel } from "./onnx.ts";

/** One tensor's place among all the weights. */
export interface Parameter {
  name: string;
  dims: number[];
  start: number;
  end: number;
}

/** The output layer's weights, feature by feature, and then its biases, each row with one value a class. */
export interface Layer {
  values: Float32Array;
  classes: number;
}

/** The chance of every class at every frame, row by row. */
export interface Emissions {
  count: number;
  classes: number;
  chances: Float32Array;
}

export interface ForwardPass extends Emissions {
  /** Adds the weights' gradient to `gradient`, given that of the cost by the output layer's sums. */
  backward: (errors: Float32Array, gradient: Float32Array) => Promise<void>;
}

/** Larger weights could saturate the sums on x86 processors without VNNI. */
const LARGEST_WEIGHT = 64;
const LAYER_STEPS = "scales";

const signed = (tensor: OnnxTensor): Int8Array => {
  const { buffer, byteOffset, length } = bytesOf(tensor);
  return new Int8Array(buffer, byteOffset, length);
};

/** Rounds weights to whole steps, with a size of step for each channel. */
function roundWeights(
  values: Float32Array,
  channels: number,
  channelOf: (at: number) => number,
): [Int8Array, Float32Array] {
  const steps = new Float32Array(channels).fill(1e-8);
  values.forEach((value, at) => {
    steps[channelOf(at)] = Math.max(steps[channelOf(at)], Math.abs(value) / LARGEST_WEIGHT);
  });
  return [new Int8Array(values.map((value, at) => Math.round(value / steps[channelOf(at)]))), steps];
}

class NetworkFile {
  readonly model: { graph: OnnxGraph };
  /** The inputs of each. */
  readonly convolutions: string[][];

  constructor(bytes: Uint8Array) {
    this.model = readModel(bytes);
    this.convolutions = this.model.graph.node
      .filter(({ opType }) => opType === "QLinearConv")
      .map(({ input }) => input);
  }

  tensor(name: string): OnnxTensor {
    return this.model.graph.initializer.find((tensor) => tensor.name === name) as OnnxTensor;
  }
}

/** The output layer of a network that holds its own, as the skimmer does. */
export function layerWithin(onnx: Uint8Array): Layer {
  const file = new NetworkFile(onnx);
  const [steps, bias] = [floatsOf(file.tensor(LAYER_STEPS)), floatsOf(file.tensor(LAYER_BIAS))];
  const weights = Array.from(signed(file.tensor(LAYER_WEIGHTS)), (weight, at) => weight * steps[at % bias.length]);
  return { values: Float32Array.from([...weights, ...bias]), classes: bias.length };
}

export class TrainableNetwork {
  readonly parameters: Parameter[] = [];
  /** All the weights that the network came with, end to end. The output layer's are last. */
  readonly weights: Float32Array;

  private constructor(
    private readonly file: NetworkFile,
    private readonly layer: Layer,
    private readonly passes: Passes,
    private readonly sessions: InferenceSession[],
    private readonly tensor: (values: Float32Array, dims: number[]) => Tensor,
  ) {
    const parts: Float32Array[] = [];
    const add = (name: string, dims: number[], values: Float32Array): void => {
      const start = this.parameters.at(-1)?.end ?? 0;
      this.parameters.push({ name, dims, start, end: start + values.length });
      parts.push(values);
    };
    for (const input of file.convolutions) {
      const [weights, bias] = [file.tensor(input[CONV.weights]), file.tensor(input[CONV.bias])];
      const steps = floatsOf(file.tensor(input[CONV.weightScales]));
      const [inputStep] = floatsOf(file.tensor(input[CONV.inputScale]));
      const each = bytesOf(weights).length / steps.length;
      add(
        weights.name,
        weights.dims,
        Float32Array.from(signed(weights), (weight, at) => weight * steps[Math.floor(at / each)]),
      );
      const sums = new Int32Array(Uint8Array.from(bytesOf(bias)).buffer);
      add(
        bias.name,
        bias.dims,
        Float32Array.from(sums, (sum, channel) => sum * inputStep * steps[channel]),
      );
    }
    const { values, classes } = layer;
    add(LAYER_WEIGHTS, [values.length / classes - 1, classes], values.subarray(0, -classes));
    add(LAYER_BIAS, [classes], values.subarray(-classes));
    this.weights = new Float32Array(this.parameters[parts.length - 1].end);
    for (const [i, part] of parts.entries()) this.weights.set(part, this.parameters[i].start);
  }

  /** @throws ModelError */
  static async open(onnx: Uint8Array, layer: Layer): Promise<TrainableNetwork> {
    const file = new NetworkFile(onnx);
    const passes = derivePasses(file.model.graph);
    const { forward, backward, chances, gradients } = passes;
    const kept = backward.inputs.filter((name) => name !== ERRORS && !forward.inputs.includes(name));
    const { session: first, Tensor } = await openSession(forward.file([chances, ...kept]));
    const { session: second } = await openSession(backward.file([...gradients.values()]));
    const tensor = (values: Float32Array, dims: number[]): Tensor => new Tensor("float32", values, dims);
    return new TrainableNetwork(file, layer, passes, [first, second], tensor);
  }

  get classes(): number {
    return this.layer.classes;
  }

  async forward({ data, width, height }: GreyImage, weights: Float32Array): Promise<ForwardPass> {
    const { parameters, passes, classes } = this;
    const [first, second] = this.sessions;
    const ink = new Float32Array(data);
    for (let i = 0; i < ink.length; i++) ink[i] /= 255;
    const known: Record<string, Tensor> = { [INK]: this.tensor(ink, [1, 1, height, width]) };
    for (const { name, dims, start, end } of parameters) known[name] = this.tensor(weights.subarray(start, end), dims);
    Object.assign(known, await first.run(known));
    const { data: chances, dims } = known[passes.chances];
    const backward = async (errors: Float32Array, gradient: Float32Array): Promise<void> => {
      known[ERRORS] = this.tensor(errors, [...dims]);
      const found = await second.run(Object.fromEntries(second.inputNames.map((name) => [name, known[name]])));
      for (const { name, start } of parameters)
        addTo(gradient, start, found[passes.gradients.get(name) as string].data as Float32Array);
    };
    return { count: dims[0], classes, chances: chances as Float32Array, backward };
  }

  /** The network's file and output layer with other weights. Its activations keep their ranges, which training has respected. */
  quantised(weights: Float32Array): { onnx: Uint8Array; layer: Float32Array } {
    const { classes, file } = this;
    const values = new Map(this.parameters.map(({ name, start, end }) => [name, weights.slice(start, end)]));
    const of = (name: string): Float32Array => values.get(name) as Float32Array;
    for (const input of file.convolutions) {
      const [name, bias] = [input[CONV.weights], of(input[CONV.bias])];
      const each = of(name).length / bias.length;
      const [rounded, steps] = roundWeights(of(name), bias.length, (at) => Math.floor(at / each));
      const [inputStep] = floatsOf(file.tensor(input[CONV.inputScale]));
      const sums = bias.map((value, channel) =>
        clamp(Math.round(value / inputStep / steps[channel]), -(2 ** 30), 2 ** 30),
      );
      refill(file.tensor(name), rounded);
      refill(file.tensor(input[CONV.weightScales]), steps);
      refill(file.tensor(input[CONV.bias]), new Int32Array(sums));
    }
    if (file.tensor(LAYER_WEIGHTS)) {
      const [rounded, steps] = roundWeights(of(LAYER_WEIGHTS), classes, (at) => at % classes);
      refill(file.tensor(LAYER_WEIGHTS), rounded, [rounded.length / classes, classes]);
      refill(file.tensor(LAYER_STEPS), steps, [classes]);
      refill(file.tensor(LAYER_BIAS), of(LAYER_BIAS), [classes]);
    }
    return { onnx: writeModel(file.model), layer: weights.slice(-this.layer.values.length) };
  }
}

function addTo(total: Float32Array, start: number, values: Float32Array): void {
  for (let i = 0; i < values.length; i++) total[start + i] += values[i];
}
