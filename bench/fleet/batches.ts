/** Many small batches beside one batch of the same pages: `npm run bench:batches -- [BATCHES]`. */
import { setTimeout as sleep } from "node:timers/promises";
import { joinFleet, submit } from "@galley/jobs/queue";
import { openStore } from "@galley/storage";
import { until } from "../../test/support/galley.ts";
import { logOf } from "../../test/support/site.ts";
import { slips } from "../../test/support/slips.ts";
import { onSite, redisInfo } from "./site.ts";

const [many = 200] = process.argv.slice(2).map(Number);
const IDLE_SECONDS = 10;

for (const batches of [1, many]) {
  await onSite(async (site) => {
    Object.assign(process.env, site.env);
    const fleet = joinFleet(openStore(), site.redis.client);
    await site.bucket.put({ ...(await slips("in/stuck/", 3)), ...(await slips("in/b/", (2 * many) / batches)) });
    await site.json([...site.submission("stuck", "stuck"), "--priority", "urgent"]);
    const { submission } = (await fleet.ledger.read("stuck"))?.current ?? {};
    if (!submission) throw new Error("the first batch is not there");
    for (let i = 0; i < batches; i++) {
      const plan = { ...submission.plan, out: site.bucket.uri(`out/b${i}`) };
      const selection = { inputs: [site.bucket.uri("in/b")] };
      await submit(
        fleet,
        { batch: `b${i}`, selection, plan, models: submission.models, priority: "normal" },
        console.error,
      );
    }
    // Three sources that never come fill the worker, so every other batch waits.
    site.proxy.spoil = ({ path }) => (path.includes("/in/stuck/") ? "stall" : undefined);
    const worker = await site.worker(["--port", "0", "--lease-seconds", "30", "--stall-seconds", "40"]);
    await until("the stall", () => site.proxy.faults >= 3);
    await sleep(5000);
    const commands = async (): Promise<number> => (await redisInfo(site)).total_commands_processed;
    const [before, requests] = [await commands(), site.proxy.seen.length];
    await sleep(IDLE_SECONDS * 1000);
    const idle = `${((await commands()) - before) / IDLE_SECONDS} Redis commands and ${(site.proxy.seen.length - requests) / IDLE_SECONDS} S3 requests a second`;

    site.proxy.spoil = () => undefined;
    await until("the batches", () => logOf(worker).filter(({ msg }) => msg === "batch ended").length > batches, 600);
    const metrics = await (await fetch(`http://127.0.0.1:${logOf(worker)[0].port}/metrics`)).text();
    const seconds = Number(/^process_cpu_seconds_total (.*)/m.exec(metrics)?.[1]).toFixed(1);
    console.log(`${2 * many} pages in ${batches} batches: waiting costs ${idle}; the worker used ${seconds} s of CPU`);
  });
}
