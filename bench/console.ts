/** The console and the report on a large collection, made of hard links: npm run bench:console -- RESULTS [SOURCES] */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, linkSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pidusage from "pidusage";
import type { Listing, Overview } from "../apps/console/src/server/collection.ts";
import type { Sheet, ShownPage } from "../apps/console/src/server/desk.ts";

const BIN = "apps/cli/bin/galley.js";
const REPEATS = 20;
/** Below the number of names that a file may have. */
const FOLDER_SOURCES = 1000;
const [given, count = "100000"] = process.argv.slice(2);
if (!given) throw new Error("give a folder of results to multiply");

const folder = mkdtempSync(join(tmpdir(), "galley-bench-"));
process.once("exit", () => rmSync(folder, { recursive: true }));
const results = join(folder, "results");
const originals = (readdirSync(given, { recursive: true }) as string[]).filter((path) =>
  /^(?!.*_galley).*\.json$/.test(path),
);
for (let i = 0; i < Number(count); i++) {
  const [box, place] = [Math.floor(i / FOLDER_SOURCES), i % FOLDER_SOURCES];
  const original = join(folder, `${box}-${place % originals.length}`);
  if (place < originals.length) cpSync(join(given, originals[place]), original);
  if (place === 0) mkdirSync(join(results, `box-${box}`), { recursive: true });
  linkSync(original, join(results, `box-${box}/${place}.tif.json`));
}

async function session(start: string, isThorough: boolean): Promise<void> {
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
  if (isThorough) {
    const [{ name, page }] = (await ask<Listing>("pages?show=read")).rows;
    const sheet = `page?${new URLSearchParams({ name, page: String(page) })}`;
    const correct = async (i: number): Promise<void> => {
      await ask(sheet, { seen: ((await ask<Sheet>(sheet)).page as ShownPage).lines[0], text: `line ${i}` });
    };
    const steps: Record<string, (i: number) => Promise<unknown>> = {
      "a part of the list": (i) => ask(`pages?offset=${100 * i}`),
      "a search": (i) => ask(`pages?search=box-${i}`),
      "opening a page": () => Promise.all([ask(sheet), ask(sheet.replace("page", "position"))]),
      "a correction": correct,
      "a correction and the list after it": (i) => correct(i).then(() => ask("pages")),
    };
    for (const [what, step] of Object.entries(steps)) {
      for (let i = 0; i < REPEATS; i++) await step(i);
      await lap(what, REPEATS);
    }
  }
  child.kill();
  await once(child, "exit");
}

await session("first start", false);
await session("second start", true);
execFileSync(
  "bash",
  ["-c", 'TIMEFORMAT="report: %U s user, %S s system"; time "$@"', "", process.execPath, BIN, "report", results],
  { stdio: "inherit" },
);
pidusage.clear();
