import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LEVELS } from "../image/darkness.ts";
import { type GreyImage, greyImage } from "../image/grey.ts";
import { Random } from "../numeric/random.ts";
import { AREA, BOTTOM, buildComponentTree, FIELDS, LEFT, LEVEL, RIGHT, TOP } from "./component-tree.ts";
import { FeatureMeter } from "./features.ts";
import { Grid } from "./grid.ts";
import { selectStableRegions } from "./mser.ts";
import { liftRules } from "./rules.ts";

/** Digits are levels and # is full ink, inside a margin of paper. */
function drawn(...rows: string[]): GreyImage {
  const image = greyImage(rows[0].length + 4, rows.length + 4);
  for (const [y, row] of rows.entries()) {
    image.data.set(
      [...row].map((c) => (c === "#" ? LEVELS : Number(c) || 0)),
      (y + 2) * image.width + 2,
    );
  }
  return image;
}

function stable(image: GreyImage, xHeight: number) {
  const tree = buildComponentTree(image);
  const { chosen, owner } = selectStableRegions(tree, xHeight);
  const boxOf = (node: number) => {
    const [left, top, right, bottom, level] = [LEFT, TOP, RIGHT, BOTTOM, LEVEL].map(
      (field) => tree.nodes[FIELDS * node + field],
    );
    return { left, top, right, bottom, level };
  };
  return {
    chosen,
    boxOf,
    areaOf: (node: number) => tree.nodes[FIELDS * node + AREA],
    boxes: chosen.map(boxOf).sort((a, b) => a.left - b.left),
    meter: new FeatureMeter(image, tree, owner, xHeight),
  };
}

it("the component tree holds exactly the sets that flooding finds at each threshold", () => {
  const property = fc.property(fc.integer(), (seed) => {
    const random = new Random(seed);
    const length = random.integer(1, 12);
    const image = drawn(
      ...Array.from({ length: random.integer(1, 12) }, () =>
        Array.from({ length }, () => random.pick("00012345#")).join(""),
      ),
    );
    const { data, width } = image;
    const expected = new Set<string>();
    for (let threshold = 1; threshold <= LEVELS; threshold++) {
      for (const start of [...data.keys()].filter((at) => data[at] === threshold)) {
        const pixels = new Set([start]);
        for (const at of pixels)
          for (const next of [at - 1, at + 1, at - width, at + width]) if (data[next] >= threshold) pixels.add(next);
        const [xs, ys] = [[...pixels].map((at) => at % width), [...pixels].map((at) => Math.floor(at / width))];
        expected.add(
          [threshold, pixels.size, Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1].join(),
        );
      }
    }
    const { nodes, count } = buildComponentTree(image);
    const found = Array.from({ length: count }, (_, node) =>
      [LEVEL, AREA, LEFT, TOP, RIGHT, BOTTOM].map((field) => nodes[FIELDS * node + field]).join(),
    );
    expect(found.sort()).toEqual([...expected].sort());
  });
  fc.assert(property, { seed: 4, numRuns: 150 });
});

describe("stable regions", () => {
  it("are the connected components of a bitonal scan, once each", () => {
    expect(stable(drawn("###.##", "#.#..#", "###..#"), 3).boxes.map(({ left, right }) => [left, right])).toEqual([
      [2, 5],
      [6, 8],
    ]);
  });

  it("part letters that only a faint smear joins, and leave faint specks out", () => {
    const image = drawn("1###1###1###1...", "1#.#1#.#1#.#1.11", "1#.#1#.#1#.#1.11", "1###1###1###1...");
    expect(stable(image, 4).boxes.map(({ left, right }) => right - left)).toEqual([3, 3, 3]);
  });
});

