/** Fits the handwriting recogniser's confidences on writers that it was not trained on: `calibrate.ts PREPARED MODELS`. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { comparableForm, countErrors } from "#core/learn/evaluate/errors";
import { plainStrip, variedStrip } from "#core/learn/render/distort";
import { covering, fitCalibration, type JudgedWord, judgeWords } from "#core/learn/train/calibration";
import { loadModels, recogniserFor } from "#core/models/load";
import { Random } from "#core/numeric/random";
import { mean } from "#core/numeric/statistics";
import { logistic } from "#core/recognise/network/confidence";
import { TileStore } from "./tiles.ts";

/** Distorted copies stand for harder hands than those kept aside. */
const STRENGTHS = [0.9, 1.7];

const [prepared, folder] = process.argv.slice(2);
const random = new Random(1);
const recogniser = await recogniserFor(await loadModels(folder), "hand");
const tiles = await new TileStore(prepared, random).heldOut();
const geometry = recogniser.strip;
const other = (): (typeof tiles)[number]["image"] => random.pick(tiles).image;

const words: JudgedWord[] = [];
let errors = 0;
for (const { image, text, writer } of tiles) {
  const languages = recogniser.languages.filter(({ code }) => code === (writer.includes("Stanford") ? "en" : "fr"));
  const varied = STRENGTHS.map((strength) =>
    variedStrip(image, text, { geometry, strength, crowding: 0.2, other }, random),
  );
  for (const strip of [plainStrip(image, geometry), ...varied]) {
    const read = await judgeWords(strip, text, recogniser, languages);
    words.push(...read);
    errors += countErrors(
      comparableForm(text),
      comparableForm(read.map((word) => word.text).join(" ")),
    ).characterErrors;
  }
}
const calibration = covering(fitCalibration(words), words, errors);
writeFileSync(join(folder, "hand-calibration.json"), `${JSON.stringify(calibration)}\n`);
for (let tenth = 0; tenth < 10; tenth += 2) {
  const bin = words.filter(({ evidence }) => Math.floor(5 * logistic(calibration.word, evidence)) === tenth / 2);
  console.log(
    `${bin.length} words with a confidence of 0.${tenth} or a fifth more: ${mean(bin.map((word) => Number(word.errors === 0))).toFixed(2)} right`,
  );
}
