/**
 * Fits the classifiers behind verification, the audit and `estimatedCer` to the shipped recognisers.
 * Usage: tsx training/audit.ts CORPUS CLONES [GENERATED_PAGES]
 * Pages are read with the classifiers as they stand, so after a large change run it twice.
 */
import { writeFileSync } from "node:fs";
import { loadModels } from "#core/models/load";
import { type Classifier, logit, predict } from "#core/numeric/classifier";
import { Random } from "#core/numeric/random";
import { fit, type Labelled, report } from "./audit/fit.ts";
import { generatedPages, scannedPages } from "./audit/pages.ts";
import { type Samples, samplesOf } from "./audit/samples.ts";

const [corpus, clones, generated = "500"] = process.argv.slice(2);
const random = new Random(1);

/** All that the second judgement of a patch sees. */
const COMPANY = [
  "alone",
  "writingNear",
  "otherNear",
  "writingOnPage",
  "otherOnPage",
  "blocks",
  "isFaint",
  "wordsOnPage",
  "wordsNear",
];

function save(folder: string, classifiers: Record<string, Classifier>): void {
  writeFileSync(`packages/core/src/${folder}/classifiers.json`, `${JSON.stringify(classifiers)}\n`);
}

const models = await loadModels("models");
const all: Record<keyof Samples, Labelled[]> = { text: [], writing: [], picture: [], characters: [], errors: [] };
let count = 0;
for (const pages of [scannedPages(clones), generatedPages(corpus, Number(generated))]) {
  for await (const page of pages) {
    const about = { origin: page.origin, heldOut: ++count % 10 === 0 };
    for (const [kind, samples] of Object.entries(await samplesOf(page, models, random)))
      for (const sample of samples) all[kind as keyof Samples].push({ ...sample, ...about });
  }
}

function fitted(
  name: string,
  samples: Labelled[],
  hidden: number,
  networks: number,
  steps: number,
  features = Object.keys(samples[0].features),
): Classifier {
  const classifier = fit(samples, features, hidden, networks, steps);
  report(name, classifier, samples);
  return classifier;
}

// A line's own features come first, and the first of the page's ends them.
const names = Object.keys(all.text[0].features);
const alone = fitted("text alone", all.text, 10, 2, 300_000, names.slice(0, names.indexOf("textOnPage")));
for (const { features } of all.text) features.alone = logit(predict(alone, features));
save("verify", { alone, inContext: fitted("text in context", all.text, 10, 3, 300_000) });
const patchNames = Object.keys(all.writing[0].features);
const patchAlone = fitted(
  "writing alone",
  all.writing,
  12,
  2,
  700_000,
  patchNames.slice(0, patchNames.indexOf("alone")),
);
for (const { features } of all.writing) features.alone = logit(predict(patchAlone, features));
save("audit", {
  alone: patchAlone,
  inContext: fitted("writing in context", all.writing, 6, 2, 300_000, COMPANY),
  picture: fitted("picture", all.picture, 12, 1, 400_000),
  characters: fitted("characters", all.characters, 10, 1, 400_000),
});
save("report", { errors: fitted("errors", all.errors, 4, 2, 1_000_000) });
