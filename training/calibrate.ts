/** Fits word confidences and error estimates on lines that the network was not trained on: `calibrate.ts MODELS`. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { closest, distance } from "fastest-levenshtein";
import { loadModels } from "#core/models/load";
import { Random } from "#core/numeric/random";
import { mean, sum } from "#core/numeric/statistics";
import { chooseSpelling } from "#core/recognise/language/correct";
import { PageLanguages } from "#core/recognise/language/page-languages";
import { decodeLine, languageOf } from "#core/recognise/line-reader";
import { type Calibration, linePosterior, logistic, wordEvidence } from "#core/recognise/network/confidence";
import type { Example } from "./lines/example.ts";
import { FaceLibrary } from "./lines/faces.ts";
import { Prose } from "./lines/prose.ts";
import { renderedExample } from "./lines/rendered.ts";
import { isHeldOut, loadScannedLines, plainExample, variedExample } from "./lines/scanned.ts";

const RENDERED = 1500;
/** Worn copies of each held-out scan. */
const COPIES = 5;
const ROUNDS = 3000;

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

const words: { evidence: number[]; errors: number; doubted: number }[] = [];
for (const { strip, text } of examples) {
  const languages = new PageLanguages(print.languages, [text]).usual;
  const frames = await print.skimming(strip, languages.find(({ script }) => script === "Latn")?.ngram);
  const decoded = decodeLine(frames, print, languages);
  // Transcribers space their punctuation as they please.
  const truths = [...text.split(" "), ...text.split(/ |(?<=\p{P})|(?=\p{P})/u)];
  for (const word of decoded) {
    const dictionary = languageOf(word.text, languages)?.dictionary;
    const spelling = chooseSpelling(word, dictionary).text;
    const isRight = truths.includes(spelling) || (/\p{P}/u.test(spelling) && text.replace(/ /g, "").includes(spelling));
    const errors = isRight ? 0 : distance(spelling, closest(spelling, truths));
    const evidence = wordEvidence({ ...word, text: spelling }, linePosterior(decoded), dictionary);
    words.push({ evidence, errors, doubted: word.text.length * (1 - word.posterior) });
  }
}

// Logistic regression, by gradient descent with momentum.
const weights = words[0].evidence.map(() => 0);
const velocity = weights.map(() => 0);
for (let round = 0; round < ROUNDS; round++) {
  for (const { evidence, errors } of words.filter((_, i) => i % 10 === round % 10)) {
    const miss = (Number(errors === 0) - logistic(weights, evidence)) / (words.length / 10);
    for (const [i, value] of evidence.entries()) velocity[i] += miss * value;
  }
  for (const i of weights.keys()) {
    weights[i] += 0.1 * (1 - round / ROUNDS) * velocity[i];
    velocity[i] *= 0.9;
  }
}

// Least squares, over the wrong words.
const wrong = words.filter((word) => word.errors > 0);
const [doubted, errors] = [mean(wrong.map((word) => word.doubted)), mean(wrong.map((word) => word.errors))];
const share =
  sum(wrong.map((word) => (word.doubted - doubted) * word.errors)) /
  sum(wrong.map((word) => (word.doubted - doubted) ** 2));
const short = (value: number): number => Number(value.toPrecision(4));
const calibration: Calibration = { word: weights.map(short), errors: [short(errors - share * doubted), short(share)] };
writeFileSync(join(folder, "calibration.json"), `${JSON.stringify(calibration)}\n`);

for (const [low, high] of [
  [0, 0.3],
  [0.3, 0.6],
  [0.6, 0.9],
  [0.9, 0.98],
  [0.98, 1],
]) {
  const bin = words
    .map((word) => ({ ...word, chance: logistic(weights, word.evidence) }))
    .filter(({ chance }) => chance > low && chance <= high);
  const right = mean(bin.map((word) => Number(word.errors === 0)));
  console.log(
    `${bin.length} words with mean confidence ${mean(bin.map((word) => word.chance)).toFixed(3)}: ${right.toFixed(3)} right`,
  );
}
