import { createRequire } from "node:module";
import type * as Runtime from "onnxruntime-node";
import type { GreyImage } from "../image/grey.ts";
import type { Frames } from "../recognise/network.ts";

/** Reads a strip with the given output layer, and also gives what the trunk fed that layer, frame by frame. */
export type Trunk = (
  strip: GreyImage,
  layer: Float32Array,
  classes: number,
) => Promise<Frames & { features: Float32Array }>;

export async function openTrunk(bytes: Uint8Array): Promise<Trunk> {
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const { InferenceSession, Tensor }: typeof Runtime = createRequire(import.meta.url)("onnxruntime-node");
  const session = await InferenceSession.create(bytes, {
    intraOpNumThreads: 1,
    enableMemPattern: false,
    logSeverityLevel: 3,
  });
  return async ({ data, width, height }, layer, classes) => {
    const { emissions, features } = await session.run({
      strip: new Tensor("uint8", data, [1, 1, height, width]),
      weights: new Tensor("float32", layer.subarray(0, -classes), [layer.length / classes - 1, classes]),
      bias: new Tensor("float32", layer.slice(-classes), [classes]),
    });
    return {
      count: emissions.dims[0],
      classes,
      chances: emissions.data as Float32Array,
      features: features.data as Float32Array,
    };
  };
}
