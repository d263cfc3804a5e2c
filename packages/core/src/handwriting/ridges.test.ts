import { expect, test } from "vitest";
import { heightAt } from "../lines/baseline.ts";
import { type BaselineMap, USUAL_SIZE } from "./baseline-map.ts";
import { findRidges } from "./ridges.ts";

const [COLUMNS, ROWS, CELL] = [120, 40, 10];

interface Drawn {
  from: number;
  to: number;
  y: (x: number) => number;
  print?: boolean;
}

/** The map that a faultless network would give. Lengths are cells. */
function mapOf(...lines: Drawn[]): BaselineMap {
  const plane = (fill: number) => new Float32Array(COLUMNS * ROWS).fill(fill);
  const planes = {
    line: plane(-8),
    offset: plane(0),
    size: plane(0),
    print: plane(-4),
    inverted: plane(-4),
    sideways: plane(-4),
  };
  for (const { from, to, y, print } of lines) {
    for (let column = from; column < to; column++) {
      for (let row = 0; row < ROWS; row++) {
        const [at, offset] = [row * COLUMNS + column, y(column + 0.5) - row - 0.5];
        if (4 - 4 * offset ** 2 < planes.line[at]) continue;
        planes.line[at] = 4 - 4 * offset ** 2;
        planes.offset[at] = offset;
        planes.print[at] = print ? 4 : -4;
      }
    }
  }
  return { columns: COLUMNS, rows: ROWS, cell: CELL, ...planes };
}

const endsOf = (map: BaselineMap) => findRidges(map).map(({ left, right }) => [left / CELL, right / CELL]);

test("close lines that slope and waver are each followed", () => {
  const lines = [8, 13].map((top, i) => ({ from: 5, to: 115 - i, y: (x: number) => top + 0.1 * x + Math.sin(x / 9) }));
  const ridges = findRidges(mapOf(...lines));
  expect(ridges.map(({ size }) => Math.round(size))).toEqual([USUAL_SIZE * CELL, USUAL_SIZE * CELL]);
  for (const [i, { middle }] of ridges.entries()) {
    for (let x = 10; x < 110; x += 7)
      expect(Math.abs(heightAt(middle, x * CELL) / CELL - lines[i].y(x))).toBeLessThan(0.2);
  }
});

test("a space is crossed, and the gap before a marginal note is not", () => {
  const y = () => 20;
  expect(endsOf(mapOf({ from: 0, to: 15, y }, { from: 25, to: 60, y }, { from: 63, to: 110, y }))).toEqual([
    [25, 110],
    [0, 15],
  ]);
});

test("an insertion between lines is a line of its own", () => {
  expect(endsOf(mapOf({ from: 5, to: 110, y: () => 20 }, { from: 40, to: 60, y: () => 17 }))).toEqual([
    [5, 110],
    [40, 60],
  ]);
});

test("a form's line is cut where its print ends, but not for a moment's doubt", () => {
  const y = () => 20;
  const form = mapOf(
    { from: 5, to: 40, y, print: true },
    { from: 40, to: 80, y },
    { from: 80, to: 83, y, print: true },
    { from: 83, to: 110, y },
  );
  expect(findRidges(form)[0].parts?.map(({ left, print }) => [left / CELL, print > 0.5])).toEqual([
    [5, true],
    [40, false],
  ]);
});

test("an empty map has no lines", () => {
  expect(findRidges(mapOf())).toEqual([]);
});
