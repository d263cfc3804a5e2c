/** Fits word confidences and error estimates on lines that the network was not trained on: `calibrate.ts MODELS`. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fitCalibration, type JudgedWord, judgeWords } from "#core/learn/train/calibration";
import { loadModels } from "#core/models/load";
import { Random } from "#core/numeric/random";
import { mean } from "#core/numeric/statistics";
import { PageLanguages } from "#core/recognise/language/page-languages";
import { logistic } from "#core/recognise/network/confidence";
import type { Example } from "./lines/example.ts";
import { FaceLibrary } from "./lines/faces.ts";
import { Prose } from "./lines/prose.ts";
import { renderedExample } from "./lines/rendered.ts";
import { isHeldOut, loadScannedLines, plainExample, variedExample } from "./lines/scanned.ts";

const RENDERED = 1500;
/** Worn copies of each held-out scan. */
const COPIES = 5;

const [folder] = process.argv.slice(2);
const random = new Random(-1);
const { print } = await loadModels(folder);
const scans = (await loadScannedLines()).filter(isHeldOut);
const [prose, faces] = [new Prose(), new FaceLibrary()];
const examples: Example[] = [
  ...scans.flatMap((line) => [
    plainExample(line),
    ...Array.from({ length: COPIES }, () => variedExample(line, random)),
  ]),
  ...Array.from({ length: RENDERED }, () => renderedExample(prose, faces, random)),
];

const words: JudgedWord[] = [];
for (const { strip, text } of examples)
  words.push(...(await judgeWords(strip, text, print, new PageLanguages(print.languages, [text]).usual)));
const calibration = fitCalibration(words);
writeFileSync(join(folder, "calibration.json"), `${JSON.stringify(calibration)}\n`);

for (const [low, high] of [
  [0, 0.3],
  [0.3, 0.6],
  [0.6, 0.9],
  [0.9, 0.98],
  [0.98, 1],
]) {
  const bin = words
    .map((word) => ({ ...word, chance: logistic(calibration.word, word.evidence) }))
    .filter(({ chance }) => chance > low && chance <= high);
  const right = mean(bin.map((word) => Number(word.errors === 0)));
  console.log(
    `${bin.length} words with mean confidence ${mean(bin.map((word) => word.chance)).toFixed(3)}: ${right.toFixed(3)} right`,
  );
}
