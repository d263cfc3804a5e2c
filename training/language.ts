/** Learns the n-grams and dictionaries: `language.ts CORPUS MODELS`. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { SEQUENCES } from "#core/learn/adapt/language";
import { trainDictionary, trainNgram } from "#core/learn/train/ngram";
import { foldText } from "#core/recognise/alphabet";
import { Ngram } from "#core/recognise/language/ngram";
import { LANGUAGES, readProse } from "./lines/prose.ts";
import { CACHE, isHeldOut, loadScannedLines } from "./lines/scanned.ts";

/** Nats a character. A transcribed line joins the language that it fits best, if it fits that well. */
const FITS = 3.3;

const [corpus, models] = process.argv.slice(2);
const texts = LANGUAGES.map((language) => foldText(readProse(corpus, language).replace(/_/g, "").replace(/--/g, "—")));

// The transcriptions add what novels lack: old spellings, figures, abbreviations and hyphens at the ends of lines.
const rough = texts.map((text) => new Ngram(trainNgram(text.slice(0, 500_000), SEQUENCES / 4)));
const transcribed: string[][] = texts.map(() => []);
for (const text of new Set(
  (await loadScannedLines(corpus, CACHE)).filter((line) => !isHeldOut(line)).map((line) => line.text),
)) {
  const costs = rough.map((ngram) => ngram.meanCost(text.replace(/\P{L}+/gu, " ")));
  if (Math.min(...costs) < FITS) transcribed[costs.indexOf(Math.min(...costs))].push(text);
}

LANGUAGES.forEach((language, i) => {
  const lines = transcribed[i].join(" ");
  // Twice, since they are fewer than the novels and nearer to what archives hold.
  writeFileSync(join(models, `${language}.ngram`), trainNgram(`${texts[i]} ${lines} ${lines}`, SEQUENCES));
  const wholeWords = transcribed[i].map((line) => line.split(" ").slice(1, -1).join(" ")).join(" ");
  writeFileSync(join(models, `${language}.words`), trainDictionary(`${texts[i]} ${wholeWords}`, 1));
  console.log(`${language}: ${texts[i].length} characters of prose, ${lines.length} of transcriptions`);
});
