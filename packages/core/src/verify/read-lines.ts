import type { TextLine } from "../lines/text-line.ts";
import type { PageReader } from "../recognise/page-reader.ts";
import { NonTextMap } from "./non-text-map.ts";
import { type Verdict, weigh } from "./verify.ts";

/** Lines in places without text that are read all the same, for looking like prose. */
const CHANCES_FOR_PROSE = 80;

/** A long group with ascenders is worth reading wherever it lies: it may be a caption at the edge of a picture. */
function looksLikeProse({ search, xHeight }: TextLine): boolean {
  return !!search && search.linked >= 10 && search.direction.top[1] - search.direction.top[0] > 0.2 * xHeight;
}

/** Reads lines, which come longest first, but for those that lie where line after line has proved to be no text. */
export async function readLines(lines: TextLine[], reader: PageReader, xHeight: number): Promise<Verdict[]> {
  const nonText = new NonTextMap(xHeight);
  const read: Verdict[] = [];
  let chances = CHANCES_FOR_PROSE;
  for (const found of lines) {
    if (nonText.covers(found) && !(looksLikeProse(found) && chances-- > 0)) continue;
    const verdict = weigh(await reader.read(found), xHeight);
    // A letter or two may be a table's cell or a blot, and says nothing of its surroundings.
    const passes = verdict.probability > 0.3;
    if (!passes || verdict.line.text.length > 3) nonText.record(found, passes);
    read.push(verdict);
  }
  return read;
}