it("features count holes, and measure the hull, perimeter and centroid", () => {
  const measure = (...rows: string[]) => {
    const { chosen, boxes, meter } = stable(drawn(...rows), 5);
    meter.measure(chosen[0], boxes[0]);
    const [aspect, , compactness, holes, hull] = meter.features;
    return { aspect: Math.exp(aspect), compactness, holes: Math.expm1(holes), hull: Math.exp(hull), x: meter.x };
  };
  const near = (values) =>
    Object.fromEntries(Object.entries<number>(values).map(([name, value]) => [name, expect.closeTo(value, 4)]));
  expect(measure("###", "#.#", "###", "#.#", "###")).toEqual(
    near({ aspect: 0.6, compactness: Math.sqrt(13) / 24, holes: 2, hull: 15 / 13, x: 3.5 }),
  );
  expect(measure("###", "#..", "###")).toEqual(
    near({ aspect: 1, compactness: Math.sqrt(7) / 16, holes: 0, hull: 9 / 7, x: 2.5 + 6 / 7 }),
  );
});

it("features agree with sums over the pixels that flooding finds", () => {
  const spread = (values: number[]) => {
    const mean = (of: number[]) => of.reduce((a, b) => a + b, 0) / Math.max(1, of.length);
    return Math.sqrt(mean(values.map((value) => (value - mean(values)) ** 2))) / LEVELS;
  };
  const property = fc.property(fc.integer(), (seed) => {
    const random = new Random(seed);
    const image = drawn(
      ...Array.from({ length: 9 }, () => Array.from({ length: 12 }, () => random.pick("0001267##")).join("")),
    );
    const { data, width } = image;
    const { chosen, meter, boxOf, areaOf } = stable(image, 6);
    const around = (at: number) => [at - 1, at + 1, at - width, at + width];
    for (const node of chosen) {
      const box = boxOf(node);
      const inBox = [...data.keys()].filter(
        (at) => at % width >= box.left && at % width < box.right && at >= box.top * width && at < box.bottom * width,
      );
      const floods = inBox
        .filter((at) => data[at] === box.level)
        .map((start) => {
          const pixels = new Set([start]);
          for (const at of pixels) for (const next of around(at)) if (data[next] >= box.level) pixels.add(next);
          return [...pixels];
        });
      const own =
        floods.find((pixels) => pixels.length === areaOf(node) && pixels.every((at) => inBox.includes(at))) ?? [];
      const perimeter = own.flatMap(around).filter((at) => !own.includes(at)).length;
      const ring = inBox.filter((at) => !own.includes(at) && around(at).some((next) => own.includes(next)));
      meter.measure(node, box);
      expect(meter.x).toBeCloseTo(own.reduce((sum, at) => sum + (at % width) + 0.5, 0) / own.length, 5);
      expect(meter.y).toBeCloseTo(own.reduce((sum, at) => sum + Math.floor(at / width) + 0.5, 0) / own.length, 5);
      expect(meter.features[2]).toBeCloseTo(Math.sqrt(own.length) / perimeter, 5);
      expect(meter.features[5]).toBeCloseTo(spread(own.map((at) => data[at])), 5);
      expect(meter.features[6]).toBeCloseTo(spread(ring.map((at) => data[at])), 5);
    }
  });
  fc.assert(property, { seed: 13, numRuns: 60 });
});

it("an underline is lifted, and the letter that stands on it stays", () => {
  const stem = ".".repeat(20) + "##".padEnd(40, ".");
  const image = drawn(stem, stem, stem, stem, stem, "#".repeat(60));
  expect(liftRules(image, 5)).toEqual({ horizontal: [{ left: 2, right: 62, top: 7, bottom: 8 }], vertical: [] });
  expect(stable(image, 5).boxes).toEqual([{ left: 22, top: 2, right: 24, bottom: 8, level: LEVELS }]);
});

it("the grid finds what looking at every point finds", () => {
  const place = fc.integer({ min: -20, max: 120 });
  const property = fc.property(
    fc.array(fc.tuple(place, place)),
    fc.tuple(place, place, place, place),
    (points, [left, top, right, bottom]) => {
      const grid = new Grid(
        points.map(([x]) => x),
        points.map(([, y]) => y),
        points.length,
        13,
      );
      const found = [...grid.found.subarray(0, grid.search(left, top, right, bottom))].sort((a, b) => a - b);
      expect(found).toEqual(
        [...points.keys()].filter(
          (i) => points[i][0] >= left && points[i][0] <= right && points[i][1] >= top && points[i][1] <= bottom,
        ),
      );
    },
  );
  fc.assert(property, { seed: 5 });
});
