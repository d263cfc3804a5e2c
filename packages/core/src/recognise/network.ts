import { createRequire } from "node:module";
import type * as Runtime from "onnxruntime-node";
import type { GreyImage } from "../image/grey.ts";

/** The chance of each class at each frame, row by row. Class 0 is the blank; class i is character i - 1. */
export interface Frames {
  count: number;
  classes: number;
  chances: Float32Array;
}

export type Network = (strip: GreyImage) => Promise<Frames>;

/**
 * Reads a strip with the given output layer: float weights, feature by feature, and then the biases, each row with one
 * value a class. `features` is what the trunk fed that layer, frame by frame.
 */
export type Trunk = (
  strip: GreyImage,
  layer: Float32Array,
  classes: number,
) => Promise<Frames & { features: Float32Array }>;

/** @param outputs What to copy out of the runtime. Features that are not asked for come back empty. */
export async function openTrunk(bytes: Uint8Array, outputs = ["emissions", "features"]): Promise<Trunk> {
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
  const none = new Float32Array(0);
  return async ({ data, width, height }, layer, classes) => {
    const inputs = {
      strip: new Tensor("uint8", data, [1, 1, height, width]),
      weights: new Tensor("float32", layer.subarray(0, -classes), [layer.length / classes - 1, classes]),
      bias: new Tensor("float32", layer.slice(-classes), [classes]),
    };
    const { emissions, features } = await session.run(inputs, outputs);
    return {
      count: emissions.dims[0],
      classes,
      chances: emissions.data as Float32Array,
      features: (features?.data ?? none) as Float32Array,
    };
  };
}

export async function openNetwork(bytes: Uint8Array, outputLayer: Float32Array, classes: number): Promise<Network> {
  const trunk = await openTrunk(bytes, ["emissions"]);
  const layer = outputLayer.slice();
  return (strip) => trunk(strip, layer, classes);
}
