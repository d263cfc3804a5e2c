/** Tells which of a user's transcribed lines are handwritten. */
import { BASELINE_MAP } from "../../models/folder.ts";
import type { Models } from "../../models/load.ts";
import { grouped } from "../../numeric/choose.ts";
import type { Writing } from "../../settings.ts";
import { measureHand } from "../adapt/hand-size.ts";
import { comparableForm, countErrors } from "./errors.ts";
import { type KnownLine, readKnownLines } from "./lines.ts";

/** The share of a line's characters that the print recogniser may get wrong, and the line still be print beyond doubt. */
const PLAINLY_PRINT = 0.15;
/** The share by which the handwriting recogniser must do better. */
const MARGIN = 0.1;

/** The lines with the baselines and sizes that the finder of handwritten lines would give them. */
function asHandwriting(lines: KnownLine[]): KnownLine[] {
  const measured = new Map<KnownLine, KnownLine>();
  for (const page of grouped(lines, (line) => line.page).values()) {
    const sizes = measureHand(
      page.map(({ image, path: { left, right, margin = 0, baseline }, text, step = 1 }) => ({
        image,
        baseline: [left + margin, right - margin].map((x) => [x, baseline(x)]),
        letters: text.length,
        step,
      })),
    );
    for (const [i, line] of page.entries()) {
      const baseline = (x: number): number => line.path.baseline(x) + sizes[i].shift;
      measured.set(line, { ...line, writing: "hand", path: { ...line.path, xHeight: sizes[i].size, baseline } });
    }
  }
  return lines.map((line) => measured.get(line) as KnownLine);
}

/** The share of each line's characters that its recogniser gets wrong. */
export async function errorShares(lines: KnownLine[], models: Models): Promise<number[]> {
  const read = await readKnownLines(lines, models);
  const errors = lines.map(({ text }, i) => countErrors(comparableForm(text), comparableForm(read[i])));
  return errors.map(({ characters, characterErrors }) => characterErrors / Math.max(8, characters));
}

/**
 * Gives each line the `writing` whose recogniser reads it better, unless the user has named one. Where they read it
 * much alike, the line goes with most of the others.
 */
export async function withWriting(lines: KnownLine[], models: Models, named?: Writing): Promise<KnownLine[]> {
  if (named === "hand") return asHandwriting(lines);
  if (named === "print" || !models.has(BASELINE_MAP)) return lines;
  const asPrint = await errorShares(lines, models);
  const doubtful = lines.flatMap((_, i) => (asPrint[i] > PLAINLY_PRINT ? [i] : []));
  const hands = asHandwriting(lines);
  const asHand = await errorShares(
    doubtful.map((i) => hands[i]),
    models,
  );
  const gains = new Map(doubtful.map((i, k) => [i, asPrint[i] - asHand[k]]));
  const isMostlyHand = [...gains.values()].filter((gain) => gain > MARGIN).length > lines.length / 2;
  // In a handwritten collection, a neat line that the print recogniser can read is still more likely to be handwriting.
  if (isMostlyHand) {
    const neat = lines.flatMap((_, i) => (gains.has(i) ? [] : [i]));
    for (const [k, share] of (
      await errorShares(
        neat.map((i) => hands[i]),
        models,
      )
    ).entries())
      gains.set(neat[k], asPrint[neat[k]] - share);
  }
  return lines.map((line, i) => ((gains.get(i) ?? 0) > (isMostlyHand ? -MARGIN : 2 * MARGIN) ? hands[i] : line));
}
