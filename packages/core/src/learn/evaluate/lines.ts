/** Reading lines that come one to an image, as training material does. */
import type { GreyImage } from "../../image/grey.ts";
import type { Models } from "../../models/load.ts";
import { PageLanguages } from "../../recognise/language/page-languages.ts";
import { stripReader } from "../../recognise/line-reader.ts";
import type { LinePath } from "../../recognise/network/strip.ts";
import { openRecogniser } from "../../recognise/recognisers.ts";
import type { RecogniserSettings } from "../../settings.ts";

/** A line of print with its transcription. */
export interface KnownLine {
  /** Says where it came from, in messages. */
  name: string;
  text: string;
  image: GreyImage;
  path: LinePath;
}

/** The lines that are enough to choose a language by. */
const LANGUAGE_SAMPLE = 30;

/** The text of each line. Without a language's code, the likeliest is chosen for all of them together, as on a page. */
export async function readKnownLines(
  lines: KnownLine[],
  models: Models,
  settings: RecogniserSettings & { language?: string } = {},
): Promise<string[]> {
  const reread = await openRecogniser(models, settings);
  const read = async (some: KnownLine[], languages?: PageLanguages): Promise<string[]> => {
    const reader = stripReader(models.print);
    reader.languages = languages?.usual ?? [];
    const texts: string[] = [];
    for (const { image, path } of some) {
      const emissions = await reader.emit(path, false, image);
      const reading = reader.read(emissions);
      texts.push((some === lines && reread ? reread(image, emissions, reading, languages?.main) : reading).text);
    }
    return texts;
  };
  const sample = await read(lines.slice(0, LANGUAGE_SAMPLE));
  return read(lines, new PageLanguages(models.languages, sample, settings.language));
}
