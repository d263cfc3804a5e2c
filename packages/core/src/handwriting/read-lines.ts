/** Reads mapped lines with the handwriting recogniser. */
import type { GreyImage } from "../image/grey.ts";
import { turn } from "../image/view.ts";
import type { TextLine, Turn } from "../lines/text-line.ts";
import { bestOf } from "../numeric/choose.ts";
import { type Language, namedLanguage, shortlist } from "../recognise/language/language.ts";
import { scriptOf, wordsIn } from "../recognise/language/scripts.ts";
import { type LineEmissions, stripReader } from "../recognise/line-reader.ts";
import type { LineRecogniser } from "../recognise/line-recogniser.ts";
import { placeReading, type ReadLine } from "../recognise/read-line.ts";

/** Characters that are enough to choose a language by, and too few to try. */
const LANGUAGE_SAMPLE = 600;
const FEWEST = 40;

/** Gives the image as it stands for each direction of writing. */
export function turnsOf(image: GreyImage): (degrees: Turn) => GreyImage {
  const known = new Map<Turn, GreyImage>([[0, image]]);
  return (degrees) => {
    if (degrees !== 0 && !known.has(degrees))
      known.set(degrees, turn({ image, toSupplied: (x, y) => [x, y] }, degrees).image);
    return known.get(degrees) as GreyImage;
  };
}

/** Print is in no language if it fits none well. Handwriting is misread too often for that test, so the nearest is taken. */
export function nearestLanguage(texts: string[], languages: Language[]): Language | undefined {
  const sample = wordsIn(texts.join(" "), "Latn").slice(0, LANGUAGE_SAMPLE);
  if (sample.length < FEWEST) return undefined;
  return bestOf(
    shortlist(
      sample,
      languages.filter(({ script }) => script === "Latn"),
    ),
    ({ ngram }) => -ngram.meanCost(sample),
  );
}

export interface HandOptions {
  /** The code of the language that the user named. */
  language?: string;
  /** That of the page's print, for writing too short to tell its own. */
  printedIn?: Language;
}

/** The lines come longest first. */
export async function readHandLines(
  lines: TextLine[],
  imageFor: (degrees: Turn) => GreyImage,
  recogniser: LineRecogniser,
  options: HandOptions,
): Promise<{ lines: ReadLine[]; language?: Language }> {
  const reader = stripReader(recogniser);
  const emissions: LineEmissions[] = [];
  for (const line of lines) emissions.push(await reader.emit(reader.pathOf(line), false, imageFor(line.turn)));
  const texts = emissions.slice(0, 20).map((line) => reader.read(line).text);
  const latin = recogniser.languages.filter(({ script }) => script === "Latn");
  const language =
    namedLanguage(options.language, texts, latin) ??
    nearestLanguage(texts, latin) ??
    latin.find((known) => known === options.printedIn);
  reader.languages = language ? [language] : [];
  const read = lines.map((line, i): ReadLine => {
    const placed = placeReading(line, reader.read(emissions[i]));
    const script = scriptOf(placed.text);
    return { ...placed, script, language: script && language?.tag, writing: "hand" };
  });
  return { lines: read, language };
}
