/** Trains on 200 of the reserved early printed lines, and measures on the rest: `adaptation.ts CORPUS`. */
import { execFileSync } from "node:child_process";
import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { ErrorRates } from "#core/learn/evaluate/errors";
import { freshFolder, galley } from "./speed/usage.ts";

const LINES = 200;

const [train, test, model] = [freshFolder(), freshFolder(), freshFolder()];
execFileSync("tar", ["-xzf", join(process.argv[2], "lines/fr-la-early.tar.gz"), "-C", test]);
// The names are hashes, so the first of them are a fair sample. Each line is two files.
const names = readdirSync(test)
  .filter((name) => name.startsWith("fr-la-early-"))
  .sort();
for (const name of names.slice(0, 2 * LINES)) renameSync(join(test, name), join(train, name));

async function measure(label: string, ...options: string[]): Promise<number> {
  const { stdout } = await galley(["eval", test, "--lines", "--json", ...options]);
  const { cer, wer, characterErrors, characters }: ErrorRates = JSON.parse(stdout).text;
  const [ofCharacters, ofWords] = [cer, wer].map((rate) => `${(100 * rate).toFixed(2)}%`);
  console.log(`${label}: ${characterErrors} of ${characters} characters wrong, ${ofCharacters}; words ${ofWords}`);
  return cer;
}

const before = await measure("before");
const { cpu, megabytes } = await galley(["train", train, "--out", model, "--hold-out", "0"]);
const after = await measure("after", "--model", model);
console.log(
  `${Math.round(100 * (1 - after / before))}% fewer errors, for ${cpu.toFixed(0)} CPU seconds and ${megabytes.toFixed(0)} MB`,
);
