/** Where the skimmer is unsure of the text, as against the frame at which a character begins or ends. */

import { COST_STEP, type Ngram, ngramSymbol } from "../language/ngram.ts";
import { bestAt, chanceOf, type Frames, RIVALS } from "./frames.ts";

/** Chances of a misreading: one that is always borne, and the most that is borne where no n-gram can check the text. */
const SLIGHT = 0.002;
const BORNE_UNCHECKED = 0.01;
/** The most that is borne in text that the n-gram is sure of. Each nat of surprise takes this many nats off it. */
const BORNE = 0.575;
const SURPRISE_WEIGHT = 0.35;
/** The characters that a doubt is judged by, from its own on, and those before that the n-gram needs to predict them. */
const JUDGED = 3;
const HISTORY = 5;
/** Nats: the most that a character counts for, and what one beyond the line's end does. */
const COST_CAP = 9;
const USUAL_COST = 2.5;

function begins(frames: Frames, frame: number): boolean {
  return bestAt(frames, frame) !== 0 && bestAt(frames, frame) !== bestAt(frames, frame - 1);
}

/** What the character that begins at a frame lacks of being certain. It may share its chance with the frames beside it. */
function missingChance(frames: Frames, first: number): number {
  const label = bestAt(frames, first);
  let total = chanceOf(frames, first - 1, label);
  let frame = first;
  do total += chanceOf(frames, frame, label);
  while (bestAt(frames, frame++) === label);
  return 1 - total;
}

export class Doubts {
  private readonly space: number;
  private readonly other: number;
  private readonly symbols: Int32Array;

  /** @param common The skimmer's characters. Its last class comes after them, and stands for all others. */
  constructor(common: string) {
    this.space = common.indexOf(" ") + 1;
    this.other = common.length + 1;
    this.symbols = Int32Array.of(0, ...[...common].map(ngramSymbol), 0);
  }

  /** Misreadings seldom spell likely text, so less doubt is borne where the n-gram is surprised, and more where it is not. */
  isDoubtful(frames: Frames, frame: number, ngram: Ngram | undefined): boolean {
    if (frames.labels[RIVALS * frame] === this.other) return true;
    if (frames.chances[RIVALS * frame] > 1 - SLIGHT) return false;
    const doubt = Math.max(this.strayChance(frames, frame), begins(frames, frame) ? missingChance(frames, frame) : 0);
    if (doubt < SLIGHT) return false;
    return doubt > (ngram ? BORNE * Math.exp(-SURPRISE_WEIGHT * this.surprise(frames, frame, ngram)) : BORNE_UNCHECKED);
  }

  /** The chance of the classes at a frame that would add a character, or make one of two. */
  private strayChance(frames: Frames, frame: number): number {
    const { labels, chances } = frames;
    const before = bestAt(frames, frame - 1);
    const best = bestAt(frames, frame);
    const after = bestAt(frames, frame + 1);
    let total = 0;
    for (let at = RIVALS * frame + 1; at < RIVALS * (frame + 1) && chances[at] > 0; at++) {
      const rival = labels[at];
      let isShift = (rival === before) !== (rival === after);
      if (rival === 0) isShift = best === this.space || best !== before || best !== after;
      if (rival === this.space) isShift = this.isSpaceNext(frames, frame, -1) || this.isSpaceNext(frames, frame, 1);
      if (!isShift) total += chances[at];
    }
    return total;
  }

  /** Whether the nearest character on one side of a frame is a space, or the line ends first. */
  private isSpaceNext(frames: Frames, from: number, step: number): boolean {
    for (let frame = from + step; frame >= 0 && frame < frames.count; frame += step) {
      if (bestAt(frames, frame) !== 0) return bestAt(frames, frame) === this.space;
    }
    return true;
  }

  /** In nats. */
  private surprise(frames: Frames, from: number, ngram: Ngram): number {
    let frame = from;
    for (let known = 0; frame > 0 && known < HISTORY; ) if (begins(frames, --frame)) known++;
    ngram.cost(0, 32);
    let total = 0;
    let left = JUDGED;
    for (; frame < frames.count && left > 0; frame++) {
      if (!begins(frames, frame)) continue;
      const cost = ngram.cost(ngram.context, this.symbols[bestAt(frames, frame)]);
      if (frame < from) continue;
      total += Math.min(COST_CAP, COST_STEP * cost);
      left--;
    }
    return total + left * USUAL_COST;
  }
}
