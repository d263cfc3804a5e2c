/** Reads a known page, and labels every decision that was made on it. */
import { inkOf, type Patch } from "#core/audit/audit";
import { mapRect } from "#core/learn/generate/canvas";
import type { Models } from "#core/models/load";
import type { Features } from "#core/numeric/classifier";
import type { Random } from "#core/numeric/random";
import { clamp } from "#core/numeric/statistics";
import { layoutOf } from "#core/prepare/page-layout";
import { prepare } from "#core/prepare/polarity";
import type { ReadLine } from "#core/recognise/read-line";
import type { Rect } from "#core/regions/boxes";
import { errorFeatures } from "#core/report/estimate";
import { Stopwatch } from "#core/report/stopwatch";
import { transcribe } from "#core/transcribe";
import { errorShare, patchTruth, unreadOf } from "./labels.ts";
import type { KnownPage } from "./pages.ts";

export interface Sample {
  features: Features;
  /** From 0 to 1. */
  target: number;
  weight: number;
}

export type Samples = Record<"text" | "writing" | "picture" | "characters" | "errors", Sample[]>;

/** Of a page's hundreds of specks, about this many are kept. */
const MOST_SPECKS = 40;

/** Some words are taken away again, since real print is too seldom missed to learn its look from. */
function withWordsMissing(lines: ReadLine[], random: Random): ReadLine[] {
  const words = lines.reduce((total, line) => total + line.words.length, 1);
  return lines
    .filter(({ text }) => !random.chance(text.length < 6 ? 0.4 : 1.5 / lines.length))
    .map((line) => ({ ...line, words: line.words.filter(() => !random.chance(3 / words)) }));
}

export async function samplesOf({ image, known, origin }: KnownPage, models: Models, random: Random): Promise<Samples> {
  const page = await prepare({ image, toSupplied: (x, y) => [x, y] }, models, new Stopwatch());
  const { lines, patchesOf, firstReading, verdicts } = await transcribe(page, layoutOf(page.groups), models, {
    writing: "print",
  });
  const onPage = (rect: Rect): Rect => mapRect(rect, page.view.toSupplied);
  const wordsOf = (line: ReadLine): Rect[] => inkOf(line, page.view.image).map(onPage);
  const samples: Samples = { text: [], writing: [], picture: [], characters: [], errors: [] };
  const isScan = origin !== "generated";

  for (const { line, features } of verdicts) {
    const wrong = errorShare(line.text, wordsOf(line), known);
    // Transcribers leave out stamps, shelf marks and the edge of the facing page.
    if (wrong === undefined || (isScan && wrong === 1 && features.sureCharacters > 1.3)) continue;
    const weight = line.text.length > 25 && wrong < 0.1 ? 0.3 : 1;
    samples.text.push({ features, target: clamp((0.7 - wrong) / 0.35, 0, 1), weight });
  }

  for (const [i, features] of errorFeatures(lines).entries()) {
    const { text } = lines[i];
    const target = errorShare(text, wordsOf(lines[i]).slice(0, lines[i].words.length), known);
    const isUntranscribed = isScan && target === 1;
    if (target !== undefined && !isUntranscribed && lines[i].writing !== "hand")
      samples.errors.push({ features, target, weight: text.length });
  }

  const label = (read: ReadLine[], keep: (patch: Patch, isWriting: boolean, count: number) => number): void => {
    const patches = patchesOf(read);
    const unread = unreadOf(known, read.flatMap(wordsOf));
    for (const patch of patches) {
      const { features, blocks } = patch;
      const truth = patchTruth(onPage(patch), unread, known);
      const chance = truth ? Math.min(1, keep(patch, truth.writing === 1, patches.length)) : 0;
      if (!truth || !random.chance(chance)) continue;
      const weight = clamp(Math.sqrt(blocks) / 5, 0.7, 3) / Math.sqrt(chance);
      samples.writing.push({ features, target: truth.writing, weight });
      if (truth.writing)
        samples.characters.push({
          features,
          target: Math.min(1, truth.characters / blocks),
          weight: Math.min(blocks, 400),
        });
      // Scans have pictures that nobody marked, but not at their edges or in faint ink.
      else if (!isScan || features.margin < 1 || features.isFaint)
        samples.picture.push({ features, target: truth.picture, weight });
    }
  };
  label(
    firstReading.filter(({ text }) => text.length > 2 || random.chance(0.7)),
    ({ blocks, writing }, isWriting, count) =>
      isWriting ? 60 / count + 0.2 : MOST_SPECKS / count + blocks / 100 + writing,
  );
  if (origin !== "hand") label(withWordsMissing(lines, random), (_, isWriting) => Number(isWriting));
  return samples;
}
