import type { GreyImage } from "../image/grey.ts";
import type { StableRegion } from "./candidates.ts";
import { screenWindows, WINDOW } from "./screen.ts";

/** Pixels: the size of the bars that a window is weighed in. A bar fits between two lines. */
const BAR_LENGTH = 16;
const BAR_WIDTH = 4;
/** In a texture the lightest bar has this share of the darkest one's ink. In text some bar is nearly bare. */
const EVENNESS = 0.4;
/** Levels between neighbouring pixels, on average. The inside of a thick stroke is even too, but smooth. */
const ROUGHNESS = 0.6;
const MANY_REGIONS = 1500;
/** Pixels. */
const LARGEST_DOT = 8;

function isEven(levels: Uint8Array, corner: number, along: number, across: number): boolean {
  let lightest = 1 << 20;
  let darkest = 0;
  for (let bar = 0; bar < WINDOW * 2; bar += BAR_WIDTH) {
    const start = corner + (bar % WINDOW) * across + (bar < WINDOW ? 0 : BAR_LENGTH * along);
    let ink = 0;
    for (let line = 0; line < BAR_WIDTH; line++) {
      for (let i = 0, at = start + line * across; i < BAR_LENGTH; i++, at += along) ink += levels[at];
    }
    lightest = Math.min(lightest, ink);
    darkest = Math.max(darkest, ink);
    if (lightest <= EVENNESS * darkest) return false;
  }
  return true;
}

function isRough(levels: Uint8Array, corner: number, width: number): boolean {
  let change = 0;
  for (let row = corner; row < corner + WINDOW * width; row += 2 * width) {
    for (let at = row; at < row + WINDOW - 1; at++) change += Math.abs(levels[at] - levels[at + 1]);
  }
  return change > (ROUGHNESS * WINDOW * WINDOW) / 2;
}

/** Blanks halftone screens and noise in the output of `darkness`: each of their dots would become a region. Gives the windows of a coarse screen. */
export function eraseTexture(image: GreyImage): number[] {
  const { data, width, height } = image;
  const erase = (corner: number): void => {
    for (let row = corner; row < corner + WINDOW * width; row += width) data.fill(0, row, row + WINDOW);
  };
  const even: number[] = [];
  const others: number[] = [];
  for (let top = 1; top + WINDOW < height; top += WINDOW) {
    for (let corner = top * width + 1; corner + WINDOW < (top + 1) * width; corner += WINDOW) {
      const isFine = isEven(data, corner, 1, width) && isEven(data, corner, width, 1) && isRough(data, corner, width);
      (isFine ? even : others).push(corner);
    }
  }
  const screen = screenWindows(image, others);
  for (const corner of [...even, ...screen]) erase(corner);
  return screen;
}

function isNoDot({ left, top, right, bottom, area }: StableRegion): boolean {
  const width = right - left;
  const height = bottom - top;
  return height > LARGEST_DOT || Math.abs(width - height) > 2 || area < 0.55 * width * height;
}

/** Print has a dot for every ten letters or so. Where most of a great many regions are dots, they are a screen's. */
export function withoutScreenDots(regions: StableRegion[]): StableRegion[] {
  if (regions.length < MANY_REGIONS) return regions;
  const others = regions.filter(isNoDot);
  return others.length < regions.length / 3 ? others : regions;
}
