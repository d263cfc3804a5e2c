/** The Bayes and variable-elimination decoders on the hybrid, where a step is one frame of the network. */

import { arcPosteriors, backward, forward } from "../../hmm/algorithms.ts";
import type { Models } from "../../models/load.ts";
import { overlap } from "../../regions/boxes.ts";
import { lineModelOf, type StripWord, stripReader } from "../line-reader.ts";
import type { Reread } from "../reread.ts";
import { chanceOf, emptyFrames, type Frames, offer, RIVALS } from "./frames.ts";
import type { LineModel } from "./line-model.ts";

/** The chance of each class at each frame, given the whole line and the line model. */
export function frameMarginals(frames: Frames, model: LineModel): Frames {
  const trellis = model.expand(frames);
  const pass = forward(trellis);
  const posteriors = arcPosteriors(trellis, pass, backward(trellis, pass));
  const classOf = new Int32Array(trellis.nodeCount);
  const marginals = emptyFrames(frames.count);
  for (let frame = 0; frame < frames.count; frame++) {
    const chances = new Map<number, number>();
    for (let arc = trellis.firstArc[frame + 1]; arc < trellis.endOfArcs(frame + 1); arc++) {
      // An arc that begins no character is a blank or a repeat, and weighs just what the network gave that class.
      const before = classOf[trellis.from[arc]];
      const label = trellis.label[arc] || (trellis.weight[arc] === chanceOf(frames, frame, before) ? before : 0);
      classOf[trellis.to[arc]] = label;
      chances.set(label, (chances.get(label) ?? 0) + posteriors[arc]);
    }
    for (const [label, chance] of chances) offer(marginals, frame, label, chance);
  }
  return marginals;
}

/** Keeps, at each frame, only the class that `scores` puts first. */
function decided(frames: Frames, scores: Frames): Frames {
  const kept = emptyFrames(frames.count);
  for (let frame = 0; frame < frames.count; frame++) {
    const label = scores.labels[RIVALS * frame];
    offer(kept, frame, label, chanceOf(frames, frame, label));
  }
  return kept;
}

/** Confidence is calibrated for Viterbi's words. One that differs from them can be right only if they are wrong. */
function weighed(word: StripWord, calibrated: StripWord[]): StripWord {
  const rivals = calibrated.filter(({ box }) => overlap(box.left, box.right, word.box.left, word.box.right) > 0);
  const same = rivals.find(({ text }) => text === word.text);
  if (same) return { ...word, confidence: same.confidence, errors: same.errors };
  const confidence = Math.min(word.confidence, ...rivals.map((rival) => 1 - rival.confidence));
  return { ...word, confidence, errors: Math.max(word.errors, 1 - confidence) };
}

/** The network's output already is prior times emission, so Bayes takes it as it stands. */
export function frameDecoder(models: Models, decoder: "bayes" | "elimination"): Reread {
  const reader = stripReader(models.print);
  return (_, emissions, reading, language) => {
    const scores =
      decoder === "bayes"
        ? emissions.frames
        : frameMarginals(emissions.frames, lineModelOf(models.print, language ? [language] : []));
    const read = reader.read({ ...emissions, frames: decided(emissions.frames, scores) });
    return { ...read, words: read.words.map((word) => weighed(word, reading.words)) };
  };
}
