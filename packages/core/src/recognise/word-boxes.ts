import type { Rect } from "../regions/boxes.ts";
import type { DecodedWord } from "./decode.ts";
import { STRIP, type Strip } from "./strip.ts";

/** Strip values above this are ink. */
const INK = 100;
/** Columns by which a word's ink may lie beyond the frames at which its end characters were read. */
const REACH = 1.4 * STRIP.xHeight;
const X_LINE = STRIP.baseline - STRIP.xHeight;

/** The middle of the widest run of blank columns between two places, or their middle when there is none. */
function widestBlank(inked: Uint8Array, from: number, to: number): number {
  let best = (from + to) >> 1;
  let widest = 0;
  for (let x = from, run = 0; x < to; x++) {
    run = inked[x] ? 0 : run + 1;
    if (run > widest) [best, widest] = [x - (run >> 1), run];
  }
  return best;
}

/** The box of each word's ink, in the strip's pixels. What lies in the `margin` columns at each end is not the line's. */
export function wordBoxes({ data, width, height }: Strip, words: DecodedWord[], margin = 0): Rect[] {
  const inked = new Uint8Array(width);
  for (let row = (X_LINE - 4) * width; row < STRIP.baseline * width; row += 2 * width) {
    for (let x = margin; x < width - margin; x++) inked[x] |= Number(data[row + x] > INK);
  }
  const place = (frame: number): number => frame * STRIP.frameWidth + STRIP.frameWidth / 2;
  let start = 0;
  return words.map((word, i) => {
    const end = i + 1 < words.length ? widestBlank(inked, place(word.last), place(words[i + 1].first)) : width;
    let left = Math.max(start, Math.ceil(place(word.first) - REACH));
    let right = Math.max(left + 1, Math.min(end, Math.floor(place(word.last) + REACH)));
    start = end;
    const outerLeft = left;
    const outerRight = right;
    while (left < right && !inked[left]) left++;
    while (right > left && !inked[right - 1]) right--;
    if (left === right) [left, right] = [outerLeft, outerRight];

    const hasInk = (y: number): boolean => {
      for (let at = y * width + left; at < y * width + right; at++) if (data[at] > INK) return true;
      return false;
    };
    // Dots and accents float a row or two above their letters.
    let [top, bottom]: number[] = [X_LINE, STRIP.baseline];
    for (let y = top - 1; y > 0 && top - y <= 3; y--) if (hasInk(y)) top = y;
    while (bottom < height - 2 && hasInk(bottom)) bottom++;
    return { left, top, right, bottom };
  });
}
