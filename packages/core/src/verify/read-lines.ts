import type { TextLine } from "../lines/text-line.ts";
import type { PageReader } from "../recognise/page-reader.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import { NonTextMap } from "./non-text-map.ts";
import { isText } from "./verify.ts";

/** Lines in places without text that are read all the same, for looking like prose. */
const CHANCES_FOR_PROSE = 80;

/** A long group with ascenders is worth reading wherever it lies: it may be a caption at the edge of a picture. */
function looksLikeProse({ search, xHeight }: TextLine): boolean {
  return !!search && search.linked >= 10 && search.direction.top[1] - search.direction.top[0] > 0.2 * xHeight;
}

/** Reads lines, which come longest first, but for those that lie where line after line has proved to be no text. */
export async function readLines(lines: TextLine[], reader: PageReader, xHeight: number): Promise<ReadLine[]> {
  const nonText = new NonTextMap(xHeight);
  const read: ReadLine[] = [];
  let chances = CHANCES_FOR_PROSE;
  for (const found of lines) {
    if (nonText.covers(found) && !(looksLikeProse(found) && chances-- > 0)) continue;
    const line = await reader.read(found);
    // A letter or two may be a table's cell or a blot, and says nothing of its surroundings.
    const passes = isText(line, xHeight);
    if (!passes || line.text.length > 3) nonText.record(found, passes);
    read.push(line);
  }
  return read;
}
