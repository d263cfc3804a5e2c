import { Random, sum } from "@galley/core/numeric";
import { expect, test } from "vitest";
import { type Estimate, estimateRatio, estimateShare, estimateTotal } from "./estimate.ts";
import { drawSample } from "./sample.ts";

const TRIALS = 200;

/** Single pages, among which a few long documents hold most of the work. */
function archive(singles: number, documents: number) {
  const random = new Random(7);
  return Array.from({ length: singles + documents }, (_, i) => {
    const pages = Array.from({ length: i < singles ? 1 : random.integer(200, 600) }, () =>
      Math.exp(random.normal(0.6)),
    );
    const name = String(i);
    return {
      uri: name,
      name,
      revision: `${pages.length * 2e6}:`,
      status: "pending" as const,
      pages,
      fails: random.chance(0.04),
    };
  });
}

test.each([
  ["single pages", 600, 0],
  ["a few long documents among them", 600, 6],
  ["only long documents", 0, 12],
])("about 95 in 100 intervals hold the truth, with %s", async (_, singles, documents) => {
  const sources = archive(singles, documents);
  const all = sources.flatMap((source) => source.pages);
  const truths = [sum(all), sum(all) / all.length, sources.filter((source) => source.fails).length / sources.length];
  const held = truths.map(() => 0);
  for (let seed = 0; seed < TRIALS; seed++) {
    const random = new Random(seed);
    const { sample } = await drawSample(sources, 60, seed);
    const drawn = sample.map(({ source, weight }) => {
      const { pages, fails } = sources[Number(source.name)];
      return {
        weight,
        whole: 0,
        pageCount: pages.length,
        pages: pages.slice(0, 4).map(() => random.pick(pages)),
        is: fails,
      };
    });
    const ones = drawn.map((one) => ({ ...one, pages: one.pages.map(() => 1) }));
    const estimates = [estimateTotal(drawn), estimateRatio(drawn, ones) as Estimate, estimateShare(drawn)];
    for (const [i, { low, high }] of estimates.entries())
      held[i] += Number(low <= truths[i] && truths[i] <= high) / TRIALS;
  }
  for (const share of held) expect(share).toBeGreaterThan(0.9);
  expect(held[0]).toBeLessThan(0.995);
});

test("the sample does not depend on the order of the listing, and its weights add up to it", async () => {
  const sources = archive(3000, 5);
  const { sample } = await drawSample(sources, 20, 1);
  expect((await drawSample(sources.toReversed(), 20, 1)).sample).toEqual(sample);
  expect(sum(sample.map(({ weight }) => weight))).toBeCloseTo(3005);
});
