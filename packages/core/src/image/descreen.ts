import { histogram, histogramQuantile, median } from "../numeric/statistics.ts";
import type { GreyImage } from "./grey.ts";

/** A screen has at least this many dots, and they are smaller than this share of the x-height. */
const FEWEST_DOTS = 16;
const LARGEST_DOT = 0.3;

/** The 4-connected runs of pixels darker than a level. */
function components({ data, width }: GreyImage, level: number): number[][] {
  const seen = new Uint8Array(data.length);
  const all: number[][] = [];
  for (let start = 0; start < data.length; start++) {
    if (seen[start] || data[start] >= level) continue;
    const pixels = [start];
    seen[start] = 1;
    for (const at of pixels) {
      for (const next of [at - 1, at + 1, at - width, at + width]) {
        if (seen[next] !== 0 || data[next] >= level) continue;
        seen[next] = 1;
        pixels.push(next);
      }
    }
    all.push(pixels);
  }
  return all;
}

/**
 * Takes the dots of a printed tint from behind a short line, in place. Those that touch a letter are worn away, since
 * they have paper on most sides. A decimal point is larger than the screen's dots, and stays.
 */
export function descreen(image: GreyImage, xHeight: number): void {
  const { data, width } = image;
  const counts = histogram(data, 0, data.length, 1);
  const [ink, paper] = [histogramQuantile(counts, 0.005), histogramQuantile(counts, 0.6)];
  const level = (ink + paper) / 2;
  const parts = paper - ink > 40 ? components(image, level) : [];
  const dots = parts.filter(({ length }) => length < (LARGEST_DOT * xHeight) ** 2);
  if (dots.length < FEWEST_DOTS || dots.length < 0.8 * parts.length) return;
  const area = median(dots.map(({ length }) => length));
  const kept = new Uint8Array(data.length);
  for (const pixels of parts) if (pixels.length > 1.8 * area) for (const at of pixels) kept[at] = 1;
  const reach = Math.max(1, Math.round(Math.sqrt(area) / 2));
  for (let at = 0; at < data.length; at++) {
    let dark = 0;
    for (let y = -reach; y <= reach; y++) for (let x = -reach; x <= reach; x++) dark += kept[at + y * width + x] ?? 0;
    data[at] = paper - (paper - ink) * Math.min(1, Math.max(0, (2 * dark) / (2 * reach + 1) ** 2 - 0.35));
  }
}
