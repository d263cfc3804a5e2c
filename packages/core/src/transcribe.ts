/** The stages between a prepared page and its arranging: recognition, verification, the audit, handwriting and the second reading. */

import type { ReadCutting } from "./arrange/cutting.ts";
import type { PageLayout } from "./arrange/page-layout.ts";
import { recutLines } from "./arrange/recut.ts";
import { Audit, type Patch, withoutDoubles } from "./audit/audit.ts";
import { hasEvenTint } from "./audit/tints.ts";
import { beyondHandwriting, NO_HANDWRITING, withIllegible, withoutWords } from "./handwriting/merge.ts";
import { readHandwriting } from "./handwriting/read-handwriting.ts";
import { mayHoldHandwriting } from "./handwriting/suspect.ts";
import type { GreyImage } from "./image/grey.ts";
import { withInitials } from "./lines/drop-capitals.ts";
import { BASELINE_MAP } from "./models/folder.ts";
import type { Models } from "./models/load.ts";
import { sum } from "./numeric/statistics.ts";
import type { Segmentation } from "./prepare/segment.ts";
import type { Language } from "./recognise/language/language.ts";
import { PageReader } from "./recognise/page-reader.ts";
import { cuttingReader } from "./recognise/read-cutting.ts";
import type { ReadLine, ReadWord } from "./recognise/read-line.ts";
import { openRecogniser } from "./recognise/recognisers.ts";
import { recover } from "./recover/recover.ts";
import type { RecogniserSettings } from "./settings.ts";
import { readLines } from "./verify/read-lines.ts";
import { type Verdict, Verifier } from "./verify/verify.ts";

export interface Transcript {
  lines: ReadLine[];
  /** That of the print or of the handwriting, whichever there is more of. */
  language?: Language;
  /** The audit: gives what these lines, or any others, leave uncovered. */
  patchesOf: (lines: ReadLine[]) => Patch[];
  /** Reads any part of the page again. */
  readCutting: ReadCutting;
  /** For training: the lines of the first reading, and the verdict on every line that was read. */
  firstReading: ReadLine[];
  verdicts: Verdict[];
}

/**
 * Characters. A letter or two, or a doubtful few, may be a piece of a sideways line, of a word in another ink, or of a
 * panel's edge.
 */
const FEW = 6;
/** More short lines than this are the cells of a table. */
const MOST_PROVISIONAL = 200;

/** @param options `hue` gives the page's hues as greys, if it has ink that only they show. */
export async function transcribe(
  { view, groups, reader, lines: found, dropCapitals, unrestored }: Segmentation,
  layout: PageLayout,
  models: Models,
  options: RecogniserSettings & { language?: string; hue?: () => Promise<GreyImage | undefined> },
): Promise<Transcript> {
  const { xHeight } = layout;
  const reread = await openRecogniser(models, options);
  const finish = async (line: ReadLine, from: PageReader): Promise<ReadLine> =>
    reread ? from.reread(line, reread) : line;

  await reader.chooseLanguage(found, options.language);
  const weighed = await readLines(options.writing === "hand" ? [] : found, reader, xHeight);
  const verifier = new Verifier(weighed, layout);
  const verified: ReadLine[] = [];
  const doubtful = new Set<ReadWord>();
  for (const verdict of verifier.verify(weighed)) {
    const line = await finish(verdict.line, reader);
    if (line.words.length > 0) verified.push(line);
    if (verdict.probability < 0.9 && line.text.length <= FEW) doubtful.add(line.words[0]);
  }
  const readCutting = cuttingReader(view.image, reader, models, reread);
  const firstReading = await recutLines(withInitials(verified, dropCapitals, reader.language), layout, readCutting);
  const hasManyShort = firstReading.filter(({ text }) => text.length <= 2).length > MOST_PROVISIONAL;
  const isFirm = ({ words, text, initial }: ReadLine): boolean =>
    !!initial || hasManyShort || (text.length > 2 && !doubtful.has(words[0]));

  const audit = new Audit(unrestored ?? view.image, xHeight, unrestored ? { scale: groups.scale } : groups);
  const isSought = (): boolean =>
    models.has(BASELINE_MAP) && mayHoldHandwriting(audit.patches(firstReading.filter(isFirm)));
  const hand =
    options.writing === "hand" || (!options.writing && isSought())
      ? await readHandwriting(unrestored ?? view.image, firstReading, models, {
          ...options,
          printedIn: reader.language,
        })
      : NO_HANDWRITING;
  const printed = withoutWords(firstReading, hand.misread);
  const firm = [...printed.filter(isFirm), ...hand.lines];
  const lengthOf = (lines: ReadLine[]): number => sum(lines.map(({ text }) => text.length));
  const language = lengthOf(hand.lines) > lengthOf(printed) ? hand.language : (reader.language ?? hand.language);

  const readerFor = (image: GreyImage): PageReader => {
    const other = new PageReader(image, { scale: 1 }, models);
    other.useLanguagesOf(reader);
    return other;
  };
  const recovery = { page: unrestored ?? view.image, xHeight: audit.xHeight, models, verifier, readerFor, finish };
  const patches = options.writing === "hand" ? [] : beyondHandwriting(hand, audit.patches(firm), view.image);
  const provisional = printed.filter((line) => !isFirm(line) && audit.hasInkUnder(line));
  const inGrey = await recover(firm, provisional, patches, recovery);
  const inGreyOf = (lines: ReadLine[]): Patch[] => withIllegible(hand, audit.patches(lines), view.image);
  const record = { language, readCutting, firstReading, verdicts: verifier.verdicts };

  const hue = inGrey.length === 0 || hasEvenTint(groups.paper) ? await options.hue?.() : undefined;
  if (!hue) return { ...record, lines: inGrey, patchesOf: inGreyOf };
  const inColour = new Audit(hue, xHeight, { scale: 1 });
  const patchesOf = (lines: ReadLine[]): Patch[] => withoutDoubles(inGreyOf(lines), inColour.patches(lines));
  return {
    ...record,
    lines: await recover(inGrey, [], inColour.patches(inGrey), { ...recovery, page: hue }),
    patchesOf,
  };
}
