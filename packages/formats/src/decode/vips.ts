import { type GreyImage, LUMA, lumaOf } from "@galley/core/image";
import sharp, { type Metadata, type Sharp } from "sharp";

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

/** Pixels. Up to this size it is quicker to take all three bands from libvips than to have it weigh them. */
const MOST_IN_COLOUR = 60e6;

/** Readies a pipeline for `toGrey`. libvips' own conversion weighs light, not levels, and would differ from a JPEG's grey. */
export function forGrey(pipeline: Sharp, { width, height, channels }: Metadata): Sharp {
  if (channels < 3) return pipeline.toColourspace("b-w");
  const colour = pipeline.toColourspace("srgb");
  return width * height <= MOST_IN_COLOUR ? colour : colour.recomb([[...LUMA], [...LUMA], [...LUMA]]).extractChannel(0);
}

export async function toGrey(pipeline: Sharp): Promise<GreyImage> {
  const { data, info } = await pipeline.raw().toBuffer({ resolveWithObject: true });
  const image = {
    width: info.width,
    height: info.height,
    data: new Uint8Array(data.buffer, data.byteOffset, data.length),
  };
  if (info.channels === 3) return lumaOf(image);
  if (info.channels !== 1) throw new Error(`${info.channels} channels were left after conversion to grey`);
  return image;
}
