/** From a line in an image to the black-and-white band that `slices` and `cells` cut into glyphs. */
import { sampleBand } from "../../image/band.ts";
import type { GreyImage } from "../../image/grey.ts";
import type { LinePath } from "../network/strip.ts";
import { binarise, denoise, type Ink } from "./binarise.ts";
import { eachComponent } from "./components.ts";
import { slantOf, unslant } from "./straighten.ts";
import { removeHeaderLine, thin } from "./strokes.ts";

/** Pixels: twice the height of a cell. */
export const BAND = { height: 48, baseline: 36, xHeight: 22 } as const;

export const CUTTINGS = ["search", "boundaries", "pitch"] as const;

/** How a model's lines are prepared and cut. It is stored with the model, so that reading matches training. */
export interface Preparation {
  denoise: boolean;
  unslant: boolean;
  removeHeader: boolean;
  thin: boolean;
  /** Let recognition choose among cuts, cut at the lightest columns, or cut at a fixed pitch. */
  cutting: (typeof CUTTINGS)[number];
}

export const PREPARATION: Preparation = {
  denoise: true,
  unslant: true,
  removeHeader: false,
  thin: false,
  cutting: "search",
};

/** Pixels. Less ink than this is dirt. */
const SPECK = 6;
/** In x-heights. The slant of a shorter line is that of its few diagonals. */
const LEAST_FOR_SLANT = 7;

/** Clears specks, and what reaches into the band from the lines above and below. */
function clean(ink: Ink): void {
  const { data, width, height } = ink;
  eachComponent(ink, { left: 0, top: 0, right: width, bottom: height }, (pixels) => {
    const top = Math.floor(pixels[0] / width);
    const bottom = Math.floor(pixels.reduce((a, b) => Math.max(a, b)) / width) + 1;
    const intrudes = (top === 0 && bottom < 8) || top > BAND.baseline + 2;
    if (intrudes || pixels.length < SPECK) for (const at of pixels) data[at] = 0;
  });
}

/** The band follows the path's baseline, which takes out the skew. */
export function prepareLine(image: GreyImage, path: LinePath, preparation: Preparation): Ink {
  const step = path.xHeight / BAND.xHeight;
  const size = { width: Math.max(1, Math.ceil((path.right - path.left) / step)), height: BAND.height };
  const top = (x: number): number => path.baseline(x) - BAND.baseline * step;
  const paper = path.paper?.((path.left + path.right) / 2) ?? 255;
  const grey = sampleBand(image, { left: path.left, stepX: step, stepY: step, top, ...size }, paper);
  let ink = binarise(preparation.denoise ? denoise(grey) : grey);
  clean(ink);
  if (preparation.unslant && size.width > LEAST_FOR_SLANT * BAND.xHeight) ink = unslant(ink, slantOf(ink));
  if (preparation.removeHeader) removeHeaderLine(ink);
  if (preparation.thin) thin(ink);
  return ink;
}
