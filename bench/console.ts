/** The console, the search and the report on a large collection made of hard links: npm run bench:console -- RESULTS [COUNT] */
import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, linkSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pidusage from "pidusage";
import type { Listing, Overview } from "../apps/console/src/server/collection.ts";
import type { Sheet, ShownPage } from "../apps/console/src/server/sheet.ts";

const BIN = "apps/cli/bin/galley.js";
const REPEATS = 10;
/** Below the number of names that a file may have. */
const FOLDER_SOURCES = 1000;
const [given, count = "100000"] = process.argv.slice(2);
if (!given) throw new Error("give a folder of results to multiply");

// It is kept, since indexing it takes minutes. Delete it to measure that again.
const folder = `.cache/bench-console-${count}`;
const results = join(folder, "results");
const isNew = !existsSync(results);
const originals = (readdirSync(given, { recursive: true }) as string[]).filter((path) =>
  /^(?!.*_galley).*\.json$/.test(path),
);
for (let i = 0; isNew && i < Number(count); i++) {
  const [box, place] = [Math.floor(i / FOLDER_SOURCES), i % FOLDER_SOURCES];
  const original = join(folder, `original-${i % originals.length}`);
  if (i < originals.length) cpSync(join(given, originals[place]), original);
  if (place === 0) mkdirSync(join(results, `box-${box}`), { recursive: true });
  linkSync(original, join(results, `box-${box}/${place}.tif.json`));
}

async function session(start: string, isThorough: boolean): Promise<string> {
  const child = spawn(process.execPath, [BIN, "console", results, "--port", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.once("exit", () => child.kill());
  const [url] = /http\S+/.exec(String(await once(child.stdout, "data"))) ?? [];
  const ask = async <T>(path: string, body?: object): Promise<T> => {
    const sending = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`${url}api/${path}`, body && sending);
    if (!response.ok) throw new Error(await response.text());
    return response.json() as T;
  };
  let used = 0;
  const lap = async (what: string, times = 1): Promise<void> => {
    const { ctime, memory } = await pidusage(child.pid as number);
    console.log(`${what}: ${((ctime - used) / times).toFixed(0)} ms of CPU, ${(memory / 2 ** 20).toFixed(0)} MB`);
    used = ctime;
  };
  const { total } = await ask<Listing>("pages");
  await lap(`${start}, until the first list (${total} pages)`);
  while ((await ask<Overview>("overview")).indexing) await sleep(1500);
  await lap(`${start}, until storage has been looked through`);

  const [{ name, page }] = (await ask<Listing>("pages?show=uncorrected&search=the&order=errors")).rows;
  const sheet = `page?${new URLSearchParams({ name, page: String(page) })}`;
  const { source, page: shown } = await ask<Sheet>(sheet);
  const fields = (shown as ShownPage).blocks.flatMap((block) => block.fields).filter((field) => !field.cell);
  const words = fields.flatMap((field) => field.text.match(/\b[a-z]{7,}\b/gi) ?? []);
  const correct = (i: number): Promise<unknown> => {
    const edit = { kind: "type", seen: fields[i], text: `line ${i}` };
    return ask(sheet, { id: randomBytes(12).toString("hex"), sha256: source.sha256, edit });
  };
  // Closing spaces make each search a new one to the console's memory of the last.
  const search = (text: string, i: number, near = ""): Promise<unknown> =>
    ask(`pages?search=${encodeURIComponent(text + " ".repeat(i))}${near}`);
  const steps: Record<string, (i: number) => Promise<unknown>> = {
    "a part of the list": (i) => ask(`pages?offset=${100 * i}`),
    "a search for a word": (i) => search(words[i], i),
    "a search for a word with near misses": (i) => search(words[i], i, "&near=1"),
    "a search for a phrase": (i) => search(`"${fields[2 * i].text.split(" ").slice(0, 3).join(" ")}"`, i),
    "a search for the": (i) => search("the", i),
    "a search for a*": (i) => search("a*", i),
    'a search for "of the"': (i) => search('"of the"', i),
    "the totals of a folder": (i) => ask(`overview?folder=box-${i}/`),
    "opening a page": () => Promise.all([ask(sheet), ask(sheet.replace("page", "position"))]),
    "a correction": correct,
    "a correction, and the list and totals after it": (i) =>
      correct(REPEATS + i).then(() => Promise.all([ask("pages"), ask("overview")])),
  };
  await lap("finding a page to work on");
  for (const [what, step] of isThorough ? Object.entries(steps) : []) {
    for (let i = 0; i < REPEATS; i++) await step(i);
    await lap(what, REPEATS);
  }
  child.kill();
  await once(child, "exit");
  return words[0];
}

function time(what: string, ...args: string[]): void {
  const script = `TIMEFORMAT="${what}: %U s user, %S s system"; time "$@" >/dev/null 2>&1`;
  execFileSync("bash", ["-c", script, "", process.execPath, BIN, ...args], { stdio: "inherit" });
}

if (isNew) await session("first start", false);
const word = await session("a later start", true);
console.log(`index: ${(statSync(join(results, "_galley/index.sqlite")).size / 2 ** 20).toFixed(0)} MB`);
await sleep(2500);
time("galley search, after a change", "search", results, word, "--limit", "25");
time("galley search", "search", results, word, "--limit", "25");
time("galley search --refresh", "search", results, word, "--limit", "25", "--refresh");
time("galley report", "report", results);
pidusage.clear();
