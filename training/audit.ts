/**
 * Fits the classifiers behind verification, the audit and `estimatedCer` to the shipped recognisers.
 * Usage: tsx training/audit.ts CORPUS CLONES [MODEL] [GENERATED_PAGES]
 * Pages are read with the classifiers as they stand, so after a large change run it twice.
 */
import { writeFileSync } from "node:fs";
import { loadModels } from "#core/models/load";
import { type Classifier, logit, predict } from "#core/numeric/classifier";
import { Random } from "#core/numeric/random";
import { fit, type Labelled, report } from "./audit/fit.ts";
import { generatedPages, scannedPages } from "./audit/pages.ts";
import { type Samples, samplesOf } from "./audit/samples.ts";

type Paged = Labelled & { page: number };

const [corpus, clones, model = "models", generated = "500"] = process.argv.slice(2);
const random = new Random(1);

function save(folder: string, classifiers: Record<string, Classifier>): void {
  writeFileSync(`packages/core/src/${folder}/classifiers.json`, `${JSON.stringify(classifiers)}\n`);
}

const models = await loadModels(model);
const all: Record<keyof Samples, Paged[]> = { text: [], writing: [], picture: [], characters: [], errors: [] };
let count = 0;
for (const pages of [scannedPages(clones), generatedPages(corpus, Number(generated))]) {
  for await (const page of pages) {
    const about = { origin: page.origin, page: ++count, heldOut: count % 10 === 0 };
    for (const [kind, samples] of Object.entries(await samplesOf(page, models, random)))
      for (const sample of samples) all[kind as keyof Samples].push({ ...sample, ...about });
  }
}

function fitted(name: string, samples: Labelled[], hidden: number, networks: number, steps: number): Classifier {
  const classifier = fit(samples, Object.keys(samples[0].features), hidden, networks, steps);
  report(name, classifier, samples);
  return classifier;
}

/**
 * The first of two stages, on the features that come before `end`. It is the mean of two networks, each fitted on half
 * the pages, so that the second stage can learn from scores of samples that their network never saw.
 */
function firstStage(name: string, samples: Paged[], end: string, hidden: number, steps: number): Classifier {
  const names = Object.keys(samples[0].features);
  const features = names.slice(0, names.indexOf(end));
  const halves = [0, 1].map((half) =>
    fit(
      samples.filter(({ page }) => (page >> 1) % 2 === half),
      features,
      hidden,
      1,
      steps,
    ),
  );
  const units = halves.flatMap((half) => half.units.map((unit) => unit.with(-1, unit[unit.length - 1] / 2)));
  report(name, { features, units }, samples);
  for (const sample of samples)
    sample.features.alone = logit(predict(halves[1 - ((sample.page >> 1) % 2)], sample.features));
  return { features, units };
}

save("verify", {
  alone: firstStage("text alone", all.text, "textOnPage", 10, 200_000),
  inContext: fitted("text in context", all.text, 10, 3, 250_000),
});
save("audit", {
  alone: firstStage("writing alone", all.writing, "alone", 12, 400_000),
  inContext: fitted("writing in context", all.writing, 10, 3, 400_000),
  picture: fitted("picture", all.picture, 10, 1, 300_000),
  characters: fitted("characters", all.characters, 10, 1, 400_000),
});
save("report", { errors: fitted("errors", all.errors, 4, 2, 1_000_000) });
