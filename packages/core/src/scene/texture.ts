import { OUTLINE } from "./appearance.ts";
import { type Glyph, heightOf } from "./glyphs.ts";

/** Copies differ by at most this share in height, and half as much again in width, area and outline. */
const ALIKE = 0.14;
/** In heights: how far around a glyph its copies are counted. */
const REACH = 7;
/** A texture has this many copies of one shape, and they are this share of a run and of the glyphs around it. */
const LEAST_COPIES = 5;
const SHARE = { own: 0.6, around: 0.5 };

function isWithin(a: number, b: number, share: number): boolean {
  return Math.abs(a - b) <= share * Math.max(a, b) + 0.5;
}

function isCopy(a: Glyph, b: Glyph): boolean {
  if (!isWithin(heightOf(a), heightOf(b), ALIKE) || !isWithin(a.right - a.left, b.right - b.left, 1.5 * ALIKE))
    return false;
  if (!isWithin(a.area, b.area, 1.5 * ALIKE)) return false;
  let [differing, all] = [0, 0];
  for (let i = OUTLINE; i < a.features.length; i++) {
    differing += Math.abs(a.features[i] - b.features[i]);
    all += a.features[i] + b.features[i];
  }
  return differing <= 1.5 * ALIKE * all;
}

/**
 * Whether a run is part of railings, windows or a grille. These make perfect lines and may read as 000 or nnn,
 * but they repeat one shape, there and all around, as text never does.
 * @param letters All those of the run's channel.
 */
export function isTexture(run: Glyph[], letters: Glyph[]): boolean {
  const samples = new Set([0.5, 0.25, 0.75].map((share) => run[Math.floor(share * run.length)]));
  return [...samples].some((sample) => {
    if (run.filter((glyph) => isCopy(sample, glyph)).length < SHARE.own * run.length) return false;
    const height = heightOf(sample);
    const around = letters.filter(
      (other) =>
        Math.max(Math.abs(other.x - sample.x), Math.abs(other.y - sample.y)) < REACH * height &&
        isWithin(heightOf(other), height, 2 * ALIKE),
    );
    const copies = around.filter((other) => isCopy(sample, other)).length;
    return copies >= Math.max(LEAST_COPIES, SHARE.around * around.length);
  });
}
