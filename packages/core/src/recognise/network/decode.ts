import { backward, forward, viterbi } from "../../hmm/algorithms.ts";
import { chanceOf, type Frames } from "./frames.ts";
import type { LineModel } from "./line-model.ts";
import { type Passes, spellingsBetween } from "./spellings.ts";

export interface DecodedWord {
  text: string;
  /** The frames at which its first and last characters begin. */
  first: number;
  last: number;
  /** The chance of each spelling that the line model holds possible for it. */
  spellings: Map<string, number>;
  /** The chance that the spaces at its ends are there. */
  apart: number;
  /** The network's least and mean chance for its characters. */
  weakest: number;
  posterior: number;
}

/** Frames by which other paths may place the same space earlier or later. */
const SPACE_DRIFT = 3;
const UNWEIGHED = new Map<string, number>();

function spaceChance({ trellis, alpha, beta, scales }: Passes, space: number, after: number, before: number): number {
  const { from, to, weight, label, firstArc, steps } = trellis;
  let chance = 0;
  for (let step = Math.max(1, after + 2 - SPACE_DRIFT); step <= Math.min(steps - 2, before + SPACE_DRIFT); step++) {
    for (let arc = firstArc[step]; arc < firstArc[step + 1]; arc++) {
      if (label[arc] === space) chance += alpha[from[arc]] * scales[step] * weight[arc] * beta[to[arc]];
    }
  }
  return Math.min(1, chance);
}

/** The word that the best path spells from frame `first` to frame `last`. */
function wordBetween(
  { trellis, alphabet }: Passes,
  arcs: Int32Array,
  frames: Frames,
  first: number,
  last: number,
): DecodedWord {
  let text = "";
  let weakest = 1;
  let total = 0;
  for (let frame = first; frame <= last; frame++) {
    const label = trellis.label[arcs[frame]];
    if (label === 0) continue;
    // A character may share its chance with the frames beside it.
    let chance = 0;
    for (let near = frame - 1; near <= frame + 1; near++) chance += chanceOf(frames, near, label);
    text += alphabet[label - 1];
    weakest = Math.min(weakest, chance);
    total += Math.min(1, chance);
  }
  return { text, first, last, spellings: UNWEIGHED, apart: 1, weakest, posterior: total / text.length };
}

/** The frames at which the first and the last character of each word begin, in turn. */
function wordEnds(labels: Int32Array, arcs: Int32Array, space: number): number[] {
  const ends: number[] = [];
  let isInWord = false;
  for (let frame = 0; frame < arcs.length; frame++) {
    const label = labels[arcs[frame]];
    if (label === 0) continue;
    if (label !== space && !isInWord) ends.push(frame, frame);
    isInWord = label !== space;
    if (isInWord) ends[ends.length - 1] = frame;
  }
  return ends;
}

/** Viterbi reads the line and places each character; forward-backward weighs each word against its rivals. */
export function decodeWords(frames: Frames, model: LineModel, alphabet: string): DecodedWord[] {
  const trellis = model.expand(frames);
  const space = alphabet.indexOf(" ") + 1;
  const { arcs } = viterbi(trellis);
  const ends = wordEnds(trellis.label, arcs, space);
  const pass = forward(trellis);
  const passes = { alpha: pass.alpha, scales: pass.scales, trellis, alphabet, beta: backward(trellis, pass) };
  const words: DecodedWord[] = [];
  for (let at = 0, start = 0, spaceBefore = 1; at < ends.length; at += 2) {
    const word = wordBetween(passes, arcs, frames, ends[at], ends[at + 1]);
    const isLast = at + 2 === ends.length;
    const end = isLast ? frames.count - 1 : (word.last + ends[at + 2]) >> 1;
    const spaceAfter = isLast ? 1 : spaceChance(passes, space, word.last, ends[at + 2]);
    word.spellings = spellingsBetween(passes, start, end);
    word.apart = spaceBefore * spaceAfter;
    words.push(word);
    start = end + 1;
    spaceBefore = spaceAfter;
  }
  return words;
}
