import { describe, expect, test } from "vitest";
import { greyImage } from "../../image/grey.ts";
import { Random } from "../../numeric/random.ts";
import { sum } from "../../numeric/statistics.ts";
import { binarise, columnTotals, denoise } from "./binarise.ts";
import { cutAtBoundaries, cutAtPitch, cutFinely, intoWords } from "./boundaries.ts";
import { eachComponent } from "./components.ts";
import { alignJoins, bestJoins, type Join, joinsOf } from "./lattice.ts";
import { chainOf, countLetterPairs } from "./letter-pairs.ts";
import { PREPARATION, prepareLine } from "./prepare.ts";
import { skewOf, slantOf, unslant } from "./straighten.ts";
import { headerLine, removeHeaderLine, thin } from "./strokes.ts";

function drawn(width: number, height: number, value: (x: number, y: number) => boolean | number) {
  const data = Uint8Array.from({ length: width * height }, (_, i) => Number(value(i % width, Math.floor(i / width))));
  return { width, height, data };
}

function componentSizes(ink: ReturnType<typeof drawn>) {
  const sizes: number[] = [];
  eachComponent(ink, { left: 0, top: 0, right: ink.width, bottom: ink.height }, (pixels) => sizes.push(pixels.length));
  return sizes.sort((a, b) => a - b);
}

const profile = (...runs: [number, number][]) =>
  Int32Array.from(runs.flatMap(([n, total]) => new Array(n).fill(total)));
const spans = (pieces: { left: number; right: number }[]) => pieces.map(({ left, right }) => [left, right]);

describe("preparation", () => {
  test("denoising takes the mean of nine pixels", () => {
    const smooth = denoise(drawn(5, 5, (x, y) => (x === 2 && y === 2 ? 90 : 0)));
    expect(smooth).toEqual(drawn(5, 5, (x, y) => (Math.abs(x - 2) < 2 && Math.abs(y - 2) < 2 ? 10 : 0)));
  });

  test("ink becomes 1 at any contrast, and an even image has none", () => {
    expect(binarise(drawn(8, 2, (x, y) => (x < 2 ? 150 : 190) + y))).toEqual(drawn(8, 2, (x) => x < 2));
    expect(sum(binarise(greyImage(8, 2, 200)).data)).toBe(0);
  });

  test("a hairline survives only when denoising is off", () => {
    const image = drawn(60, 48, (x, y) => (y > 14 && y < 36 && (x === 40 || x < 20) ? 0 : 255));
    const path = { left: 0, right: 60, xHeight: 22, baseline: () => 36 };
    const hairline = (smooth: boolean) =>
      columnTotals(prepareLine(image, path, { ...PREPARATION, denoise: smooth }))[40];
    expect([hairline(true), hairline(false)]).toEqual([0, 21]);
  });

  test("removing the header line parts the letters that hang from it", () => {
    const ink = drawn(30, 20, (x, y) => y === 4 || y === 5 || (y > 5 && x % 10 === 3));
    expect(headerLine(ink)).toEqual({ top: 4, bottom: 6 });
    expect(componentSizes(ink)).toHaveLength(1);
    removeHeaderLine(ink);
    expect(componentSizes(ink)).toEqual([14, 14, 14]);
  });

  test("thinning leaves a stroke one pixel wide and whole", () => {
    const ink = drawn(30, 11, (x, y) => x > 1 && x < 28 && y > 2 && y < 8);
    thin(ink);
    expect(Math.max(...columnTotals(ink))).toBe(1);
    expect(componentSizes(ink)).toHaveLength(1);
    expect(sum(ink.data)).toBeGreaterThan(18);
  });

  test.each([-0.05, 0, 0.03])("a skew of %d is found", (slope) => {
    expect(skewOf(drawn(400, 60, (x, y) => x % 8 < 3 && Math.abs(y - 30 - slope * (x - 200)) < 6))).toBeCloseTo(
      slope,
      2,
    );
  });

  test.each([-0.4, 0, 0.2])("a slant of %d is found and taken out", (slant) => {
    const ink = drawn(200, 40, (x, y) => x > 20 && x < 180 && (x - slant * (y - 20) + 100) % 20 < 4);
    expect(Math.abs(slantOf(ink) - slant)).toBeLessThan(0.03);
    expect(Math.abs(slantOf(unslant(ink, slantOf(ink))))).toBeLessThan(0.04);
  });
});

