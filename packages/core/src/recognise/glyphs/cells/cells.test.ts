import { expect, test } from "vitest";
import { greyImage } from "../../../image/grey.ts";
import { Random } from "../../../numeric/random.ts";
import { sum } from "../../../numeric/statistics.ts";
import { CELL, CELL_PIXELS, cellOf, PAPER_ALPHABET } from "./cell.ts";
import { learnTemplates, NOISE, templateMatcher, templateOf } from "./templates.ts";

const PIXELS = Uint16Array.from({ length: CELL_PIXELS }, (_, i) => i);
const random = new Random(1);
const randomCell = () => PIXELS.filter(() => random.chance(0.3));

test("the paper's alphabet has 72 symbols, and a cell 432 pixels", () => {
  expect([new Set(PAPER_ALPHABET).size, CELL_PIXELS]).toEqual([72, 432]);
});

test("with one sample a template, log P = e log m + (432 - e) log(1 - m)", () => {
  const samples = [randomCell(), randomCell(), PIXELS.slice(0, 0)];
  const match = templateMatcher(samples.map((cell, label) => templateOf(label, [cell])));
  for (const cell of [...samples, randomCell(), PIXELS.slice(0, 7)]) {
    samples.forEach((sample, t) => {
      const differing = sum(PIXELS.map((pixel) => Number(cell.includes(pixel) !== sample.includes(pixel))));
      expect(match(cell)[t]).toBeCloseTo(differing * Math.log(NOISE) + (432 - differing) * Math.log(1 - NOISE), 1);
    });
  }
});

test("many samples give each pixel its own chance, and each shape of a character its own template", () => {
  expect(
    templateOf(
      0,
      [[0, 1], [0], [0]].map((cell) => Uint16Array.from(cell)),
    ).shares.slice(0, 3),
  ).toBe("f50");
  const shapes = [randomCell(), randomCell()];
  const cells = Array.from({ length: 200 }, (_, i) => shapes[i % 2].filter(() => random.chance(0.95)));
  const match = templateMatcher(learnTemplates(0, cells, 6, random));
  const averaged = templateMatcher([templateOf(0, cells)]);
  for (const shape of shapes) expect(Math.max(...match(shape))).toBeGreaterThan(averaged(shape)[0] + 50);
});

test("a glyph keeps its height and size in the cell, and a wide one is squeezed", () => {
  const place = (left: number, top: number, right: number, bottom: number) => {
    const ink = greyImage(80, 48);
    for (let y = top; y < bottom; y++) ink.data.fill(1, y * 80 + left, y * 80 + right);
    const cell = [...cellOf(ink, { left: 0, right: 80 })];
    const [xs, ys] = [cell.map((i) => i % CELL.width), cell.map((i) => Math.floor(i / CELL.width))];
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1];
  };
  expect(place(50, 32, 54, 36)).toEqual([8, 16, 10, 18]);
  expect(place(4, 14, 64, 36)).toEqual([0, 7, 18, 18]);
});
