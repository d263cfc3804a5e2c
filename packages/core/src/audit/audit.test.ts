import { describe, expect, it } from "vitest";
import { greyImage } from "../image/grey.ts";
import { smooth } from "../image/smooth.ts";
import { Random } from "../numeric/random.ts";
import { findClusters } from "./clusters.ts";
import { BLOCK, COVERED, mapEdges, STRAIGHT } from "./edge-map.ts";
import { textureOf } from "./texture.ts";

function noise(seed) {
  const random = new Random(seed);
  const image = greyImage(random.integer(1, 60), random.integer(1, 60));
  return { ...image, data: image.data.map(() => random.integer(0, 255)) };
}

function drawn(ground, ink, rects) {
  const image = greyImage(400, 200, ground);
  for (const [left, top, width, height] of rects)
    for (let y = top; y < top + height; y++) image.data.fill(ink, y * 400 + left, y * 400 + left + width);
  return image;
}

/** A row of shapes like an L, as letters. */
const letters = (left, top, count) =>
  Array.from({ length: count }, (_, i) => [
    [left + 14 * i, top, 3, 14],
    [left + 14 * i, top + 11, 9, 3],
  ]).flat();

const SEEDS = Array.from({ length: 40 }, (_, i) => i);

describe("the edge map", () => {
  it("gives each block the ranges that a plain loop finds", () => {
    for (const image of SEEDS.map(noise)) {
      const { columns, rows, across, down } = mapEdges(image, [], 1000);
      const range = (x, y, dx, dy) => {
        const greys = [0, 1, 2, 3, 4].map((i) => image.data[(y + i * dy) * image.width + x + i * dx]);
        return Math.max(...greys) - Math.min(...greys);
      };
      for (let row = 1; row < rows - 1; row++) {
        for (let column = 1; column < columns - 1; column++) {
          const [x, y] = [BLOCK * (column - 1), BLOCK * (row - 1)];
          expect(across[row * columns + column]).toBe(Math.max(range(x, y, 1, 0), range(x, y + 2, 1, 0)));
          expect(down[row * columns + column]).toBe(Math.max(range(x, y, 0, 1), range(x + 2, y, 0, 1)));
        }
      }
    }
  });

  it("sets a table's rules aside, crossings and all, and keeps the figure in its cell", () => {
    const rules = [20, 80, 140].flatMap((at) => [
      [10, at, 380, 2],
      [2 * at, 10, 2, 180],
    ]);
    const map = mapEdges(drawn(255, 0, [...rules, ...letters(90, 42, 1)]), [], 50);
    expect(map.kinds).toContain(STRAIGHT);
    expect(findClusters(map)).toMatchObject([{ left: 23, top: 11 }]);
  });

  it("leaves nothing of what is covered", () => {
    const map = mapEdges(drawn(255, 0, letters(50, 50, 5)), [{ left: 50, top: 50, right: 115, bottom: 64 }], 50);
    expect(map.kinds).toContain(COVERED);
    expect(findClusters(map)).toEqual([]);
  });
});

describe.each([
  ["black on white", 255, 0],
  ["white on black", 0, 255],
  ["grey on grey", 120, 140],
])("ink in %s", (_, ground, ink) => {
  const image = drawn(ground, ink, [...letters(50, 50, 5), ...letters(132, 50, 4), ...letters(50, 120, 3)]);

  it("gathers into rows", () => {
    expect(findClusters(mapEdges(image, [], 50)).map(({ left, right }) => right - left)).toEqual([34, 10]);
  });

  it("has its tones and strokes measured", () => {
    const texture = textureOf(image, { left: 46, top: 46, right: 120, bottom: 68 });
    expect(texture).toMatchObject({ ground, ink, rows: { crossings: 5 }, columns: { crossings: 1 } });
  });
});

it("smoothing agrees with the mean of each square", () => {
  for (const seed of SEEDS) {
    const [image, radius] = [noise(seed), 1 + (seed % 3)];
    const { width, height } = image;
    const within = (at, size) => Math.max(0, Math.min(size - 1, at));
    const errors = [...smooth(image, radius).data].map((grey, i) => {
      let total = 0;
      for (let y = -radius; y <= radius; y++)
        for (let x = -radius; x <= radius; x++)
          total += image.data[within(Math.floor(i / width) + y, height) * width + within((i % width) + x, width)];
      return Math.abs(grey - total / (2 * radius + 1) ** 2);
    });
    expect(Math.max(...errors)).toBeLessThanOrEqual(1);
  }
});
