import type { LineReader, LineReading } from "./line-reader.ts";

/** Lines with a lower mean posterior are cut again. */
const DOUBTFUL = 0.88;

/** Multiples of the x-height to try: capitals taken for small letters, and the reverse. */
const SIZES = [0.76, 1.28];

/** Characters expected to be right, less those expected to be wrong. */
function worth({ words, posterior }: LineReading): number {
  return words.reduce((total, word) => total + word.text.length, 0) * (2 * posterior - 1.2);
}

/** A line's size is only a guess when its letters are few, broken or all of one height, so a poor reading tries others. */
export async function atBestSize(first: LineReading, reader: LineReader): Promise<LineReading> {
  let best = first;
  for (const size of SIZES) {
    if (best.posterior >= DOUBTFUL || first.text === "") break;
    const other = reader.read(await reader.emit({ ...first.path, xHeight: size * first.path.xHeight }));
    // A lone x or o reads as either case, and the page's own size is the better guide.
    if (first.text.length === 1 && other.text.toLowerCase() === first.text.toLowerCase()) continue;
    if (worth(other) > worth(best) && other.posterior > best.posterior) best = other;
  }
  return best;
}
