import { createRequire } from "node:module";
import type * as Runtime from "onnxruntime-node";
import type { GreyImage } from "../../image/grey.ts";
import { ModelError } from "../../models/folder.ts";
import { emptyFrames, type Frames, offer, RIVALS } from "./frames.ts";

export type Network = (strip: GreyImage) => Promise<Frames>;

/** The network gives each chance as a byte: 255 for certain, and this many nats less for each step down. */
const LEVEL_STEP = 0.04;
const CHANCES = Float32Array.from({ length: 256 }, (_, level) => Math.exp(LEVEL_STEP * (level - 255)));
/** Levels under 64, a chance of 0.0005, have neither of these bits, and are passed over four at a time. */
const TELLING = 0xc0c0c0c0 | 0;
/** Seven-bit weights cannot saturate the sums on x86 processors without VNNI. */
const LARGEST_WEIGHT = 63;

type Run = (strip: GreyImage, outputs: string[]) => Promise<Runtime.InferenceSession.ReturnType>;

/** Rounds one class's weights, and gives the value of a step. */
function roundColumn(layer: Float32Array, weights: Int8Array, label: number, classes: number): number {
  let largest = 1e-6;
  for (let at = label; at < weights.length; at += classes) largest = Math.max(largest, layer[at], -layer[at]);
  const gain = LARGEST_WEIGHT / largest;
  for (let at = label; at < weights.length; at += classes) weights[at] = Math.round(layer[at] * gain);
  return 1 / gain;
}

export async function openSession(
  bytes: Uint8Array,
): Promise<{ session: Runtime.InferenceSession } & Pick<typeof Runtime, "Tensor">> {
  // The runtime reports to its maker unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const { InferenceSession, Tensor }: typeof Runtime = createRequire(import.meta.url)("onnxruntime-node");
  const session = await InferenceSession.create(bytes, {
    intraOpNumThreads: 1,
    interOpNumThreads: 1,
    // Strips differ in width, and the runtime would keep a plan of memory for each one.
    enableMemPattern: false,
    logSeverityLevel: 3,
  });
  return { session, Tensor };
}

/** Opens the trunk, and gives a way to end it with any output layer. */
async function openEnded(bytes: Uint8Array): Promise<(layer: Float32Array, classes: number) => Run> {
  const { session, Tensor } = await openSession(bytes);
  if (!session.inputNames.includes("scales"))
    throw new ModelError("network.onnx is not a network that this Galley can run");
  return (layer, classes) => {
    const rounded = new Int8Array(layer.length - classes);
    const steps = new Float32Array(classes).map((_, label) => roundColumn(layer, rounded, label, classes));
    const weights = new Tensor("int8", rounded, [rounded.length / classes, classes]);
    const [scales, bias] = [steps, layer.slice(-classes)].map((row) => new Tensor("float32", row, [classes]));
    return ({ data, width, height }, outputs) =>
      session.run({ strip: new Tensor("uint8", data, [1, 1, height, width]), weights, scales, bias }, outputs);
  };
}

/** The first word from `from` on that holds a telling level, or a place past the last. */
function nextTelling(words: Int32Array, from: number): number {
  let word = from;
  for (const last = words.length - 4; word <= last; word = (word + 4) | 0) {
    if (((words[word] | words[(word + 1) | 0] | words[(word + 2) | 0] | words[(word + 3) | 0]) & TELLING) !== 0) break;
  }
  while (word < words.length && (words[word] & TELLING) === 0) word++;
  return word;
}

/** Keeps each frame's likely classes. Their levels are coarse, so their chances are made to add up to 1 again. */
export function framesOf(levels: Uint8Array, classes: number): Frames {
  const frames = emptyFrames((levels.length / classes) | 0);
  const words = new Int32Array(levels.buffer, levels.byteOffset, levels.length >> 2);
  const { count, chances } = frames;
  for (let frame = 0, at = 0; frame < count; frame++) {
    const first = frame * classes;
    let total = 0;
    for (; at < first + classes; at = (at & 3) === 3 ? nextTelling(words, (at + 1) >> 2) << 2 : at + 1) {
      if (levels[at] < 64) continue;
      total += CHANCES[levels[at]];
      offer(frames, frame, at - first, CHANCES[levels[at]]);
    }
    for (let place = RIVALS * frame; place < RIVALS * (frame + 1); place++) chances[place] /= total || 1;
  }
  return frames;
}

export async function openNetwork(bytes: Uint8Array, outputLayer: Float32Array, classes: number): Promise<Network> {
  const run = (await openEnded(bytes))(outputLayer, classes);
  return async (strip) => framesOf((await run(strip, ["levels"])).levels.data as Uint8Array, classes);
}

/** Opens a network whose output layer is part of it. */
export async function openWhole(bytes: Uint8Array): Promise<Network> {
  const { session, Tensor } = await openSession(bytes);
  return async ({ data, width, height }) => {
    const { levels } = await session.run({ strip: new Tensor("uint8", data, [1, 1, height, width]) }, ["levels"]);
    return framesOf(levels.data as Uint8Array, levels.dims[1]);
  };
}
