import { backward, type Forward, forward, viterbi } from "../hmm/algorithms.ts";
import type { Trellis } from "../hmm/trellis.ts";
import type { LineModel } from "./line-model.ts";
import type { Frames } from "./network.ts";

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
  clarity: number;
}

/** Spellings less likely than this are not followed. */
const LEAST_SPELLING = 0.002;
/** Frames by which other paths may place the same space earlier or later. */
const SPACE_DRIFT = 3;

interface Passes extends Pick<Forward, "alpha" | "scales"> {
  trellis: Trellis;
  beta: Float64Array;
  alphabet: string;
}

/** Sums the paths over the given frames by what they spell: the forward pass, kept apart by prefix. */
function spellingsBetween(
  { trellis, alpha, beta, scales, alphabet }: Passes,
  firstFrame: number,
  lastFrame: number,
): Map<string, number> {
  const { from, to, weight, label, firstArc, firstNode } = trellis;
  let prefixes: { node: number; text: string; flow: number }[] = [];
  for (let node = firstNode[firstFrame]; node < firstNode[firstFrame + 1]; node++)
    prefixes.push({ node, text: "", flow: alpha[node] });
  for (let step = firstFrame + 1; step <= lastFrame + 1; step++) {
    const longer: typeof prefixes = [];
    for (let arc = firstArc[step]; arc < firstArc[step + 1]; arc++) {
      for (const prefix of prefixes) {
        const flow = prefix.flow * weight[arc] * scales[step];
        if (prefix.node !== from[arc] || flow * beta[to[arc]] < LEAST_SPELLING) continue;
        const text = label[arc] === 0 ? prefix.text : prefix.text + alphabet[label[arc] - 1];
        let same = 0;
        while (same < longer.length && (longer[same].node !== to[arc] || longer[same].text !== text)) same++;
        if (same < longer.length) longer[same].flow += flow;
        else longer.push({ node: to[arc], text, flow });
      }
    }
    prefixes = longer;
  }
  const spellings = new Map<string, number>();
  for (const { node, text, flow } of prefixes)
    spellings.set(text.trim(), (spellings.get(text.trim()) ?? 0) + flow * beta[node]);
  return spellings;
}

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

/** Viterbi reads the line and places each character; forward-backward weighs each word against its rivals. */
export function decodeWords(frames: Frames, model: LineModel, alphabet: string): DecodedWord[] {
  const trellis = model.expand(frames);
  const space = alphabet.indexOf(" ") + 1;
  const words: DecodedWord[] = [];
  let word: DecodedWord | undefined;
  const { arcs } = viterbi(trellis);
  for (let frame = 0; frame < frames.count; frame++) {
    const label = trellis.label[arcs[frame]];
    if (label === space) word = undefined;
    if (label === 0 || label === space) continue;
    if (!word) {
      word = { text: "", first: frame, last: frame, spellings: new Map(), apart: 1, weakest: 1, clarity: 0 };
      words.push(word);
    }
    // A character may share its chance with the frames beside it.
    const at = frame * frames.classes + label;
    const { chances, classes } = frames;
    const chance = Math.min(
      1,
      chances[at] + (frame > 0 ? chances[at - classes] : 0) + (frame + 1 < frames.count ? chances[at + classes] : 0),
    );
    word.text += alphabet[label - 1];
    word.last = frame;
    word.weakest = Math.min(word.weakest, chance);
    word.clarity += (chance - word.clarity) / word.text.length;
  }

  const pass = forward(trellis);
  const passes = { alpha: pass.alpha, scales: pass.scales, trellis, alphabet, beta: backward(trellis, pass) };
  let start = 0;
  for (const [i, current] of words.entries()) {
    const next = words[i + 1];
    const end = next ? (current.last + next.first) >> 1 : frames.count - 1;
    current.spellings = spellingsBetween(passes, start, end);
    start = end + 1;
    if (!next) break;
    next.apart = spaceChance(passes, space, current.last, next.first);
    current.apart *= next.apart;
  }
  return words;
}
