/** Reads a batch under a seeded run of faults, then checks it against a calm local run. */
import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { BatchStatus } from "@galley/jobs";
import { Random } from "#core/numeric/random";
import { enginesOf, galley, type Running, until } from "./galley.ts";
import { FAULTS } from "./proxy.ts";
import type { Site } from "./site.ts";
import { booklet, KINDS, POISONED, poison, slips } from "./slips.ts";

const BATCH = "storm";
const BOOKLET_PAGES = 20;

interface Weather {
  site: Site;
  random: Random;
  workers: Running[];
}

async function replaceWorker({ site, random, workers }: Weather, signal: NodeJS.Signals): Promise<void> {
  const i = random.integer(0, workers.length - 1);
  workers[i].child.kill(signal);
  workers[i] = await site.worker([], POISONED);
}

async function spoilS3({ site, random }: Weather, share: number): Promise<void> {
  const before = site.proxy.faults;
  site.proxy.spoil = () => (random.chance(share) ? FAULTS[random.integer(0, FAULTS.length - 1)] : undefined);
  await until("spoilt requests", async () => site.proxy.faults >= before + 8 || (await site.peek(BATCH))?.complete);
  site.proxy.spoil = () => undefined;
}

const BLOWS: Record<string, (weather: Weather) => Promise<unknown>> = {
  "kill -9 of a worker": (weather) => replaceWorker(weather, "SIGKILL"),
  "SIGTERM to a worker": (weather) => replaceWorker(weather, "SIGTERM"),
  async "kill -9 of the engines"({ workers }) {
    for (const { pid } of workers.flatMap(enginesOf)) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It has just crashed on the poison file.
      }
    }
  },
  async "a Redis restart"({ site, random }) {
    await site.redis.kill();
    await sleep(random.between(200, 1500));
    await site.redis.restart();
  },
  "a Redis flush": ({ site }) => site.redis.client.flushall(),
  "S3 errors, stalls and cut bodies": (weather) => spoilS3(weather, 0.3),
  "an S3 outage": (weather) => spoilS3(weather, 1),
  async "kill -9 of a producer, then two at once"({ site }) {
    site.proxy.spoil = ({ path }) => (path.endsWith("prefix=in/") && !path.includes("max-keys") ? "stall" : undefined);
    const producer = site.start(site.submission(BATCH));
    await site.until(BATCH, ({ state }) => state === "listing");
    producer.child.kill("SIGKILL");
    site.proxy.spoil = () => undefined;
    await Promise.all([site.json(site.submission(BATCH)), site.json(site.submission(BATCH))]);
  },
};

async function calmTexts(): Promise<string[]> {
  const folder = await mkdtemp(join(tmpdir(), "galley-calm-"));
  const pages = Object.entries(await slips(`${folder}/`, KINDS));
  await Promise.all(pages.map(([path, body]) => writeFile(path, body)));
  assert.equal((await galley(["ocr", folder, "--out", folder, "--workers", "1"])).code, 0);
  const texts = await Promise.all(pages.map(([path]) => readFile(`${path}.txt`, "utf8")));
  await rm(folder, { recursive: true });
  assert.equal(new Set(texts.filter(Boolean)).size, KINDS);
  return texts;
}

async function checkResults(site: Site, names: string[], status: BatchStatus): Promise<void> {
  const texts = await calmTexts();
  const counts = { total: names.length + 3, done: names.length + 1, failed: 2, pending: 0, skipped: 1 };
  const stored = await site.json(["status", BATCH, "--out", site.bucket.uri("out")]);
  for (const { total, done, failed, pending, skipped, pages } of [status, stored]) {
    assert.deepEqual(
      { total, done, failed, pending, skipped, pages },
      { ...counts, pages: names.length + BOOKLET_PAGES },
    );
  }
  assert.deepEqual(status.failures.map(({ code }) => code).sort(), ["damaged", "engine-crash"]);
  for (const [i, name] of names.entries()) {
    assert.equal(await site.bucket.text(`${name.replace("in/", "out/")}.txt`), texts[i % KINDS], name);
    assert.equal(
      JSON.parse(await site.bucket.text(`${name.replace("in/", "out/")}.json`)).source.uri,
      site.bucket.uri(name),
    );
  }
  const book = Array.from({ length: BOOKLET_PAGES }, (_, i) => texts[i % KINDS]);
  assert.equal(await site.bucket.text("out/0-book.tif.txt"), book.join("\f"));
  const record = await site.run(["status", BATCH, "--out", site.bucket.uri("out"), "--list", "done"]);
  const listed = record.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).uri);
  assert.deepEqual(listed.sort(), ["in/0-book.tif", ...names].map((name) => site.bucket.uri(name)).sort());
}

export interface Storm {
  seed: number;
  sources: number;
  /** Each round deals every blow once, in a new order. */
  rounds: number;
  say?(news: string): void;
}

/** Throws unless nothing was lost. Gives the blows that fell while sources were pending. */
export async function weather(site: Site, { seed, sources, rounds, say }: Storm): Promise<string[]> {
  const random = new Random(seed);
  const pages = await slips("in/", sources);
  const bad = { "in/0-poison.png": await poison("crash"), "in/0-cut.png": pages["in/0000.png"].subarray(0, 2000) };
  await site.bucket.put({ ...pages, ...bad, "in/0-book.tif": await booklet(BOOKLET_PAGES), "in/notes.txt": "box 1" });
  await site.json(site.submission(BATCH));
  const workers = await Promise.all([site.worker([], POISONED), site.worker([], POISONED)]);

  const struck: string[] = [];
  const blows = Array.from({ length: rounds }, () =>
    Object.keys(BLOWS)
      .map((name) => ({ name, order: random.next() }))
      .sort((a, b) => a.order - b.order),
  ).flat();
  for (const [i, { name }] of blows.entries()) {
    // Spread over the first half of the batch, since reading goes on during a blow.
    const { done, pending } = await site.until(BATCH, ({ done }) => done > (i * sources) / blows.length / 2, 300);
    say?.(`${done} done, ${pending} pending: ${name}`);
    if (pending) struck.push(name);
    await BLOWS[name]({ site, random, workers });
  }
  const status = await site.until(BATCH, ({ complete }) => complete, 90 + sources / 2);
  await checkResults(site, Object.keys(pages), status);
  return struck;
}

export const BLOW_NAMES = Object.keys(BLOWS);
