/** Fits the classifier that tells handwritten patches from the others that print leaves: `suspect.ts CORPUS CLONES PREPARED [MODELS]`. */
import { writeFileSync } from "node:fs";
import { candidatesOf, handFeatures } from "#core/handwriting/suspect";
import { rescale } from "#core/image/band";
import type { GreyImage } from "#core/image/grey";
import { mapRect } from "#core/learn/generate/canvas";
import { heightAt } from "#core/lines/baseline";
import { loadModels } from "#core/models/load";
import { Random } from "#core/numeric/random";
import { layoutOf } from "#core/prepare/page-layout";
import { prepare } from "#core/prepare/polarity";
import { overlap, type Rect, scaled } from "#core/regions/boxes";
import { Stopwatch } from "#core/report/stopwatch";
import { transcribe } from "#core/transcribe";
import { fit, type Labelled, report } from "../audit/fit.ts";
import { generatedPages, type KnownPage, scannedPages } from "../audit/pages.ts";
import { renderForm } from "../baselines/forms.ts";
import type { MarkedLine } from "../baselines/page.ts";
import { decodePage } from "./decode.ts";
import { measureLines } from "./measure.ts";
import { Phrases } from "./phrases.ts";
import { HANDS, pagesOf } from "./sources.ts";
import { TileStore } from "./tiles.ts";

const [FORMS, GENERATED] = [48, 50];
/** The share of each collection's pages. Those of Stanford are signed typescripts and letters under letterheads. */
const SHARE = 0.012;
/** What tells a whole page of handwriting from one of print would not find a signature. */
const OF_THE_PAGE = /OnPage$/;

const [corpus, clones, prepared, folder = "models"] = process.argv.slice(2);
const models = await loadModels(folder);
const random = new Random(1);
const samples: Labelled[] = [];
let count = 0;

const crosses = (box: Rect, { middle, size }: MarkedLine): boolean => {
  const y = heightAt(middle, (box.left + box.right) / 2);
  return (
    overlap(box.left, box.right, middle[0][0], middle[middle.length - 1][0]) > 0 &&
    overlap(box.top, box.bottom, y - size, y + size) > 0
  );
};

async function sample(
  image: GreyImage,
  origin: KnownPage["origin"],
  lines: MarkedLine[] = [],
  scale = 1,
  isScan = true,
): Promise<void> {
  const page = await prepare({ image, toSupplied: (x, y) => [x, y] }, models, new Stopwatch());
  const { firstReading, patchesOf } = await transcribe(page, layoutOf(page.groups), models, { writing: "print" });
  const patches = candidatesOf(patchesOf(firstReading));
  const heldOut = ++count % 8 === 0;
  for (const patch of patches) {
    const box = scaled(mapRect(patch, page.view.toSupplied), 1 / scale);
    const target = Number(lines.some((line) => line.kind === "hand" && crosses(box, line)));
    // Ink between handwritten lines is their loops, or writing that nobody transcribed.
    if (isScan && origin === "hand" && !target && !lines.some((line) => line.kind === "print" && crosses(box, line)))
      continue;
    const weight = (Math.sqrt(Math.min(30, 1 + patch.blocks / 20)) * (target ? 1 : 2)) / Math.sqrt(patches.length);
    samples.push({ features: handFeatures(patch), target, weight, origin, heldOut });
  }
}

for (const source of HANDS.filter(({ repository }) => !/kurrent|lectaurep/.test(repository))) {
  for (const page of pagesOf(clones, { ...source, share: source.repository.includes("Stanford") ? 1 : SHARE })) {
    const image = await decodePage(page);
    if (!image) continue;
    const lines = measureLines(page, image).filter(({ level }) => level);
    const marked = lines.map(
      ({ baseline, size, printed }): MarkedLine => ({
        middle: baseline.map(([x, y]) => [x, y - size / 2]),
        size,
        kind: printed ? "print" : "hand",
      }),
    );
    const scale = Math.min(1.5, 2200 / Math.max(image.width, image.height));
    await sample(rescale(image, scale), "hand", marked, scale);
  }
}
const [phrases, tiles] = [new Phrases(prepared), new TileStore(prepared, random)];
for (let i = 0; i < FORMS; i++) {
  await tiles.grow();
  const { image, lines } = renderForm(
    phrases,
    tiles,
    random,
    i % 3 ? ["text", "text", "heading", "signature"] : undefined,
  );
  await sample(image, "hand", lines, 1, false);
}
let taken = 0;
for await (const { image, origin } of scannedPages(clones))
  if (origin === "print" && taken++ % 3 === 0) await sample(image, origin);
for await (const { image, origin } of generatedPages(corpus, GENERATED)) await sample(image, origin);

const handwritten = fit(
  samples,
  Object.keys(samples[0].features).filter((name) => !OF_THE_PAGE.test(name)),
  10,
  2,
  300_000,
);
report("handwritten", handwritten, samples);
writeFileSync("packages/core/src/handwriting/classifiers.json", `${JSON.stringify({ handwritten })}\n`);
