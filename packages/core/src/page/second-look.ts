import type { LineReader, Reading } from "../recognise/line-reader.ts";

/** Lines read less clearly than this are cut again. */
const DOUBTFUL = 0.88;

/** Sizes and shifts of the baseline (in x-heights) to try: capitals taken for small letters, and the reverse. */
const CUTS = [
  { size: 0.76, shift: 0 },
  { size: 1.28, shift: 0 },
];

/** Characters expected to be right, less those expected to be wrong. */
function worth({ words, clarity }: Reading): number {
  return words.reduce((total, word) => total + word.text.length, 0) * (2 * clarity - 1.2);
}

/** A line's size is only a guess when its letters are few, broken or all of one height. */
export async function lookAgain(first: Reading, reader: LineReader): Promise<Reading> {
  let best = first;
  for (const { size, shift } of CUTS) {
    if (best.clarity >= DOUBTFUL || first.text === "") break;
    const { xHeight, baseline } = first.path;
    const other = reader.read(
      await reader.look({ ...first.path, xHeight: size * xHeight, baseline: (x) => baseline(x) + shift * xHeight }),
    );
    if (worth(other) > worth(best) && other.clarity > best.clarity) best = other;
  }
  return best;
}
