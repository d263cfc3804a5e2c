/** The one way from colour to grey, and a second look at what that leaves out. */
import { clamp } from "../numeric/statistics.ts";
import { type GreyImage, greyImage } from "./grey.ts";
import type { View } from "./view.ts";

/** Red, green and blue, a byte each, row by row. */
export interface ColourImage {
  width: number;
  height: number;
  data: Uint8Array;
}

/** The weights of ITU-R BT.601, by which a JPEG already holds its grey. Red ink comes out dark, as it does on film. */
export const LUMA = [0.299, 0.587, 0.114] as const;

export function luma(red: number, green: number, blue: number): number {
  return (19595 * red + 38470 * green + 7471 * blue + 32768) >> 16;
}

function lumaRow(colours: Uint8Array, greys: Uint8Array, from: number, to: number): void {
  for (let i = from, at = 3 * from; i < to; i++, at += 3)
    greys[i] = luma(colours[at], colours[at + 1], colours[at + 2]);
}

export function lumaOf({ width, height, data }: ColourImage): GreyImage {
  const image = greyImage(width, height);
  for (let y = 0; y < height; y++) lumaRow(data, image.data, y * width, (y + 1) * width);
  return image;
}

/** Levels between near pixels, and how many of the samples must have such a change of hue with none of brightness. */
const HUE_EDGE = 40;
const FEWEST_EDGES = 40;

/**
 * The hue as a grey, if the image has edges that only its hue shows. It follows the direction in which those change
 * most.
 */
export function hueOf({ width, height, data }: ColourImage): GreyImage | undefined {
  let [edges, reds, blues, both] = [0, 0, 0, 0];
  for (let at = 0; at + 12 < data.length; at += 21) {
    const [r, g, b] = [data[at + 9] - data[at], data[at + 10] - data[at + 1], data[at + 11] - data[at + 2]];
    const [red, blue] = [r - g, b - (r + g) / 2];
    const change = Math.abs(red) + Math.abs(blue);
    if (change < HUE_EDGE || change < 4 * Math.abs(luma(r, g, b))) continue;
    edges++;
    reds += red * red;
    blues += blue * blue;
    both += red * blue;
  }
  if (edges < FEWEST_EDGES) return undefined;
  const angle = Math.atan2(2 * both, reds - blues) / 2;
  const [cos, sin] = [Math.cos(angle) / 2, Math.sin(angle) / 2];
  const image = greyImage(width, height);
  for (let i = 0, at = 0; i < image.data.length; i++, at += 3)
    image.data[i] = clamp(
      128 + cos * (data[at] - data[at + 1]) + sin * (data[at + 2] - (data[at] + data[at + 1]) / 2),
      0,
      255,
    );
  return image;
}

/** Lays another image of the supplied page over a view of it, pixel for pixel. */
export function alignedWith(
  { image, toSupplied }: View,
  other: GreyImage,
  supplied: Omit<GreyImage, "data">,
): GreyImage {
  const { data, width, height } = other;
  const result = greyImage(image.width, image.height);
  const [across, down] = [width / supplied.width, height / supplied.height];
  for (let row = 0; row < image.height; row++) {
    const [[x0, y0], [x1, y1]] = [toSupplied(0.5, row + 0.5), toSupplied(1.5, row + 0.5)];
    for (let column = 0; column < image.width; column++) {
      const x = clamp((x0 + column * (x1 - x0)) * across - 0.5, 0, width - 1.001);
      const y = clamp((y0 + column * (y1 - y0)) * down - 0.5, 0, height - 1.001);
      const at = (y | 0) * width + (x | 0);
      const upper = data[at] + (x % 1) * (data[at + 1] - data[at]);
      const lower = data[at + width] + (x % 1) * (data[at + width + 1] - data[at + width]);
      result.data[row * image.width + column] = upper + (y % 1) * (lower - upper) + 0.5;
    }
  }
  return result;
}
