import { sampleBand } from "../../image/band.ts";
import type { GreyImage } from "../../image/grey.ts";
import { clamp, histogram, histogramQuantile } from "../../numeric/statistics.ts";
import type { LinePath } from "../../recognise/network/strip.ts";

/** A level line at full contrast, with room around it to be cut into strips in many ways. Pixels, and the paper's grey. */
export const TILE = { height: 60, baseline: 37, xHeight: 12.5, margin: 20, paper: 232 } as const;
const DARKEST = 30;

export function cutTile(image: GreyImage, path: LinePath): GreyImage {
  const step = path.xHeight / TILE.xHeight;
  const [left, right] = [path.left + (path.margin ?? 0), path.right - (path.margin ?? 0)];
  const width = Math.ceil((right - left) / step) + 2 * TILE.margin;
  const top = (x: number): number => path.baseline(clamp(x, left, right)) - TILE.baseline * step;
  const band = { left: left - TILE.margin * step, stepX: step, stepY: step, width, height: TILE.height, top };
  const tile = sampleBand(image, band, histogramQuantile(histogram(image.data, 0, image.data.length, 97), 0.6));
  const counts = histogram(tile.data, (TILE.baseline - 16) * width, (TILE.baseline + 2) * width, 3);
  const paper = histogramQuantile(counts, 0.7);
  const gain = (TILE.paper - DARKEST) / Math.max(40, paper - histogramQuantile(counts, 0.01));
  // What is lighter than the paper is lost in a strip, and costly to store.
  const greys = Uint8ClampedArray.from({ length: 256 }, (_, grey) => TILE.paper + Math.min(2, gain * (grey - paper)));
  for (let i = 0; i < tile.data.length; i++) tile.data[i] = greys[tile.data[i]];
  return tile;
}
