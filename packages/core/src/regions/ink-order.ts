import { scratch } from "../numeric/scratch.ts";

/** Words of four pixels for each call of an inner loop. */
const RUN = 512;

const [wordBuffer, orderBuffer] = [0, 1].map(() => scratch(Int32Array));
const next = new Int32Array(256);

export interface InkOrder {
  /** The ink pixels, darkest first and otherwise in raster order. Valid until the next call. */
  pixels: Int32Array;
  /** Where each level's pixels end in that list. */
  ends: Int32Array;
}

/** Appends the words that hold any ink to `inked`, and gives its new length. */
function listInked(words: Int32Array, from: number, to: number, inked: Int32Array, length: number): number {
  let count = length;
  for (let word = from; word < to; word++) {
    inked[count] = word;
    count += 1 - (Math.clz32(words[word]) >> 5);
  }
  return count;
}

function countLevels(levels: Uint8Array, inked: Int32Array, from: number, to: number): void {
  for (let i = from; i < to; i++) {
    const at = inked[i] << 2;
    next[levels[at]]++;
    next[levels[at + 1]]++;
    next[levels[at + 2]]++;
    next[levels[at + 3]]++;
  }
}

function place(levels: Uint8Array, inked: Int32Array, from: number, to: number, pixels: Int32Array): void {
  for (let i = from; i < to; i++) {
    const at = inked[i] << 2;
    pixels[next[levels[at]]++] = at;
    pixels[next[levels[at + 1]]++] = at + 1;
    pixels[next[levels[at + 2]]++] = at + 2;
    pixels[next[levels[at + 3]]++] = at + 3;
  }
}

/** A counting sort. Paper is level 0, and is passed over four pixels at a time. The last three pixels must be paper. */
export function orderInk(levels: Uint8Array): InkOrder {
  const words = new Int32Array(levels.buffer, levels.byteOffset, levels.length >> 2);
  const inked = wordBuffer(words.length + 1);
  let count = 0;
  for (let from = 0; from < words.length; from += RUN)
    count = listInked(words, from, Math.min(words.length, from + RUN), inked, count);
  next.fill(0);
  for (let from = 0; from < count; from += RUN) countLevels(levels, inked, from, Math.min(count, from + RUN));
  // Paper beside ink is sorted too, to the end, which is cheaper than a branch.
  for (let level = 255, total = 0; level >= 0; level--) {
    total += next[level];
    next[level] = total - next[level];
  }
  const pixels = orderBuffer(4 * count);
  for (let from = 0; from < count; from += RUN) place(levels, inked, from, Math.min(count, from + RUN), pixels);
  return { pixels, ends: next };
}
