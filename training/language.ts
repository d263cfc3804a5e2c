/** Learns the n-grams and dictionaries: `language.ts MODELS`. */
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SEQUENCES } from "#core/learn/adapt/language";
import { trainDictionary, trainNgram } from "#core/learn/train/ngram";
import type { LanguageEntry } from "#core/models/load";
import { Random } from "#core/numeric/random";
import { foldText } from "#core/recognise/alphabet";
import { Ngram } from "#core/recognise/language/ngram";
import { scriptOf, wordsIn } from "#core/recognise/language/scripts";
import { figure } from "./lines/figures.ts";
import { isHeldOut, scannedTexts, setOf } from "./lines/scanned.ts";
import { PREPARED, readText } from "./prepare/folder.ts";

/** Photographs are verified with the first five. */
const CODES = "en fr de es it la pt nl pl cs hu ro sl sv da fi tr ru ru-old uk sr el grc fr-early de-early".split(" ");
/** Spellings that are learnt from the transcriptions of a set, with some of the modern language's prose. */
const EARLY: Record<string, string> = { "fr-early": "early-fr", "de-early": "early-de" };
const MODERN_PROSE = 250_000;
/** Nats a character. A transcribed line joins the language that it fits best, if it fits that well. */
const FITS = 3.3;
/** Nats a character that misreadings, names and another kind of text add to the cost of unseen prose. */
const LEEWAY = 0.6;
/** The short n-grams keep this many sequences, of this many characters of text. */
const SHORT = { sequences: 2500, text: 200_000 };
/** One word in this many is followed by a figure, code or numeral, so that the n-gram has a fair price for them. */
const FIGURE_EVERY = 70;

const [models] = process.argv.slice(2);
const random = new Random(1);
const tagOf = (code: string): string => code.split("-")[0];
const proseOf = (code: string): string =>
  EARLY[code] ? readText(`text/${tagOf(code)}`).slice(0, MODERN_PROSE) : readText(`text/${code}`);

// The transcriptions add what novels lack: old spellings, figures, abbreviations and hyphens at the ends of lines.
const transcribed = new Map(CODES.map((code) => [code, new Set<string>()]));
const heldOut = new Map(Object.keys(EARLY).map((code) => [code, ""]));
const rough = ["en", "fr", "de", "es", "it", "la", "pl", "cs", "hu", "da", "ru-old", "grc"].map((code) => ({
  code,
  ngram: new Ngram(trainNgram(proseOf(code).slice(0, 300_000), SEQUENCES / 4)),
}));
for (const line of scannedTexts()) {
  const words = wordsIn(line.text, scriptOf(line.text) ?? "Latn");
  const costs = rough.map(({ ngram }) => ngram.meanCost(words));
  const best = rough[costs.indexOf(Math.min(...costs))]?.code;
  const early = best === "la" ? undefined : Object.keys(EARLY).find((code) => EARLY[code] === setOf(line));
  if (isHeldOut(line) && early) heldOut.set(early, `${heldOut.get(early)} ${line.text}`);
  if (isHeldOut(line)) continue;
  if (early || Math.min(...costs) < FITS) transcribed.get(early ?? best)?.add(line.text);
  // The books of the 17th and 18th centuries are half way between the two spellings.
  if (best === "fr" && /^fr-1[78]th/.test(line.name)) transcribed.get("fr-early")?.add(line.text);
}

const entries: Record<string, LanguageEntry> = {};
for (const code of CODES) {
  const prose = proseOf(code);
  const script = scriptOf(prose.slice(0, 2000)) ?? "Latn";
  const lines = [...(transcribed.get(code) ?? [])];
  const listed = existsSync(join(PREPARED, `text/${code}.words.br`)) ? readText(`text/${code}.words`) : "";
  const words = prose.split(" ");
  const plainWord = (): string => random.pick(words).replace(/\P{L}/gu, "");
  const figured = words.map((word, i) =>
    i % FIGURE_EVERY === 0 ? `${word} ${foldText(figure(plainWord, random))}` : word,
  );
  // The lines twice, since they are fewer than the novels and nearer to what archives hold.
  const ngram = trainNgram([...figured, ...lines, ...lines, listed.slice(0, prose.length)].join(" "), SEQUENCES);
  writeFileSync(join(models, `${code}.ngram`), ngram);
  const wholeWords = lines.map((line) => line.split(" ").slice(1, -1).join(" ")).join(" ");
  writeFileSync(join(models, `${code}.words`), trainDictionary(`${prose} ${wholeWords} ${listed}`, 1));
  const typical = wordsIn(EARLY[code] ? lines.join(" ") : prose, script).split(" ");
  const stride = Math.ceil((6 * typical.length) / SHORT.text);
  const spread = typical.filter((_, i) => (i >> 5) % stride === 0).join(" ");
  writeFileSync(join(models, `${code}-short.ngram`), trainNgram(spread, SHORT.sequences));
  const cost = new Ngram(ngram).meanCost(wordsIn(heldOut.get(code) ?? readText(`text/${code}.unseen`), script));
  entries[code] = { tag: tagOf(code), script, nativeCost: Number((cost + LEEWAY).toFixed(2)) };
  console.log(
    `${code}: ${prose.length} characters of prose, ${lines.length} lines; ${cost.toFixed(2)} nats on unseen text`,
  );
}
writeFileSync(join(models, "languages.json"), `${JSON.stringify(entries)}\n`);
