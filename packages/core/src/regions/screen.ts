import type { GreyImage } from "../image/grey.ts";
import type { Rect } from "./boxes.ts";

/** Pixels: the side of a window, and the least and most distance at which a screen is looked for to repeat. */
export const WINDOW = 32;
const NEAREST = 3;
const FARTHEST = 20;
/** The share of a window's pixels that must be ink, and of a page's windows that must be so dense, for a search. */
const DENSE = 0.45;
const MANY_DENSE = 0.08;
const SEARCHED = 5;
/** How unlike itself a shifted window may be, where an unrelated one scores 1: to give the screen's steps, and to be screen. */
const CLOSE = 0.45;
const ALIKE = 0.65;
/** Times as unlike, at least, after half a step. */
const HALFWAY = 1.6;

/** Samples 56 pixels, staggered so that no screen is in step with them. */
function isDense({ data, width }: GreyImage, corner: number): boolean {
  let inked = 0;
  for (let y = 0; y < WINDOW; y += 5) {
    for (let at = corner + y * width + (y & 3), end = at + WINDOW - 3; at < end; at += 4)
      inked += (data[at] + 255) >> 8;
  }
  return inked > DENSE * 56;
}

/** How much a window's pixels differ from those `shift` further on. */
function difference({ data, width }: GreyImage, corner: number, shift: number): number {
  let total = 0;
  for (let row = corner; row < corner + WINDOW * width; row += 3 * width) {
    for (let at = row; at < row + WINDOW; at++) total += Math.abs(data[at] - data[at + shift]);
  }
  return total;
}

/** What `difference` would give for pixels of the same window taken at random. */
function unrelatedness({ data, width }: GreyImage, corner: number): number {
  let total = 0;
  let other = 0;
  for (let row = corner; row < corner + WINDOW * width; row += 3 * width) {
    for (let at = row; at < row + WINDOW; at++) {
      other = (other * 5 + 77) % (WINDOW * WINDOW);
      total += Math.abs(data[at] - data[corner + Math.floor(other / WINDOW) * width + (other % WINDOW)]);
    }
  }
  return total;
}

/** A shift, in pixels across and down. */
interface Step {
  x: number;
  y: number;
}

/** Whether a step lays a window on itself. Halfway there, dots fall on gaps, whereas a stroke slid along itself stays alike. */
function repeats(image: GreyImage, corner: number, { x, y }: Step, limit: number): boolean {
  const whole = difference(image, corner, y * image.width + x);
  return whole < limit && difference(image, corner, (y >> 1) * image.width + (x >> 1)) > HALFWAY * whole;
}

const lengthOf = ({ x, y }: Step): number => Math.hypot(x, y);

/** Two steps, in different directions, after which a window repeats. */
function stepsAt(image: GreyImage, corner: number): Step[] | undefined {
  const limit = CLOSE * unrelatedness(image, corner);
  const steps: (Step & { cost: number })[] = [];
  for (let y = 0; y <= FARTHEST; y++) {
    for (let x = y === 0 ? 1 : -FARTHEST; x <= FARTHEST; x++) {
      const step = { x, y, cost: Math.hypot(x, y) };
      if (step.cost < NEAREST || !repeats(image, corner, step, limit)) continue;
      step.cost +=
        difference(image, corner, y * image.width + x) - difference(image, corner, (y >> 1) * image.width + (x >> 1));
      steps.push(step);
    }
  }
  const [first] = steps.sort((a, b) => a.cost - b.cost);
  const second = steps.find(
    (step) => Math.abs(step.x * first.y - step.y * first.x) > 0.5 * lengthOf(step) * lengthOf(first),
  );
  return second && [first, second];
}

/**
 * Of the given windows, those in a halftone screen too coarse to look even. A screen repeats itself in two directions,
 * as text never does. Each window is named by its first pixel.
 */
export function screenWindows(image: GreyImage, corners: number[]): number[] {
  const inner = corners.filter((corner) => corner < (image.height - WINDOW - FARTHEST - 1) * image.width);
  const dense = inner.filter((corner) => isDense(image, corner));
  if (dense.length < Math.max(SEARCHED * SEARCHED, MANY_DENSE * corners.length)) return [];
  for (let i = 0; i < SEARCHED; i++) {
    const steps = stepsAt(image, dense[Math.floor(((i + 0.5) * dense.length) / SEARCHED)]);
    if (!steps) continue;
    const isScreen = (corner: number): boolean => {
      const limit = ALIKE * unrelatedness(image, corner);
      return steps.every((step) => repeats(image, corner, step, limit));
    };
    if (dense.filter(isScreen).length > dense.length / 3) return inner.filter(isScreen);
  }
  return [];
}

/** Leaves out the regions that touch an erased window of a screen: they are what is left of its picture. */
export function withoutRemnants<T extends Rect>(regions: T[], screen: number[], { width, height }: GreyImage): T[] {
  if (screen.length === 0) return regions;
  const windowOf = (position: number): number => Math.floor((Math.max(1, position) - 1) / WINDOW);
  const columns = windowOf(width) + 1;
  const erased = new Uint8Array(columns * (windowOf(height) + 1));
  for (const corner of screen) erased[windowOf(Math.floor(corner / width)) * columns + windowOf(corner % width)] = 1;
  return regions.filter(({ left, top, right, bottom }) => {
    for (let row = windowOf(top - 1); row <= windowOf(bottom); row++) {
      for (let column = windowOf(left - 1); column <= windowOf(right); column++)
        if (erased[row * columns + column]) return false;
    }
    return true;
  });
}
