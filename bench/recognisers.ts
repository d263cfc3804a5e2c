/** The recognisers and decoders side by side on transcribed pages: `recognisers.ts CORPUS [PAGES_OF_EACH_SET]`. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openDocument } from "@galley/formats/decode";
import { pairTranscriptions } from "@galley/formats/truth";
import { comparableForm, countErrors, type Errors, errorRates } from "#core/learn/evaluate/errors";
import { loadModels } from "#core/models/load";
import { readPage } from "#core/read-page";
import type { RecogniserSettings } from "#core/settings";

const SETTINGS: Record<string, RecogniserSettings> = {
  hybrid: {},
  "hybrid, elimination": { decoder: "elimination" },
  "hybrid, Bayes": { decoder: "bayes" },
  cells: { recogniser: "cells" },
  slices: { recogniser: "slices" },
};

const [corpus, most = "Infinity"] = process.argv.slice(2);
const models = await loadModels("models");
const names = Object.keys(SETTINGS);
const seconds = names.map(() => 0);
const row = (cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
let pages = 0;

row(["Set", ...names]);
row(["", ...names].map(() => "---"));
for (const set of readdirSync(join(corpus, "pages"))) {
  const folder = join(corpus, "pages", set);
  const errors: Errors[][] = names.map(() => []);
  for (const { image, text = "" } of pairTranscriptions(readdirSync(folder)).pairs.slice(0, Number(most))) {
    const truth = comparableForm(readFileSync(join(folder, text), "utf8"));
    const document = await openDocument(readFileSync(join(folder, image)));
    const scan = await document.page(1);
    for (const [i, name] of names.entries()) {
      const start = process.cpuUsage();
      const { lines } = await readPage(scan.image, models, SETTINGS[name]);
      const { user, system } = process.cpuUsage(start);
      seconds[i] += (user + system) / 1e6;
      errors[i].push(countErrors(truth, comparableForm(lines.map((line) => line.text).join("\n"))));
    }
    document.close();
    pages++;
  }
  row([set, ...errors.map((all) => `${(100 * errorRates(all).cer).toFixed(2)}%`)]);
}
row(["CPU seconds a page, less decoding", ...seconds.map((total) => (total / pages).toFixed(2))]);
