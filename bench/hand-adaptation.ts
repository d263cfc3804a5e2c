/** Trains on ten of Lucien Peraire's pages, and measures on his eight test pages: `hand-adaptation.ts CLONE`, a clone of alix-tz/peraire-ground-truth. */
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ErrorRates } from "#core/learn/evaluate/errors";
import { freshFolder, galley } from "./speed/usage.ts";

const data = join(process.argv[2], "data");
const pagesIn = (folder: string): string[] =>
  readdirSync(join(data, folder))
    .filter((name) => name.endsWith(".xml"))
    .sort();

/** Copies pages without the transcribers' signs for struck-out words and insertions. */
function gather(folder: string, names: string[]): string {
  const copy = freshFolder();
  for (const name of names) {
    const xml = readFileSync(join(data, folder, name), "utf8");
    writeFileSync(
      join(copy, name),
      xml.replace(/CONTENT="[^"]*"/g, (content) => content.replace(/[⋎^]|(?<!&)#/g, "")),
    );
    const image = name.replace(/xml$/, "jpg");
    copyFileSync(join(data, folder, image), join(copy, image));
  }
  return copy;
}

// His two series differ, so five pages are taken from each, evenly spaced.
const chosen = ["B", "D"].flatMap((series) => {
  const names = pagesIn("train").filter((name) => name.startsWith(series));
  return [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => names[Math.floor(share * names.length)]);
});
const [train, test, model] = [gather("train", chosen), gather("test", pagesIn("test")), freshFolder()];

async function measure(label: string, ...options: string[]): Promise<void> {
  for (const [how, flags] of Object.entries({ "whole pages": [], "transcribers' lines": ["--lines"] })) {
    const { cer, characters }: ErrorRates = JSON.parse(
      (await galley(["eval", test, "--json", ...flags, ...options])).stdout,
    ).text;
    console.log(`${label}, ${how}: ${(100 * cer).toFixed(1)}% of ${characters} characters wrong`);
  }
}

const { cpu, megabytes, stdout } = await galley(["train", train, "--out", model]);
console.log(`${stdout}${cpu.toFixed(0)} CPU seconds and ${megabytes.toFixed(0)} MB`);
await measure("after", "--model", model);
await measure("before");
