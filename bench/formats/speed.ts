/**
 * CPU time and peak memory of each decoder and writer on a small and a large input: `npm run bench:formats [FILTER]`.
 * The JPEG 2000 inputs are made with OpenJPEG's opj_compress.
 */
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { DOCUMENTS, ENCODERS, inputPath } from "./inputs.ts";

const MEASURE = fileURLToPath(new URL("measure.ts", import.meta.url));
const filter = new RegExp(process.argv[2] ?? "");

const cases = [
  ...[...Object.keys(ENCODERS), ...Object.keys(DOCUMENTS)].map((input) => ["decode", input]),
  ...["json", "txt", "md", "alto", "page", "hocr", "iiif"].map((format) => [format, "pages.tif"]),
  ...["pages.tif", "pages.pdf", "layered.pdf", "colour.jpg", "colour-lzw.tif"].map((input) => ["pdf", input]),
  ["pdf:small", "colour.jpg"],
  ["pdf:ndnp", "colour.jpg"],
  ["overlay", "group4.tif"],
];

console.log("| Task | Input | Small | Large |\n| --- | --- | --- | --- |");
for (const [task, input] of cases.filter((names) => filter.test(names.join(" ")))) {
  const paths = [await inputPath(input, "small"), await inputPath(input, "large")];
  const figures = paths.map((path) =>
    execFileSync(process.execPath, [...process.execArgv, MEASURE, task, path, paths[0]], { encoding: "utf8" }).trim(),
  );
  console.log(`| ${[task, input, ...figures].join(" | ")} |`);
}
