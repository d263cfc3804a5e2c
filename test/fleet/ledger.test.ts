import { BATCH_VERSION, newRunId } from "@galley/jobs";
import { Ledger } from "@galley/jobs/queue";
import { count, emptyTally } from "@galley/storage";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openSite } from "../support/open-site.ts";

const SIZE = 4;
const outcomes = fc.constantFrom(
  { status: "done", pages: 2 },
  { status: "done", pages: 1, reused: true },
  { status: "failed", pages: 1, error: { code: "damaged", message: "cut" } },
);
const deliveries = fc.record({ chunk: fc.nat(2), index: fc.nat(SIZE - 1), outcome: outcomes, stale: fc.boolean() });

test("a source counts once, however often and however late it is delivered", async () => {
  const ledger = new Ledger((await openSite()).redis.client);
  let id = { batch: "b", run: "" };
  const counted = fc.asyncProperty(fc.array(deliveries, { maxLength: 60, size: "max" }), async (all) => {
    const earlier = id;
    id = { batch: "b", run: newRunId(earlier.run) };
    const standing = { state: "running", tally: { ...emptyTally(), total: 3 * SIZE }, failures: [] };
    for (const run of [id, earlier])
      await ledger.commit({ version: BATCH_VERSION, ...run, listing: { chunks: 3 } }, standing);
    for (const chunk of [0, 0, 1]) await ledger.openChunk(id, chunk, SIZE);

    const first = new Map();
    for (const { chunk, index, outcome, stale } of all) {
      await ledger.settle({ ...(stale ? earlier : id), chunk, index }, "s3://b/k", outcome);
      if (!stale && chunk < 2 && !first.has(chunk * SIZE + index)) first.set(chunk * SIZE + index, outcome);
      await ledger.closeChunk(id, chunk, (await ledger.outcomes(id, chunk)).size);
    }
    const tally = emptyTally();
    for (const outcome of first.values()) count(tally, outcome);
    const { current } = await ledger.read("b");
    expect(current.tally).toEqual({ ...tally, total: 3 * SIZE });
    expect(current.failures[0]?.count ?? 0).toBe(tally.failed);
  });
  await fc.assert(counted, { seed: 1, numRuns: 30 });
});

test("a cancelled chunk stays open when a source finishes after its record was written", async () => {
  const ledger = new Ledger((await openSite()).redis.client);
  const id = { batch: "b", run: newRunId("") };
  const standing = { state: "running", tally: { ...emptyTally(), total: SIZE }, failures: [] };
  await ledger.commit({ version: BATCH_VERSION, ...id, listing: { chunks: 1 } }, standing);
  await ledger.openChunk(id, 0, SIZE);
  await ledger.control(id, "cancelled", 1);
  await ledger.settle({ ...id, chunk: 0, index: 0 }, "s3://b/k", { status: "done", pages: 1 });

  await ledger.closeChunk(id, 0, 0);
  expect(await ledger.openChunks(id)).toEqual([[0, SIZE - 1]]);
  await ledger.closeChunk(id, 0, 1);
  expect(await ledger.openChunks(id)).toEqual([]);
});

test("a batch from a newer Galley is refused", async () => {
  const site = await openSite();
  await site.bucket.put({ "out/_galley/batches/b/1-0.json": JSON.stringify({ version: BATCH_VERSION + 1 }) });
  const status = await site.run(["status", "b", "--out", site.bucket.uri("out")]);
  expect(status).toMatchObject({ code: 2, stderr: expect.stringContaining("upgrade Galley") });
});
