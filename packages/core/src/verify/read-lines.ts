import type { Candidate } from "../lines/assemble.ts";
import type { Models } from "../models/load.ts";
import type { Oriented } from "../prepare/orient.ts";
import { chooseLanguage, type Language } from "../recognise/language/language.ts";
import type { Look } from "../recognise/line-reader.ts";
import type { Reread } from "../recognise/reread.ts";
import { BarrenMap } from "./barren.ts";
import { lookAgain } from "./second-look.ts";
import { isText, type ReadLine } from "./verify.ts";

/** The language is chosen from the longest lines, up to about this many characters. */
const LANGUAGE_SAMPLE = 400;
/** Lines in barren places that are read all the same, for looking like prose. */
const CHANCES_FOR_PROSE = 80;

/** A long group with ascenders is worth a look wherever it lies: it may be a caption at the edge of a picture. */
function looksLikeProse({ groups: [group], xHeight }: Candidate): boolean {
  return group?.members.length >= 10 && group.direction.top[1] - group.direction.top[0] > 0.2 * xHeight;
}

/** Reads the candidate lines, longest first, with the language model that suits the page. */
export async function readLines(
  { page, candidates, reader, looks }: Oriented,
  models: Models,
  code: string | undefined,
): Promise<{ lines: ReadLine[]; language: Language | undefined }> {
  const lookAt = async (i: number): Promise<Look> =>
    looks.get(i)?.look ?? (await reader.look(reader.pathOf(candidates[i])));
  const sample: string[] = [];
  for (
    let i = 0;
    code === undefined && i < Math.min(candidates.length, 16) && sample.join().length < LANGUAGE_SAMPLE;
    i++
  ) {
    const look = await lookAt(i);
    const plain = looks.get(i)?.plain ?? reader.read(look);
    looks.set(i, { look, plain });
    if (plain.clarity > 0.75) sample.push(plain.text);
  }
  const language = models.languages.find((known) => known.code === code) ?? chooseLanguage(sample, models.languages);
  reader.useLanguage(language);

  const barren = new BarrenMap(page.xHeight);
  const lines: ReadLine[] = [];
  let chances = CHANCES_FOR_PROSE;
  for (const [i, candidate] of candidates.entries()) {
    if (barren.isBarren(candidate) && !(looksLikeProse(candidate) && chances-- > 0)) continue;
    const line = { candidate, reading: await lookAgain(reader.read(await lookAt(i)), reader) };
    // A letter or two may be a table's cell or a blot, and says nothing of its surroundings.
    const passes = isText(line, page.xHeight);
    if (!passes || line.reading.text.length > 3) barren.record(candidate, passes);
    lines.push(line);
  }
  return { lines, language };
}

/** Gives the verified lines to another recogniser or decoder, when one was chosen. */
export async function readAgain(
  lines: ReadLine[],
  { view, reader }: Oriented,
  reread: Reread | undefined,
  language: Language | undefined,
): Promise<ReadLine[]> {
  if (!reread) return lines;
  const again: ReadLine[] = [];
  for (const { candidate, reading } of lines) {
    again.push({ candidate, reading: reread(view.image, await reader.look(reading.path), reading, language) });
  }
  return again.filter(({ reading }) => reading.words.length > 0);
}
