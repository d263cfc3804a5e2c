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

/** @param outputLayer Float weights, feature by feature, and then the biases: each row has one value a class. */
export async function openNetwork(trunk: Uint8Array, outputLayer: Float32Array, classes: number): Promise<Network> {
  // The runtime reports to its maker unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const { InferenceSession, Tensor }: typeof Runtime = createRequire(import.meta.url)("onnxruntime-node");
  const session = await InferenceSession.create(trunk, {
    intraOpNumThreads: 1,
    interOpNumThreads: 1,
    // Strips differ in width, and the runtime would keep a plan of memory for each one.
    enableMemPattern: false,
    logSeverityLevel: 3,
  });
  const features = outputLayer.length / classes - 1;
  const weights = new Tensor("float32", outputLayer.slice(0, -classes), [features, classes]);
  const bias = new Tensor("float32", outputLayer.slice(-classes), [classes]);
  return async ({ data, width, height }) => {
    const strip = new Tensor("uint8", data, [1, 1, height, width]);
    const { emissions } = await session.run({ strip, weights, bias }, ["emissions"]);
    return { count: emissions.dims[0], classes, chances: emissions.data as Float32Array };
  };
}
