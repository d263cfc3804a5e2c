import type { Models } from "../models/load.ts";
import { chooseLanguage, type Language } from "../recognise/language.ts";
import type { Look } from "../recognise/line-reader.ts";
import type { Oriented } from "./orient.ts";
import { lookAgain } from "./second-look.ts";
import type { ReadLine } from "./verify.ts";

/** The language is chosen from the longest lines, up to about this many characters. */
const LANGUAGE_SAMPLE = 700;

/** Reads every candidate line, with the language model that suits the page. */
export async function readLines(
  { candidates, reader, looks }: Oriented,
  models: Models,
  code: string | undefined,
): Promise<{ lines: ReadLine[]; language: Language | undefined }> {
  const lookAt = async (i: number): Promise<Look> => looks.get(i) ?? (await reader.look(reader.pathOf(candidates[i])));
  let language = models.languages.find((known) => known.code === code);
  if (!language) {
    const sample: string[] = [];
    for (let i = 0, length = 0; i < Math.min(candidates.length, 40) && length < LANGUAGE_SAMPLE; i++) {
      const look = await lookAt(i);
      const { text, clarity } = reader.read(look);
      looks.set(i, look);
      if (clarity < 0.8) continue;
      sample.push(text);
      length += text.length;
    }
    language = chooseLanguage(sample, models.languages);
  }
  reader.useLanguage(language);
  const lines: ReadLine[] = [];
  for (const [i, candidate] of candidates.entries()) {
    lines.push({ candidate, reading: await lookAgain(reader.read(await lookAt(i)), reader) });
  }
  return { lines, language };
}
