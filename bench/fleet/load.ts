/** A worker's memory, and the load that a page puts on Redis and S3: `npm run bench:load -- [PAGES]`. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { enginesOf, processes, until } from "../../test/support/galley.ts";
import { slips } from "../../test/support/slips.ts";
import { megabytes, onSite, preload, redisInfo } from "./site.ts";

const [pages = 5000] = process.argv.slice(2).map(Number);
/** Redis runs commands on one core, and half of it is kept in reserve. */
const REDIS_MS_A_SECOND = 500;
const PAGES_A_SECOND_AN_ENGINE = 5;
/** Resident memory swings with the garbage collector, so a leak shows best in what survives a collection. */
const LIVE_HEAP = `
  import v8 from "node:v8";
  import vm from "node:vm";
  process.on("SIGUSR2", () => {
    v8.setFlagsFromString("--expose-gc");
    vm.runInNewContext("gc")();
    console.error(process.memoryUsage().heapUsed);
  });`;

await onSite(async (site) => {
  await site.bucket.put(await slips("in/", pages));
  await site.json(site.submission("load"));
  site.proxy.seen.length = 0;
  const before = await redisInfo(site);
  const worker = await site.worker(
    ["--lease-seconds", "30", "--stall-seconds", "20", "--port", "0"],
    preload(LIVE_HEAP),
  );

  const engines = new Set<number>();
  // Polled slowly, since polling is load too.
  for (let mark = pages / 10, waited = 0; mark <= pages; await sleep(1000)) {
    assert.ok(waited++ < 60 + pages, "the batch has stopped");
    const { done = 0 } = (await site.peek("load")) ?? {};
    if (done < mark) continue;
    const [engine] = enginesOf(worker);
    engines.add(engine.pid);
    const own = processes().find(({ pid }) => pid === worker.child.pid)?.kilobytes ?? 0;
    worker.output.stderr = "";
    worker.child.kill("SIGUSR2");
    const live = megabytes(Number(await until("the live heap", () => worker.output.stderr)));
    console.log(
      `${done} pages: worker ${megabytes(own * 1024)} (live heap ${live}), engine ${megabytes(engine.kilobytes * 1024)}`,
    );
    while (mark <= done) mark += pages / 10;
  }
  await site.until("load", ({ complete }) => complete);
  const after = await redisInfo(site);
  const perPage = (...names: string[]): number =>
    names.reduce((sum, name) => sum + after[name] - before[name], 0) / pages;

  const { port } = JSON.parse(worker.output.stdout.split("\n")[0]);
  const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  const workerMs = (Number(/^process_cpu_seconds_total (.*)/m.exec(metrics)?.[1]) * 1000) / pages;
  console.log(`Engine processes used: ${engines.size}. The worker's own CPU a page: ${workerMs.toFixed(1)} ms`);
  for (const method of new Set(site.proxy.seen.map((seen) => seen.method))) {
    const requests = site.proxy.seen.filter((seen) => seen.method === method).length;
    console.log(`S3 ${method} a page: ${(requests / pages).toFixed(2)}`);
  }
  const ms = perPage("used_cpu_user", "used_cpu_sys") * 1000;
  const commands = `${perPage("total_commands_processed").toFixed(0)} commands, those inside scripts included`;
  const traffic = `${perPage("total_net_input_bytes", "total_net_output_bytes").toFixed(0)} bytes`;
  console.log(
    `Redis a page: ${ms.toFixed(2)} ms of CPU, ${commands}, ${traffic}; peak ${megabytes(after.used_memory_peak)}`,
  );
  const rate = REDIS_MS_A_SECOND / ms;
  const served = `${Math.round(rate / PAGES_A_SECOND_AN_ENGINE)} engines at ${PAGES_A_SECOND_AN_ENGINE} pages a second each`;
  console.log(`Half a core of Redis serves ${Math.round(rate)} pages a second: ${served}`);
});
