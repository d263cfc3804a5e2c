import { type GreyImage, greyImage } from "../image/grey.ts";
import { shrink } from "../image/shrink.ts";

/** Red, green and blue, a byte each, row by row. */
export interface SceneImage {
  width: number;
  height: number;
  data: Uint8Array;
}

/** Pixels. No more of a photograph's longer side is used, so a decoder may reduce it to this. */
export const LONGEST_SIDE = 1600;

/** Brightness, red against green, and blue against yellow. Grey is 128 in the last two. */
export type Colour = [number, number, number];

/** A photograph at one size, with a plane for each part of a Colour. */
export interface Octave {
  planes: GreyImage[];
  /** The photograph's pixels to one of these. */
  scale: number;
}

const SHORTEST_SIDE = 8;

function planesOf({ width, height, data }: SceneImage): GreyImage[] {
  const planes = [0, 1, 2].map(() => greyImage(width, height));
  const [light, red, blue] = planes.map((plane) => plane.data);
  for (let i = 0, at = 0; i < light.length; i++, at += 3) {
    const r = data[at];
    const g = data[at + 1];
    const b = data[at + 2];
    light[i] = (77 * r + 150 * g + 29 * b) >> 8;
    red[i] = (256 + r - g) >> 1;
    blue[i] = (512 + 2 * b - r - g) >> 2;
  }
  return planes;
}

/** The photograph, and then each half of the size before. */
export function octavesOf(image: SceneImage): Octave[] {
  const octaves = [{ planes: planesOf(image), scale: 1 }];
  for (let last = octaves[0]; Math.min(last.planes[0].width, last.planes[0].height) >= 2 * SHORTEST_SIDE; ) {
    last = { planes: last.planes.map((plane) => shrink(plane, 2)), scale: 2 * last.scale };
    octaves.push(last);
  }
  return octaves;
}

export function colourDistance(a: Colour, b: Colour): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}
