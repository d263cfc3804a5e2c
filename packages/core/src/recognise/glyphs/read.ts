/** What `slices` and `cells` share: cut a line, score its glyphs, and decode them with letter pairs. */
import { type Chain, decode } from "../../hmm/decoders.ts";
import { mean } from "../../numeric/statistics.ts";
import { enclose, type Rect } from "../../regions/boxes.ts";
import type { Decoder } from "../../settings.ts";
import type { LineReading, StripWord } from "../line-reader.ts";
import { STRIP } from "../network/strip.ts";
import { columnTotals, type Ink } from "./binarise.ts";
import { cutAtBoundaries, cutAtPitch, cutFinely, intoWords, type Piece } from "./boundaries.ts";
import { inkBox } from "./components.ts";
import { bestJoins, joinsOf } from "./lattice.ts";
import { BAND, type Preparation } from "./prepare.ts";

/** Class 0 is the space. No glyph shows one, so its scores stand for ink that is not one whole character. */
export const JUNK = 0;

/** The weighted log-likelihood of a piece under each class. `final` is false for pieces that are only being tried. */
export type Scorer = (ink: Ink, piece: Piece, final: boolean) => Float32Array;

export interface GlyphReader {
  alphabet: string;
  preparation: Preparation;
  chain: Chain;
  score: Scorer;
  /** Nats charged for each character that a line is cut into, since half a letter often passes for another. */
  pieceCost: number;
}

export interface GlyphWord {
  text: string;
  raw?: string;
  /** The decoder's chance for each character. */
  chances: number[];
  box: Rect;
}

/** Nats. Classes this far below a glyph's best are not followed. */
const BEAM = 12;

function cutLine(ink: Ink, { preparation, score, chain, pieceCost }: GlyphReader): Piece[] {
  const totals = columnTotals(ink);
  if (preparation.cutting === "pitch") return cutAtPitch(totals);
  if (preparation.cutting === "boundaries") return cutAtBoundaries(totals);
  const priors = chain.prior.map(Math.log);
  // Weighing by width makes every way of cutting a word add up over the same length.
  return bestJoins(joinsOf(cutFinely(totals)), (join) => {
    const scores = score(ink, join, false);
    let best = Number.NEGATIVE_INFINITY;
    for (let i = JUNK + 1; i < scores.length; i++) best = Math.max(best, scores[i] + priors[i]);
    return ((best - scores[JUNK]) * (join.right - join.left + 2)) / BAND.xHeight - pieceCost;
  });
}

/** Emissions from 0 to 1 for one glyph's scores. */
export function likelihoods(scores: Float32Array): Float32Array {
  const best = scores.reduce((a, b) => Math.max(a, b));
  return scores.map((score) => (score < best - BEAM ? 0 : Math.exp(score - best)));
}

export function readGlyphs(ink: Ink, reader: GlyphReader, decoder: Decoder): GlyphWord[] {
  const { alphabet, chain, score } = reader;
  const words = intoWords(cutLine(ink, reader));
  const space = Float32Array.from(alphabet, (_, i) => Number(i === JUNK));
  const steps = words
    .flatMap((pieces) => [
      space,
      ...pieces.map((piece) => likelihoods(score(ink, piece, true).fill(Number.NEGATIVE_INFINITY, JUNK, JUNK + 1))),
    ])
    .slice(1);
  const decoded = decode(decoder, chain, steps.length, (step, state) => steps[step][state]);
  const read: GlyphWord[] = [];
  for (const pieces of words) {
    const letters = decoded.splice(0, pieces.length + 1).slice(0, pieces.length);
    const word = {
      text: letters.map(({ state }) => alphabet[state]).join(""),
      chances: letters.map(({ chance }) => chance),
      box: inkBox(ink, pieces[0].left, pieces[pieces.length - 1].right),
    };
    // Galley writes no space before a stop, whatever the printer set.
    const before = /^[,.;:!?)]+$/.test(word.text) ? read.pop() : undefined;
    read.push(
      before
        ? {
            text: before.text + word.text,
            chances: [...before.chances, ...word.chances],
            box: enclose([before.box, word.box]),
          }
        : word,
    );
  }
  return read;
}

/** Puts the band's words in the place of those of a reading, whose boxes are in the rows of the network's strip. */
export function asReading(words: GlyphWord[], reading: LineReading): LineReading {
  const row = (y: number): number => STRIP.baseline + ((y - BAND.baseline) * STRIP.xHeight) / BAND.xHeight;
  const read = words.map(
    ({ chances, box, ...spelling }): StripWord => ({
      ...spelling,
      confidence: chances.reduce((a, b) => a * b),
      errors: chances.length * (1 - mean(chances)),
      box: { ...box, top: row(box.top), bottom: row(box.bottom) },
    }),
  );
  return {
    ...reading,
    step: reading.path.xHeight / BAND.xHeight,
    words: read,
    text: read.map((word) => word.text).join(" "),
  };
}
