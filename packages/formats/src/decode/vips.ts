import type { GreyImage } from "@galley/core/image";
import sharp, { type Sharp } from "sharp";

// These settings hold for the whole process. SVG and the other loaders that no scan needs stay shut.
sharp.block({ operation: ["VipsForeignLoad"] });
sharp.unblock({ operation: ["Jpeg", "Png", "Tiff", "Webp", "Nsgif"].map((kind) => `VipsForeignLoad${kind}Buffer`) });
// An engine has one thread and sees each page once.
sharp.concurrency(1);
sharp.cache(false);

export { type Sharp, sharp };

export function fromPixels(data: Uint8Array | Uint16Array, width: number, height: number, channels: number): Sharp {
  return sharp(data, { raw: { width, height, channels: channels as 1 | 2 | 3 | 4 }, limitInputPixels: false });
}

export async function toGrey(pipeline: Sharp): Promise<GreyImage> {
  const { data, info } = await pipeline.raw().toBuffer({ resolveWithObject: true });
  if (info.channels !== 1) throw new Error(`${info.channels} channels were left after conversion to grey`);
  return { width: info.width, height: info.height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
}
