import { expect, test } from "vitest";
import { rescale } from "../image/band.ts";
import { Random } from "../numeric/random.ts";
import { buildComponentTree, byPool } from "../regions/component-tree.ts";
import { levelsOf } from "./channels.ts";
import { findExtremals } from "./extremal.ts";

/** The pixels connected to one that are at least on a level. */
function flood({ data, width }, start, level) {
  const reached = new Set([start]);
  for (const at of reached)
    for (const next of [at - 1, at + 1, at - width, at + width]) if (data[next] >= level) reached.add(next);
  return [...reached].sort((a, b) => a - b);
}

test.each([1, 2, 3, 4])("the places of each region name exactly the pixels that flooding finds (seed %i)", (seed) => {
  const random = new Random(seed);
  const coarse = { width: 12, height: 10, data: Uint8Array.from({ length: 120 }, () => random.integer(0, 255)) };
  const octave = { planes: [rescale(coarse, 6)], scale: 1 };
  const channel = { octave, plane: 0, inverted: seed % 2 === 0, lowest: 3, tallest: 99 };
  const levels = levelsOf(channel);
  const tree = buildComponentTree(levels);
  const { extremals, owner } = findExtremals(tree, channel);
  expect(extremals.filter((region) => region.parent >= 0).length).toBeGreaterThan(3);
  const holders = byPool(tree, owner);
  for (const { place, span, level, area, top } of extremals) {
    const pixels = [...levels.data.keys()].filter((at) => {
      const holder = holders[tree.labels[at] >> 3];
      return levels.data[at] >= level && holder >= place && holder < place + span;
    });
    expect(pixels).toEqual(flood(levels, pixels[0], level));
    expect([pixels.length, Math.floor(pixels[0] / levels.width)]).toEqual([area, top]);
  }
});
