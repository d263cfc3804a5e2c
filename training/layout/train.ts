/**
 * Learns the decisions of arranging, and scores them on the pages kept out:
 * `npm run train:layout -- CLONES CORPUS [MODEL]`. With `--score` it only scores the shipped ones.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { openDocument } from "@galley/formats/decode";
import { layoutModel, openLayoutModel } from "#core/arrange/model";
import { picturesOf } from "#core/audit/audit";
import { loadModels } from "#core/models/load";
import { Random } from "#core/numeric/random";
import { layoutOf } from "#core/prepare/page-layout";
import { prepare } from "#core/prepare/polarity";
import { Stopwatch } from "#core/report/stopwatch";
import type { Point } from "#core/result";
import { transcribe } from "#core/transcribe";
import { fitLayoutModel } from "./fit.ts";
import { generatedPage } from "./generated.ts";
import { Score } from "./measure.ts";
import { earlyPrint, type Found } from "./scanned.ts";
import { newspapers } from "./transcribed.ts";

const GENERATED = { trained: 2800, keptOut: 300 };
const TEXT_BYTES = 1.5e6;

const { positionals, values } = parseArgs({ allowPositionals: true, options: { score: { type: "boolean" } } });
const [clones, corpus, folder = "models"] = positionals;
if (!corpus) throw new Error("give the folder of clones, and the corpus");
const models = await loadModels(folder);

async function find(scan: string): Promise<Found> {
  const document = await openDocument(readFileSync(scan));
  const { image, width, height } = await document.page(1);
  document.close();
  const toSupplied = (x: number, y: number): Point => [(x * width) / image.width, (y * height) / image.height];
  const page = await prepare({ image, toSupplied }, models, new Stopwatch());
  const layout = layoutOf(page.groups);
  const { lines, patchesOf } = await transcribe(page, layout, models, {});
  return {
    lines: lines.filter(({ turn }) => turn === 0),
    layout: { ...layout, pictures: picturesOf(patchesOf(lines), layout.xHeight) },
    affine: [
      [0, 0],
      [1, 0],
      [0, 1],
    ].map(([x, y]) => page.view.toSupplied(x, y)),
  };
}

const real = [...(await earlyPrint(clones, ".cache/layout", find)), ...newspapers(clones)];
const texts = ["en", "en", "fr", "de"].map((code) => {
  const text = gunzipSync(readFileSync(join(corpus, "text", `${code}.txt.gz`))).toString();
  return text
    .slice(0, TEXT_BYTES)
    .split("\n")
    .filter((paragraph) => paragraph.length > 40);
});
const random = new Random(5);
const generated = Array.from({ length: GENERATED.keptOut + (values.score ? 0 : GENERATED.trained) }, (_, i) => {
  return { ...generatedPage(random, random.pick(texts)), isKeptOut: i < GENERATED.keptOut };
});
const pages = [...real, ...generated];

let model = layoutModel;
if (!values.score) {
  const forests = fitLayoutModel(pages.filter((page) => !page.isKeptOut));
  writeFileSync("packages/core/src/arrange/model.json", `${JSON.stringify(forests, null, 2)}\n`);
  model = openLayoutModel(forests);
}
const scores: Record<string, Score> = {};
for (const page of pages.filter(({ isKeptOut }) => isKeptOut)) {
  scores[page.source] ??= new Score();
  scores[page.source].add(page, model);
}
for (const [source, score] of Object.entries(scores)) console.log(`${source}: ${score}`);
