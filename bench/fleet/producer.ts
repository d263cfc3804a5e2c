/** From a manifest to the stored listing, and what the batch then costs Redis: `npm run bench:producer -- [SOURCES]`. */
import assert from "node:assert/strict";
import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Site } from "../../test/support/site.ts";
import { megabytes, onSite, preload, redisInfo } from "./site.ts";

const [most = 1_000_000] = process.argv.slice(2).map(Number);
const REPORT_USAGE = 'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

function* rows(sources: number): Iterable<string> {
  yield "id;Key;note\r\n";
  for (let i = 0; i < sources; i++) yield `${i};newspapers/reel ${Math.floor(i / 800)}/page-${i}.tif;scanned\r\n`;
}

async function list(site: Site, manifest: string, sources: number): Promise<void> {
  await pipeline(rows(sources), createWriteStream(manifest));
  const env = preload(REPORT_USAGE);
  const started = performance.now();
  const { stdout, stderr } = await site.run([...site.submission(`b${sources}`), "--manifest", manifest, "--json"], env);
  const seconds = (performance.now() - started) / 1000;
  assert.equal(JSON.parse(stdout).pending, sources);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
  const speed = `${seconds.toFixed(1)} s (${Math.round(sources / seconds)} a second)`;
  const cpu = ((userCPUTime + systemCPUTime) / 1e6).toFixed(1);
  console.log(`${sources} sources: ${speed}, ${cpu} CPU s, peak memory ${megabytes(maxRSS * 1024)}`);
}

await onSite(async (site) => {
  const folder = await mkdtemp(join(tmpdir(), "galley-bench-"));
  try {
    await list(site, join(folder, "small.csv"), most / 10);
    await site.json(["cancel", `b${most / 10}`]);
    await list(site, join(folder, "large.csv"), most);
  } finally {
    await rm(folder, { recursive: true });
  }
  console.log(`Redis after submit: ${megabytes((await redisInfo(site)).used_memory)}`);
  // The objects do not exist, so the worker settles sources far faster than it could read them.
  await site.worker();
  const { failed } = await site.until(`b${most}`, (status) => status.failed >= Math.min(most, 5000), 900);
  console.log(`Redis at its peak while ${failed} were settled: ${megabytes((await redisInfo(site)).used_memory_peak)}`);
});
