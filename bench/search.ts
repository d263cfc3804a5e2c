/**
 * What the energy search, and the rules before and after it, add on transcribed pages: `search.ts CORPUS [PAGES_OF_EACH_SET]`.
 * Each variant is the core, bundled with one part replaced, so that the product needs no switches.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { openDocument } from "@galley/formats/decode";
import { pairTranscriptions } from "@galley/formats/truth";
import { build } from "esbuild";
import type { GreyImage } from "#core/image/grey";
import { comparableForm, countErrors, type Errors, errorRates } from "#core/learn/evaluate/errors";
import type { loadModels } from "#core/models/load";
import { mean } from "#core/numeric/statistics";
import type { readPage } from "#core/read-page";

type Edit = [file: string, from: string, to: string];

/** Every trial move is taken as a gain, and each letter keeps only its nearest permitted neighbour. */
const NEAREST: Edit[] = [
  ["lines/graph.ts", "export const NEIGHBOURS = 3", "export const NEIGHBOURS = 1"],
  ["lines/energy.ts", "return this.score(members, count);", "return 0;"],
  ["lines/energy.ts", "this.costs.heightRatio.at(heightRatio(this.regions, from[edge], to[edge]))", "-1"],
  ["lines/energy.ts", "this.costs.centroidAngle.at(Math.abs(inclinations[edge] - inclinations[next]))", "0"],
  ["lines/energy.ts", " + this.score(three, 3)", ""],
  ["lines/search.ts", "if (passes > 2) prune(", "if (false) prune("],
];
const NO_GATES: Edit[] = [
  ["lines/graph.ts", "MOST_HEIGHT_RATIO * Math.min(height, other)", "Infinity"],
  ["lines/graph.ts", ">= 0.5 * Math.min(height, other)", "> -Infinity"],
];
const NO_JOIN: Edit[] = [
  [
    "lines/join.ts",
    "const following = (line: LetterRow): number => {",
    "const following = (line: LetterRow): number => { return -1;",
  ],
];

const VARIANTS: Record<string, Edit[]> = {
  "As shipped": [],
  "Nearest neighbour in place of the search": NEAREST,
  "No gates": NO_GATES,
  "No join": NO_JOIN,
};

async function coreWith(
  name: string,
  edits: Edit[],
): Promise<{ readPage: typeof readPage; loadModels: typeof loadModels }> {
  const outfile = resolve(".cache/search", `${name.replace(/\W/g, "")}.mjs`);
  const edited = (path: string): string =>
    edits.reduce(
      (text, [file, from, to]) => {
        if (!path.endsWith(file)) return text;
        if (!text.includes(from)) throw new Error(`${file} no longer has: ${from}`);
        return text.replace(from, to);
      },
      readFileSync(path, "utf8"),
    );
  await build({
    stdin: { contents: 'export * from "#core/read-page"; export * from "#core/models/load";', resolveDir: "." },
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    logLevel: "error",
    plugins: [
      { name, setup: (on) => on.onLoad({ filter: /\.ts$/ }, ({ path }) => ({ contents: edited(path), loader: "ts" })) },
    ],
  });
  return import(pathToFileURL(outfile).href);
}

const [corpus, most = "Infinity"] = process.argv.slice(2);
const sets: { image: GreyImage; truth: string }[][] = [];
for (const set of readdirSync(join(corpus, "pages"))) {
  const folder = join(corpus, "pages", set);
  const pages = sets[sets.push([]) - 1];
  for (const { image, text = "" } of pairTranscriptions(readdirSync(folder)).pairs.slice(0, Number(most))) {
    const scan = await (await openDocument(readFileSync(join(folder, image)))).page(1);
    pages.push({ image: scan.image, truth: comparableForm(readFileSync(join(folder, text), "utf8")) });
  }
}

let shipped: number[] | undefined;
console.log("| Variant | Errors against the shipped core | CPU seconds |\n| --- | --- | --- |");
for (const [name, edits] of Object.entries(VARIANTS)) {
  const core = await coreWith(name, edits);
  const models = await core.loadModels("models");
  const start = process.cpuUsage();
  const rates: number[] = [];
  for (const pages of sets) {
    const errors: Errors[] = [];
    for (const { image, truth } of pages) {
      const { lines } = await core.readPage(image, models);
      errors.push(countErrors(truth, comparableForm(lines.map((line) => line.text).join("\n"))));
    }
    rates.push(errorRates(errors).cer);
  }
  const base = shipped ?? rates;
  shipped = base;
  const ratio = Math.exp(mean(rates.map((rate, i) => Math.log(rate / base[i]))));
  console.log(`| ${name} | ${ratio.toFixed(3)} | ${(process.cpuUsage(start).user / 1e6).toFixed(1)} |`);
}
