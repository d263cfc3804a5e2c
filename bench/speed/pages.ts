/** Galley beside Tesseract on sets of real scans: errors, CPU time and memory. */
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseResult, type ReadPage } from "@galley/formats/result";
import { comparableForm, countErrors, errorRates } from "#core/learn/evaluate/errors";
import { mean, sum } from "#core/numeric/statistics";
import { stageMegabytes } from "./stages.ts";
import { freshFolder, galley, printHeader, printRow, tesseract } from "./usage.ts";

const TESSERACT_LANGUAGES: Record<string, string> = { en: "eng", fr: "fra", de: "deu", es: "spa", it: "ita" };
const truthPath = (image: string): string => image.replace(/\.\w+$/, ".gt.txt");
const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

export function scansIn(folder: string): string[] {
  const images = readdirSync(folder).filter((name) => !name.includes(".gt."));
  return images
    .map((name) => join(folder, name))
    .filter((path) => truthPath(path) !== path && existsSync(truthPath(path)));
}

export function scansUnder(folder: string): string[] {
  return readdirSync(folder).flatMap((set) => scansIn(join(folder, set)));
}

/** Words found in any order, as a search index sees a page. */
function wordF1(truths: string[], texts: string[]): number {
  let [found, all] = [0, 0];
  for (const [i, truth] of truths.entries()) {
    const [wanted, given] = [truth, texts[i]].map((text): string[] => text.match(/[\p{L}\d]+/gu) ?? []);
    const left = new Map<string, number>();
    for (const word of wanted) left.set(word, (left.get(word) ?? 0) + 1);
    for (const word of given) {
      found += Number((left.get(word) ?? 0) > 0);
      left.set(word, (left.get(word) ?? 0) - 1);
    }
    all += wanted.length + given.length;
  }
  return (2 * found) / all;
}

/** Spearman's coefficient, with tied values sharing their mean rank. */
function rankCorrelation(first: number[], second: number[]): number {
  const [a, b] = [first, second].map((values) =>
    values.map((value) => sum(values.map((other) => Math.sign(value - other)))),
  );
  const dot = (u: number[], v: number[]): number => sum(u.map((value, i) => value * v[i]));
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** Tesseract is told each page's language, and reads all the pages of one language in one process. */
async function readWithPeer(
  scans: string[],
  languages: string[],
): Promise<{ texts: string[]; cpu: number; megabytes: number }> {
  const peer = { texts: scans.map(() => ""), cpu: 0, megabytes: 0 };
  for (const language of new Set(languages)) {
    const chosen = [...scans.keys()].filter((i) => languages[i] === language);
    const list = join(freshFolder(), "scans.txt");
    writeFileSync(list, chosen.map((i) => `${scans[i]}\n`).join(""));
    const { stdout, cpu, megabytes } = await tesseract(list, language);
    const texts = stdout.split("\f");
    for (const [place, i] of chosen.entries()) peer.texts[i] = texts[place];
    peer.cpu += cpu;
    peer.megabytes = Math.max(peer.megabytes, megabytes);
  }
  return peer;
}

/** @param folder Holds a folder for each set: images, each with its text in NAME.gt.txt. */
export async function comparePages(folder: string): Promise<void> {
  printHeader(
    "Real scans (Galley / Tesseract)",
    "Set",
    "Pages",
    "Character errors",
    "Word F1",
    "CPU seconds",
    "CPU share",
    "Peak MB",
  );
  const sets: { ours: number; theirs: number; errorRatio: number }[] = [];
  const all: { page: ReadPage; wer: number }[] = [];
  for (const set of readdirSync(folder)) {
    const scans = scansIn(join(folder, set));
    const out = freshFolder();
    const ours = await galley(["ocr", ...scans, "--out", out]);
    const stored = (scan: string, ending: string): string =>
      readFileSync(join(out, scan.slice(scan.lastIndexOf("/")) + ending), "utf8");
    const pages = scans.map((scan) => parseResult(stored(scan, ".json")).pages[0] as ReadPage);
    const languages = pages.map(({ language }) =>
      set.startsWith("fraktur") ? "Fraktur" : TESSERACT_LANGUAGES[language ?? "en"],
    );
    const theirs = await readWithPeer(scans, languages);

    const truths = scans.map((scan) => comparableForm(readFileSync(truthPath(scan), "utf8")));
    const readings = [scans.map((scan) => stored(scan, ".txt")), theirs.texts].map((texts) =>
      texts.map(comparableForm),
    );
    const errors = readings.map((texts) => texts.map((text, i) => countErrors(truths[i], text)));
    const cers = errors.map((each) => errorRates(each).cer);
    all.push(...pages.map((page, i) => ({ page, wer: errorRates([errors[0][i]]).wer })));
    sets.push({ ours: ours.cpu, theirs: theirs.cpu, errorRatio: cers[0] / cers[1] });
    const both = (show: (usage: { cpu: number; megabytes: number }) => string): string =>
      `${show(ours)} / ${show(theirs)}`;
    const f1 = readings.map((texts) => percent(wordF1(truths, texts)));
    const cost = [
      both(({ cpu }) => cpu.toFixed(1)),
      (ours.cpu / theirs.cpu).toFixed(2),
      both(({ megabytes }) => megabytes.toFixed(0)),
    ];
    printRow(set, scans.length, cers.map(percent).join(" / "), f1.join(" / "), ...cost);
  }

  const [ours, theirs] = [sum(sets.map((set) => set.ours)), sum(sets.map((set) => set.theirs))];
  const coreHours = (seconds: number): string => ((seconds / all.length / 3600) * 1e6).toFixed(0);
  console.log(
    `\nErrors: ${Math.exp(mean(sets.map((set) => Math.log(set.errorRatio)))).toFixed(2)} of Tesseract's (geometric mean over the sets)`,
  );
  console.log(`CPU: ${ours.toFixed(1)} s against ${theirs.toFixed(1)} s, or ${(ours / theirs).toFixed(3)}`);
  console.log(`A million such pages: ${coreHours(ours)} core-hours against ${coreHours(theirs)}`);
  const correlation = rankCorrelation(
    all.map(({ page }) => page.estimatedCer),
    all.map(({ wer }) => wer),
  );
  console.log(`Rank correlation of estimatedCer with the word error rate: ${correlation.toFixed(2)}`);
  const megabytes = await stageMegabytes(scansUnder(folder));
  printHeader("Stages", "Stage", "Elapsed ms a page", "MB, at most");
  for (const stage of ["decode", "regions", "lines", "layout", "recognise"] as const) {
    printRow(
      stage,
      mean(all.map(({ page }) => page.diagnostics.milliseconds[stage])).toFixed(1),
      megabytes[stage].toFixed(0),
    );
  }
}
