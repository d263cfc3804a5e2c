import { isBelow } from "../numeric/branchless.ts";
import { histogram, histogramQuantile, quantile } from "../numeric/statistics.ts";
import { findCandidates, usualXHeight } from "../regions/candidates.ts";
import { type GreyImage, greyImage } from "./grey.ts";
import { shrink } from "./shrink.ts";
import { crop, invert } from "./view.ts";

/** Pixels. Finer scans than this read no better. */
export const ENOUGH_X_HEIGHT = 16;

const TILES = 10;
const TILE = 128;
/** Grey levels between neighbouring samples that count as an edge. */
const EDGE = 24;

export interface TextSample {
  /** The usual x-height in the image's pixels, when the look met any letters. */
  xHeight: number | undefined;
  /** Light text on a dark ground. */
  negative: boolean;
}

/** The edges along nine rows of a tile. */
function edgesIn({ data, width }: GreyImage, left: number, top: number, size: number): number {
  const step = Math.max(2, size >> 6);
  const pitch = Math.ceil(size / 9);
  let edges = 0;
  for (let y = top + 3; y < top + size; y += pitch) {
    for (let at = y * width + left, end = at + size - step; at < end; at += step) {
      const change = data[at] - data[at + step];
      edges += isBelow(EDGE, change) + isBelow(change, -EDGE);
    }
  }
  return edges;
}

/** The corners of up to TILES tiles, spread over the busy parts of the page. */
function busyTiles(image: GreyImage, size: number): [number, number][] {
  const tiles: { corner: [number, number]; edges: number }[] = [];
  for (let top = 0; top + size <= image.height; top += size) {
    for (let left = 0; left + size <= image.width; left += size) {
      const edges = edgesIn(image, left, top, size);
      if (edges > 3) tiles.push({ corner: [left, top], edges });
    }
  }
  const enough =
    0.4 *
    quantile(
      tiles.map((tile) => tile.edges),
      0.9,
    );
  const busy = tiles.filter((tile) => tile.edges >= enough);
  const count = Math.min(TILES, busy.length);
  return Array.from({ length: count }, (_, i) => busy[Math.floor(((i + 0.5) * busy.length) / count)].corner);
}

/** Positive when most of a tile is light, as paper is; negative when most is dark. */
function lightness({ data }: GreyImage): number {
  const counts = histogram(data, 0, data.length, 11);
  const at = (share: number): number => histogramQuantile(counts, share);
  return (2 * at(0.5) - at(0.03) - at(0.97)) / Math.max(EDGE, at(0.97) - at(0.03));
}

/** Looks at a few tiles of a page for the size and polarity of its text. */
export function sampleText(image: GreyImage): TextSample {
  const shorter = Math.min(image.width, image.height);
  for (let factor = shorter > 2000 ? 2 : 1; ; factor *= 3) {
    const size = Math.min(shorter, TILE * factor);
    const tiles = busyTiles(image, size).map(([left, top]) => shrink(crop(image, left, top, size, size), factor));
    if (tiles.length === 0) return { xHeight: undefined, negative: false };
    const negative = tiles.reduce((total, tile) => total + lightness(tile), 0) < -0.15 * tiles.length;
    const side = tiles[0].width;
    const mosaic = greyImage(side, side * tiles.length);
    for (const [i, tile] of tiles.entries()) mosaic.data.set(tile.data, i * side * side);
    const whole = findCandidates(negative ? invert(mosaic) : mosaic, 16).regions.filter(
      ({ top, bottom }) => Math.floor((top - 2) / side) === Math.floor((bottom + 1) / side),
    );
    const xHeight = usualXHeight(whole);
    // Letters near the tile's size are mostly cut by its edges: look again from farther off.
    if ((xHeight && xHeight < TILE / 4) || 3 * size > shorter)
      return { xHeight: xHeight && xHeight * factor, negative };
  }
}

export function measureXHeight(image: GreyImage): number | undefined {
  return sampleText(image).xHeight;
}