test("components agree with labels that are spread until nothing changes", () => {
  const random = new Random(1);
  for (let trial = 0; trial < 30; trial++) {
    const ink = drawn(9, 7, () => random.chance(0.35));
    const inked = [...ink.data.keys()].filter((i) => ink.data[i]);
    const touch = (a: number, b: number) =>
      Math.abs((a % 9) - (b % 9)) < 2 && Math.abs(Math.floor(a / 9) - Math.floor(b / 9)) < 2;
    let labels = inked;
    for (const _ of inked) labels = inked.map((a) => Math.min(...labels.filter((_, j) => touch(a, inked[j]))));
    const sizes = [...new Set(labels)].map((label) => labels.filter((other) => other === label).length);
    expect(componentSizes(ink)).toEqual(sizes.sort((a, b) => a - b));
  }
});

describe("boundaries", () => {
  test("lie at empty columns, and at the lightest column of an over-wide piece", () => {
    const totals = profile([2, 0], [10, 9], [3, 0], [24, 9], [1, 2], [25, 9]);
    expect(spans(cutAtBoundaries(totals))).toEqual([
      [2, 12],
      [15, 39],
      [39, 65],
    ]);
  });

  test("fine cuts also part narrow letters that touch", () => {
    expect(spans(cutFinely(profile([8, 20], [1, 2], [8, 20])))).toEqual([
      [0, 8],
      [8, 17],
    ]);
  });

  test("a fixed pitch keeps broken letters whole and passes over spaces", () => {
    const [whole, broken, space] = [
      profile([3, 0], [20, 9], [3, 0]),
      profile([3, 0], [8, 9], [4, 0], [8, 9], [3, 0]),
      profile([26, 0]),
    ];
    const cells = [whole, broken, whole, space, whole, whole, broken, whole];
    const pieces = cutAtPitch(Int32Array.from(cells.flatMap((cell) => [...cell])));
    expect(pieces.map(({ left, right }) => Math.floor((left + right) / 2 / 26))).toEqual([0, 1, 2, 4, 5, 6, 7]);
  });

  test("wide gaps are spaces, and the uneven gaps of one word are not", () => {
    const words = (gaps: number[]) => {
      const lefts = [0, ...gaps].map((_, i) => 20 * i + sum(gaps.slice(0, i)));
      return intoWords(lefts.map((left) => ({ left, right: left + 20 }))).map((word) => word.length);
    };
    expect(words([2, 3, 12, 2, 1, 15, 3])).toEqual([3, 3, 2]);
    expect(words([1, 4, 1, 5])).toEqual([5]);
    expect(intoWords([])).toEqual([]);
  });
});

test("joins are chosen and aligned as well as by trying every way", () => {
  const random = new Random(2);
  const joins = joinsOf(Array.from({ length: 7 }, (_, i) => ({ left: 12 * i, right: 12 * i + 11 })));
  const ways = (from: number): Join[][] =>
    from === 7 ? [[]] : joins.filter((j) => j.from === from).flatMap((j) => ways(j.to).map((rest) => [j, ...rest]));
  for (let trial = 0; trial < 20; trial++) {
    const scores = [0, 1, 2, 3].map(() => joins.map(() => -5 * random.next()));
    const free = (way: Join[]) => sum(way.map((join) => scores[0][joins.indexOf(join)]));
    expect(free(bestJoins(joins, (join) => free([join])))).toBeCloseTo(Math.max(...ways(0).map(free)), 9);
    const forced = (way: Join[]) => sum(way.map((join, place) => scores[place][joins.indexOf(join)]));
    const aligned = alignJoins(joins, 4, (place, join) => Math.exp(scores[place][join]));
    expect(forced(aligned)).toBeCloseTo(
      Math.max(
        ...ways(0)
          .filter((way) => way.length === 4)
          .map(forced),
      ),
      9,
    );
  }
  expect(alignJoins(joins, 8, () => 1)).toEqual([]);
});

test("a text gives start, prior and letter-pair probabilities, with one added to each count", () => {
  const { start, prior, moves } = chainOf(countLetterPairs(["ab", "abb?a"], "ab"));
  expect(start).toEqual([3 / 4, 1 / 4]);
  expect(prior).toEqual([3 / 7, 4 / 7]);
  expect(moves.map((move) => move.probability)).toEqual([1 / 4, 3 / 4, 1 / 3, 2 / 3]);
});
