/** Reads mapped lines with the handwriting recogniser. */

import { forward } from "../hmm/algorithms.ts";
import type { GreyImage } from "../image/grey.ts";
import { turn } from "../image/view.ts";
import type { TextLine, Turn } from "../lines/text-line.ts";
import { type Models, recogniserFor } from "../models/load.ts";
import { bestOf } from "../numeric/choose.ts";
import { sum } from "../numeric/statistics.ts";
import { type Language, namedLanguage } from "../recognise/language/language.ts";
import { scriptOf } from "../recognise/language/scripts.ts";
import { type LineEmissions, lineModelOf, stripReader } from "../recognise/line-reader.ts";
import type { LineRecogniser } from "../recognise/line-recogniser.ts";
import type { Frames } from "../recognise/network/frames.ts";
import { placeReading, type ReadLine } from "../recognise/read-line.ts";

/** Frames, of which a letter has about four: enough to choose a language by, and too few to try. */
const LANGUAGE_SAMPLE = 800;
const FEWEST = 120;
/** Nats in favour of the language of the page's print. */
const PRINTED_PRIOR = 4;

/** Gives the image as it stands for each direction of writing. */
export function turnsOf(image: GreyImage): (degrees: Turn) => GreyImage {
  const known = new Map<Turn, GreyImage>([[0, image]]);
  return (degrees) => {
    if (degrees !== 0 && !known.has(degrees))
      known.set(degrees, turn({ image, toSupplied: (x, y) => [x, y] }, degrees).image);
    return known.get(degrees) as GreyImage;
  };
}

/**
 * The language under whose n-gram the lines' emissions are likeliest. A reading without one leans towards the language that
 * the network was mostly trained on, so its text cannot decide this, as that of print does.
 */
export function likeliestLanguage(
  lines: Frames[],
  recogniser: LineRecogniser,
  printedIn?: Language,
): Language | undefined {
  let frames = 0;
  const sample = lines.filter(({ count }) => {
    frames += count;
    return frames - count < LANGUAGE_SAMPLE;
  });
  const { languages } = recogniser;
  if (frames < FEWEST) return languages.find((language) => language === printedIn);
  return bestOf(languages, (language) => {
    const model = lineModelOf(recogniser, [language]);
    const prior = language.tag === printedIn?.tag ? PRINTED_PRIOR : 0;
    return prior + sum(sample.map((line) => forward(model.expand(line)).logLikelihood));
  });
}

export interface HandOptions {
  /** The code of the language that the user named. */
  language?: string;
  /** That of the page's print. */
  printedIn?: Language;
}

/** The lines come longest first. */
export async function readHandLines(
  lines: TextLine[],
  imageFor: (degrees: Turn) => GreyImage,
  models: Models,
  options: HandOptions,
): Promise<{ lines: ReadLine[]; language?: Language }> {
  const recogniser = await recogniserFor(models, "hand");
  const reader = stripReader(recogniser);
  const emissions: LineEmissions[] = [];
  for (const line of lines) emissions.push(await reader.emit(reader.pathOf(line), false, imageFor(line.turn)));
  const language =
    namedLanguage(
      options.language,
      [],
      models.languages.filter(({ script }) => script === "Latn"),
    ) ??
    likeliestLanguage(
      emissions.map(({ frames }) => frames),
      recogniser,
      options.printedIn,
    );
  reader.languages = language ? [language] : [];
  const read = lines.map((line, i): ReadLine => {
    const placed = placeReading(line, reader.read(emissions[i]));
    const script = scriptOf(placed.text);
    return { ...placed, script, language: script && language?.tag, writing: "hand" };
  });
  return { lines: read, language };
}
