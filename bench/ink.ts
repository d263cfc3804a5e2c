/** What becomes of the words of generated pages, by kind: `ink.ts CORPUS [PAGES]`. It needs the training faces. */
import { accountFor } from "#core/learn/generate/account";
import { generatePage } from "#core/learn/generate/generate-page";
import { loadModels } from "#core/models/load";
import { readPage } from "#core/read-page";
import { loadMaterial } from "../training/audit/material.ts";

/** Far from the seeds that the classifiers are fitted on. The faces are drawn afresh too. */
const FIRST_SEED = 1_000_000;
const FATES = ["exact", "read", "reported", "silent", "invented"] as const;

const [corpus, pages = "1000"] = process.argv.slice(2);
const [models, material] = await Promise.all([loadModels("models"), loadMaterial(corpus, FIRST_SEED)]);
const counts = new Map<string, Record<(typeof FATES)[number], number>>();
const worst: { seed: number; faults: number }[] = [];
let [turned, bare, notBlank] = [0, 0, 0];

for (let seed = FIRST_SEED; seed < FIRST_SEED + Number(pages); seed++) {
  const { image, drawn, rotation } = generatePage(seed, material);
  const reading = await readPage(image, models);
  const account = accountFor(drawn, reading);
  for (const fate of FATES) {
    for (const name of account[fate].flatMap(({ kind }) => [kind, "All"])) {
      const row = counts.get(name) ?? { exact: 0, read: 0, reported: 0, silent: 0, invented: 0 };
      counts.set(name, { ...row, [fate]: row[fate] + 1 });
    }
  }
  worst.push({ seed, faults: account.silent.length + account.invented.length });
  const isBare = drawn.every(({ role }) => role === "picture");
  bare += Number(isBare);
  notBlank += Number(isBare && reading.status !== "blank");
  turned += Number(account.read.length > 0 && reading.rotation !== rotation);
}

console.log(
  "| Kind | Words | Read | Of those, exactly | Reported | Lost in silence | Invented |\n| --- | --- | --- | --- | --- | --- | --- |",
);
for (const [kind, { exact, read, reported, silent, invented }] of [...counts].sort()) {
  const words = read + reported + silent;
  const share = (part: number, whole = words): string => (whole > 0 ? `${((100 * part) / whole).toFixed(1)}%` : "");
  console.log(
    `| ${[kind, words, share(read), share(exact, read), share(reported), share(silent), invented].join(" | ")} |`,
  );
}
console.log(`\n${notBlank} of ${bare} pages without writing were not blank, and ${turned} pages were turned wrongly.`);
const seeds = worst.sort((a, b) => b.faults - a.faults).slice(0, 12);
console.log(`The seeds with most faults: ${seeds.map(({ seed, faults }) => `${seed} (${faults})`).join(", ")}`);
