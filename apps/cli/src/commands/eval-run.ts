import type { ModelFlags } from "@galley/command";
import { counted, EXIT, type ReadingFlags, readModel, settingsOf, startProgress } from "@galley/command";
import {
  type BoxScores,
  commonestConfusions,
  comparableForm,
  countErrors,
  differences,
  errorRates,
  exactForm,
  meanBoxScores,
  readKnownLines,
  scoreBoxes,
  type TrueWord,
  withWriting,
} from "@galley/core/learn";
import { type Models, openModels } from "@galley/core/models";
import type { PageReading } from "@galley/core/result";
import { parseResult } from "@galley/formats/result";
import { fitToImage, parseLayout, parseWordBoxes } from "@galley/formats/truth";
import { readInMode } from "@galley/jobs/engine";
import {
  inFolder,
  isSourceFault,
  openStore,
  parseLocation,
  SourceFailure,
  safeName,
  UsageError,
} from "@galley/storage";
import { plainTable, rate } from "./eval-tables.ts";
import { type Item, Material } from "./train-material.ts";

interface EvalFlags extends ModelFlags, ReadingFlags {
  results?: string;
  lines?: boolean;
  exact?: boolean;
  json?: boolean;
}

/** One image, or one line. */
interface Comparison {
  name: string;
  truth?: string;
  read: string;
  boxes?: BoxScores;
}

const [CONFUSIONS, WORST] = [20, 5];
/** Characters, about 150 pages of a book. The time that an edit distance takes goes by the square of the length. */
const LONGEST_TEXT = 300_000;

function storedPages(material: Material, results: string, { name }: Item): Promise<PageReading[]> {
  return material.parse(inFolder(results, `${safeName(name)}.json`), (json) =>
    parseResult(json).pages.map((page) => {
      if (page.status === "failed")
        throw new SourceFailure("failed", `page ${page.number} failed: ${page.error.message}`);
      return page;
    }),
  );
}

async function compare(
  material: Material,
  { name, text, layout, boxes }: Item,
  pages: PageReading[],
): Promise<Comparison> {
  const found = pages.flatMap((page) => page.lines);
  let truth = text && (await material.parse(text, (content) => content));
  // Bad word boxes cost the page its box score, and not its text's.
  const withoutBoxes = (error: unknown): TrueWord[] => {
    if (!isSourceFault(error) || !(text ?? layout)) throw error;
    material.report(error.message);
    return [];
  };
  let words = boxes ? await material.parse(boxes, parseWordBoxes).catch(withoutBoxes) : [];
  if (layout) {
    await material.parse(layout, (xml) => {
      const described = parseLayout(xml);
      truth ??= described.flatMap((page) => page.lines.map((line) => line.text)).join("\n");
      if (words.length > 0 || described.length !== 1 || pages.length !== 1) return;
      words = fitToImage(described[0], pages[0])
        .flatMap((line) => line.words)
        .map(({ left, top, right, bottom }) => ({ box: [left, top, right - left, bottom - top] }));
    });
  }
  if (truth && truth.length > LONGEST_TEXT) {
    throw new SourceFailure(
      "too-large",
      `${text ?? layout}: it has more than ${LONGEST_TEXT} characters: compare it in parts`,
    );
  }
  const detected = found.flatMap((line) => line.words.map((word) => word.box));
  return { name, truth, read: found.map((line) => line.text).join("\n"), boxes: scoreBoxes(words, detected) };
}

async function gather(material: Material, inputs: string[], flags: EvalFlags): Promise<Comparison[]> {
  const settings = settingsOf(flags);
  const items = await material.list(inputs);
  if (flags.results) {
    const results = parseLocation(flags.results);
    return material.each(items, async (item) => [
      await compare(material, item, await storedPages(material, results, item)),
    ]);
  }
  const models: Models = await openModels(await readModel(material.store, flags, settings), flags.model ?? "Galley");
  if (flags.lines) {
    const found = await material.each(items, (item) => material.lines(item));
    const lines = settings.recogniser ? found : await withWriting(found, models, settings.writing);
    const read = await readKnownLines(lines, models, settings);
    return lines.map(({ name, text }, i) => ({ name, truth: text, read: read[i] }));
  }
  const progress = await startProgress();
  let done = 0;
  return material
    .each(items, async (item) => {
      progress.update(done++, items.length, "reading");
      const pages = await material.pages(
        item.image,
        async (document, number) => (await readInMode(document, number, models, settings)).reading,
      );
      return [await compare(material, item, pages)];
    })
    .finally(progress.stop);
}

export async function evaluate(inputs: string[], flags: EvalFlags): Promise<void> {
  const material = new Material(openStore());
  const comparisons = await gather(material, inputs, flags);
  if (comparisons.length === 0) throw new UsageError("there is nothing left to compare");
  const form = flags.exact ? exactForm : comparableForm;
  const texts = comparisons.flatMap(({ name, truth, read }) =>
    truth === undefined ? [] : [{ name, truth: form(truth), read: form(read) }],
  );
  const each = texts.map(({ name, truth, read }) => ({ name, ...errorRates([countErrors(truth, read)]) }));
  const located = comparisons.flatMap(({ boxes }) => boxes ?? []);
  const report = {
    compared: comparisons.length,
    text: each.length > 0 ? errorRates(each) : undefined,
    boxes: located.length > 0 ? { images: located.length, ...meanBoxScores(located) } : undefined,
    confusions: commonestConfusions(
      texts.flatMap(({ truth, read }) => differences(truth, read)),
      CONFUSIONS,
    ),
    each: each.sort((a, b) => b.characterErrors - a.characterErrors),
    problems: material.problems,
  };
  if (material.problems.length > 0) process.exitCode = EXIT.someFailed;
  if (flags.json) return console.log(JSON.stringify(report));

  const { text, boxes, confusions, problems } = report;
  console.log(
    `${counted(report.compared, flags.lines ? "line" : "image")} compared${problems.length > 0 ? `; ${problems.length} left out` : ""}`,
  );
  if (text) {
    console.log(`Character error rate: ${rate(text.cer)} (${text.characterErrors} of ${text.characters})`);
    console.log(`Word error rate: ${rate(text.wer)} (${text.wordErrors} of ${text.words})`);
  }
  if (boxes) {
    const [precision, recall, f] = [boxes.precision, boxes.recall, boxes.f].map((score) => score.toFixed(3));
    console.log(`Word boxes of ${counted(boxes.images, "image")}: precision ${precision}, recall ${recall}, f ${f}`);
  }
  const shown = (piece: string): string => piece.replaceAll(" ", "␣") || "(nothing)";
  const worst = each.filter(({ characterErrors }) => characterErrors > 0).slice(0, WORST);
  if (confusions.length > 0)
    console.log(
      plainTable(
        ["truth", "read as", "times"],
        confusions.map((c) => [shown(c.truth), shown(c.read), c.count]),
      ),
    );
  if (worst.length > 0)
    console.log(
      plainTable(
        ["most errors", "characters", "rate"],
        worst.map((one) => [one.name, one.characterErrors, rate(one.cer)]),
      ),
    );
}
