/** Reading lines that come one to an image, as training material does. */

import { likeliestLanguage } from "../../handwriting/read-lines.ts";
import type { GreyImage } from "../../image/grey.ts";
import { type Models, recogniserFor } from "../../models/load.ts";
import { grouped } from "../../numeric/choose.ts";
import { PageLanguages } from "../../recognise/language/page-languages.ts";
import { type LineEmissions, stripReader } from "../../recognise/line-reader.ts";
import type { LinePath } from "../../recognise/network/strip.ts";
import { openRecogniser } from "../../recognise/recognisers.ts";
import type { RecogniserSettings, Writing } from "../../settings.ts";

/** A line with its transcription. */
export interface KnownLine {
  /** Says where it came from, in messages. */
  name: string;
  text: string;
  image: GreyImage;
  path: LinePath;
  /** Names the page that it was cut from, and gives that page's pixels for each of the image's. */
  page?: string;
  step?: number;
  /** The recogniser that its path is measured for. By default it is print. */
  writing?: Writing;
}

export const writingOf = ({ writing }: KnownLine): Writing => writing ?? "print";

/** The lines that are enough to choose a language by. */
const LANGUAGE_SAMPLE = 30;

/** The text of each line. Without a language's code, the likeliest is chosen for all of them together, as on a page. */
export async function readKnownLines(
  lines: KnownLine[],
  models: Models,
  settings: RecogniserSettings & { language?: string } = {},
): Promise<string[]> {
  const texts = new Map<KnownLine, string>();
  for (const [writing, alike] of grouped(lines, writingOf)) {
    const recogniser = await recogniserFor(models, writing);
    const reader = stripReader(recogniser);
    const reread = writing === "print" ? await openRecogniser(models, settings) : undefined;
    const first: LineEmissions[] = [];
    for (const { image, path } of alike.slice(0, LANGUAGE_SAMPLE)) first.push(await reader.emit(path, false, image));
    const sample = first.map((emissions) => reader.read(emissions).text);
    const code =
      settings.language ??
      (writing === "hand"
        ? likeliestLanguage(
            first.map(({ frames }) => frames),
            recogniser,
          )?.code
        : undefined);
    const languages = new PageLanguages(models.languages, sample, code);
    reader.languages = languages.usual;
    for (const line of alike) {
      const emissions = await reader.emit(line.path, false, line.image);
      const reading = reader.read(emissions);
      texts.set(line, (reread ? reread(line.image, emissions, reading, languages.main) : reading).text);
    }
  }
  return lines.map((line) => texts.get(line) as string);
}
