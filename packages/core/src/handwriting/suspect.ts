/** Decides whether a page may hold handwriting, from what the first reading left, so that pages of print alone load nothing more. */
import type { Patch } from "../audit/audit.ts";
import { type Features, logit, predict } from "../numeric/classifier.ts";
import { sum } from "../numeric/statistics.ts";
import classifiers from "./classifiers.json" with { type: "json" };

/** A patch is asked about if it has this probability of writing, or this many blocks: a signature can pass for a picture. */
const LEAST_WRITING = 0.1;
const LARGE = 100;
/** Blocks of the audit's edge map that must look handwritten: a word of three or four letters. */
const FEWEST = 50;

export const candidatesOf = (patches: Patch[]): Patch[] =>
  patches.filter(({ writing, blocks, features }) => writing >= LEAST_WRITING || (blocks >= LARGE && !features.isFaint));

export const handFeatures = ({ features, writing }: Patch): Features => ({ ...features, writing: logit(writing) });

export function mayHoldHandwriting(patches: Patch[]): boolean {
  const written = candidatesOf(patches).filter((patch) => predict(classifiers.handwritten, handFeatures(patch)) >= 0.5);
  return sum(written.map(({ blocks }) => blocks)) >= FEWEST;
}
