import type { LineReader, Reading } from "../recognise/line-reader.ts";

/** Lines read less clearly than this are cut again. */
const DOUBTFUL = 0.88;

/** Multiples of the x-height to try: capitals taken for small letters, and the reverse. */
const SIZES = [0.76, 1.28];

/** Characters expected to be right, less those expected to be wrong. */
function worth({ words, clarity }: Reading): number {
  return words.reduce((total, word) => total + word.text.length, 0) * (2 * clarity - 1.2);
}

/** A line's size is only a guess when its letters are few, broken or all of one height. */
export async function lookAgain(first: Reading, reader: LineReader): Promise<Reading> {
  let best = first;
  for (const size of SIZES) {
    if (best.clarity >= DOUBTFUL || first.text === "") break;
    const other = reader.read(await reader.look({ ...first.path, xHeight: size * first.path.xHeight }));
    if (worth(other) > worth(best) && other.clarity > best.clarity) best = other;
  }
  return best;
}
