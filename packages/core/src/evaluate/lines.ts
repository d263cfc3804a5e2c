/** Reading lines that come one to an image, as training material does. */
import { type GreyImage, greyImage } from "../image/grey.ts";
import type { Models } from "../models/load.ts";
import { chooseLanguage, type Language } from "../recognise/language.ts";
import { LineReader } from "../recognise/line-reader.ts";
import type { LinePath } from "../recognise/strip.ts";
import { openRecogniser, type RecogniserSettings } from "../recognisers.ts";

/** A line of print with its transcription. */
export interface KnownLine {
  /** Says where it came from, in messages. */
  name: string;
  text: string;
  image: GreyImage;
  path: LinePath;
}

/** A reader for lines whose paths are given. Each `look` names its image. */
export function stripReader(models: Models): LineReader {
  return new LineReader(greyImage(0, 0), { scale: 1 }, models);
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
  const read = async (some: KnownLine[], language?: Language): Promise<string[]> => {
    const reader = stripReader(models);
    reader.useLanguage(language);
    const texts: string[] = [];
    for (const { image, path } of some) {
      const look = await reader.look(path, false, image);
      const reading = reader.read(look);
      texts.push((some === lines && reread ? reread(image, look, reading, language) : reading).text);
    }
    return texts;
  };
  const asked = models.languages.find(({ code }) => code === settings.language);
  return read(lines, asked ?? chooseLanguage(await read(lines.slice(0, LANGUAGE_SAMPLE)), models.languages));
}
