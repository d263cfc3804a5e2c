/** A small network, the skimmer, reads a line first. The full one then reads only the spans where it is in doubt. */
import { type GreyImage, greyImage } from "../../image/grey.ts";
import type { Ngram } from "../language/ngram.ts";
import { Doubts } from "./doubt.ts";
import { bestAt, emptyFrames, type Frames, RIVALS } from "./frames.ts";
import type { Network } from "./network.ts";
import { STRIP } from "./strip.ts";

/** A network that can spare itself work when it is told the line's language. */
export type Skimming = (strip: GreyImage, ngram?: Ngram) => Promise<Frames>;

/** Frames that the full network is shown on each side of a doubt. With 12, it read some letters worse than in the whole line. */
const CONTEXT = 16;
/** Frames, at least: from a doubt to a seam, and from there to the span's end. */
const CLEAR = 2;
const PAST_SEAM = 8;
/** A line with more of its length in spans is read whole. */
const MOST_SHARE = 0.8;

/** Frames: those that the full network is shown, with `end` exclusive, and the first and last in doubt among them. */
interface Span {
  start: number;
  end: number;
  first: number;
  last: number;
}

const isPrinted = (label: number, space: number): boolean => label !== 0 && label !== space;

/** How far the full network must see from a doubt, in one direction: past a printed character, for the seam to lie on. */
function reach(sure: Frames, doubt: number, step: number, space: number): number {
  let frame = doubt + CLEAR * step;
  while (frame > 0 && frame < sure.count && !isPrinted(bestAt(sure, frame), space)) frame += step;
  return Math.max(CONTEXT, step * (frame - doubt) + PAST_SEAM);
}

function cover(spans: Span[], sure: Frames, doubt: number, space: number): void {
  const start = Math.max(0, doubt - reach(sure, doubt, -1, space));
  const end = Math.min(sure.count, doubt + 1 + reach(sure, doubt, 1, space));
  const open = spans.at(-1);
  if (open && start <= open.end) {
    open.end = end;
    open.last = doubt;
  } else spans.push({ start, end, first: doubt, last: doubt });
}

/** The spans' pixels side by side, so that one call reads them all. */
function joined({ data, width, height }: GreyImage, spans: Span[], frames: number): GreyImage {
  const image = greyImage(STRIP.frameWidth * frames, height);
  let at = 0;
  for (let row = 0; row < data.length; row += width) {
    for (const { start, end } of spans) {
      image.data.set(data.subarray(row + STRIP.frameWidth * start, row + STRIP.frameWidth * end), at);
      at += STRIP.frameWidth * (end - start);
    }
  }
  return image;
}

/** The skimmer's likeliest classes as the model's, taken for certain. */
function settled({ count, labels }: Frames, classes: Int32Array): Frames {
  const frames = emptyFrames(count);
  for (let at = 0; at < RIVALS * count; at += RIVALS) {
    frames.labels[at] = classes[labels[at]];
    frames.chances[at] = 1;
  }
  return frames;
}

/**
 * Puts the full network's reading of the joined spans into the line's frames, and says whether it could. The networks
 * may place a character a frame apart, and a space several, so each seam lies on a printed character that both read.
 */
function splice(sure: Frames, full: Frames, spans: Span[], space: number): boolean {
  let shift = 0;
  const seam = (doubt: number, limit: number, step: number): number | undefined => {
    for (let frame = doubt + CLEAR * step; step * (limit - frame) >= 0; frame += step) {
      const [label, at] = [bestAt(sure, frame), frame + shift];
      const isBeside = bestAt(full, at) === 0 && (bestAt(full, at - 1) === label || bestAt(full, at + 1) === label);
      if (isPrinted(label, space) && (bestAt(full, at) === label || isBeside)) return frame;
    }
  };
  for (const { start, end, first, last } of spans) {
    shift -= start;
    const left = start === 0 ? -1 : seam(first, start, -1);
    const right = end === sure.count ? end : seam(last, end - 1, 1);
    if (left === undefined || right === undefined) return false;
    const [from, to] = [RIVALS * (left + 1 + shift), RIVALS * (right + shift)];
    sure.labels.set(full.labels.subarray(from, to), RIVALS * (left + 1));
    sure.chances.set(full.chances.subarray(from, to), RIVALS * (left + 1));
    shift += end;
  }
  return true;
}

/** @param common The skimmer's characters, which are among those of the network's `alphabet`. */
export function withSkimmer(network: Network, alphabet: string, skimmer: Network, common: string): Skimming {
  const classes = Int32Array.of(0, ...[...common].map((character) => alphabet.indexOf(character) + 1), 0);
  const space = alphabet.indexOf(" ") + 1;
  const doubts = new Doubts(common);
  const spansOf = (skimmed: Frames, sure: Frames, ngram: Ngram | undefined): Span[] => {
    const spans: Span[] = [];
    for (let frame = 0; frame < sure.count; frame++) {
      if (doubts.isDoubtful(skimmed, frame, ngram)) cover(spans, sure, frame, space);
    }
    return spans;
  };
  return async (strip, ngram) => {
    const skimmed = await skimmer(strip);
    const frames = settled(skimmed, classes);
    const spans = spansOf(skimmed, frames, ngram);
    const length = spans.reduce((total, { start, end }) => total + end - start, 0);
    if (length === 0) return frames;
    const isSpliced =
      length <= MOST_SHARE * frames.count && splice(frames, await network(joined(strip, spans, length)), spans, space);
    return isSpliced ? frames : network(strip);
  };
}
