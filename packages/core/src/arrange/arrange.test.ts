import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { ReadLine } from "../recognise/read-line.ts";
import { arrange } from "./arrange.ts";
import { typeFeatures } from "./block-types.ts";
import { findGaps } from "./gaps.ts";
import stored from "./model.json" with { type: "json" };
import { Walk } from "./order.ts";
import { piecesOf, sheetOf } from "./pieces.ts";
import { rowOf } from "./rows.ts";
import { findStacks } from "./stacks.ts";
import { tableFeatures } from "./tables/evidence.ts";
import { verticalSight } from "./visibility.ts";
import { zoneOf } from "./zones.ts";

const PROSE =
  `the harbour board met on the first Monday of March to consider the state of the north pier which had suffered
  greatly in the winter gales and the engineer reported that forty feet of the outer wall must be taken down`.split(
    /\s+/,
  );

/** A line with an x-height of `size`, justified to `right` if that is given. */
function line(text: string, left: number, foot: number, size = 10, right = 0): ReadLine {
  const texts = text.split(" ");
  const ink = texts.join("").length * size;
  const space = right ? (right - left - ink) / (texts.length - 1) : 0.7 * size;
  let x = left - space;
  const words = texts.map((word) => {
    const start = x + space;
    x = start + word.length * size;
    return { text: word, left: start, right: x, confidence: 1, errors: 0, ascent: 1.4 * size, descent: 0 };
  });
  const baseline = [
    [left, foot],
    [x, foot],
  ];
  return {
    turn: 0,
    left,
    right: x,
    baseline,
    xHeight: size,
    foundXHeight: size,
    glyphs: 1,
    words,
    text,
    posterior: 1,
    contrast: 1,
  };
}

function column(left: number, right: number, top: number, count: number, size = 10, opening = ""): ReadLine[] {
  let at = left + top;
  return Array.from({ length: count }, (_, i) => {
    const words = i === 0 && opening ? [opening] : [];
    while ((`${words.join(" ")} ${PROSE[at % PROSE.length]}`.length - 0.35 * words.length) * size < right - left)
      words.push(PROSE[at++ % PROSE.length]);
    return line(words.join(" "), left, top + 2.4 * size * i, size, right);
  });
}

const layoutOf = (width: number, height: number, changes = {}) => ({
  ...{ width, height, xHeight: 10, skew: 0, lean: 0, letters: [], marks: [], pictures: [] },
  rules: { horizontal: [], vertical: [] },
  ...changes,
});
const wordsOf = (lines: ReadLine[]) => lines.flatMap(({ words }) => words);
const across = (left: number, right: number, y: number) => ({ left, right, top: y, bottom: y + 2 });
const down = (x: number, top: number, bottom: number) => ({ left: x, right: x + 2, top, bottom });

/** Arranges lines that are given in reading order, from the last to the first. */
function expectInOrder(lines: ReadLine[], layout) {
  const blocks = arrange(lines.toReversed(), layout);
  const place = ({ text, left }) => `${text} ${Math.round(left)}`;
  expect(wordsOf(blocks.flatMap(({ rows }) => rows.flat())).map(place)).toEqual(wordsOf(lines).map(place));
  return blocks;
}

describe("types", () => {
  test("a book page has a head, a number, a heading, a marginal note and a footnote", () => {
    const lines = [
      line("48", 200, 110, 9),
      line("THE NORTH PIER", 390, 110, 9),
      ...column(200, 720, 160, 9),
      line("The Winter Gales", 350, 430, 14),
      ...column(200, 720, 480, 14, 10, "When"),
      line("Storm of", 100, 528, 8),
      line("March.", 100, 547, 8),
      ...column(200, 720, 850, 3, 8, "*"),
    ];
    const blocks = expectInOrder(
      lines,
      layoutOf(900, 1050, { rules: { horizontal: [across(200, 330, 822)], vertical: [] } }),
    );
    expect(blocks.map(({ type }) => type)).toEqual([
      "page-number",
      "header",
      "paragraph",
      "heading",
      "paragraph",
      "marginalia",
      "footnote",
      "separator",
    ]);
  });

  test("the edge of the facing page is left out", () => {
    const body = column(200, 720, 160, 30);
    const sliver = Array.from({ length: 24 }, (_, i) => line(PROSE[i].slice(1, 6), 3, 170 + 24 * i));
    expect(wordsOf(arrange([...sliver, ...body], layoutOf(900, 1050)).flatMap(({ rows }) => rows.flat()))).toEqual(
      wordsOf(body),
    );
  });
});

describe("order", () => {
  test("headlines that the search joined across a thin rule go each with its own column", () => {
    const [first, second] = [line("Storm wrecks the pier", 105, 150, 17), line("Boats are all safe", 475, 150, 17)];
    const joined = { ...first, right: second.right, words: [...first.words, ...second.words] };
    const columns = [column(100, 450, 200, 30, 10, "When"), column(470, 820, 200, 30, 10, "After")];
    const head = line("THE HARBOUR GAZETTE, MONDAY", 320, 80);
    const rules = { horizontal: [across(100, 820, 100)], vertical: [down(459, 110, 920)] };
    const blocks = arrange([head, joined, ...columns.flat()], layoutOf(920, 1100, { rules }));
    expect(wordsOf(blocks.flatMap(({ rows }) => rows.flat()))).toEqual(
      wordsOf([head, first, ...columns[0], second, ...columns[1]]),
    );
  });

  test("columns go on under a photograph that splits them", () => {
    const split = (left: number) => [...column(left, left + 340, 200, 12), ...column(left, left + 340, 860, 12)];
    const pictures = [{ left: 100, right: 810, top: 490, bottom: 820 }];
    const lines = [
      line("The Pier After the Gale", 350, 140, 22),
      ...split(100),
      ...split(470),
      ...column(840, 1180, 200, 39),
    ];
    expect(expectInOrder(lines, layoutOf(1280, 1400, { pictures })).map(({ type }) => type)).toContain("picture");
  });

  test("a serial under a worn rule follows all the columns above it", () => {
    const columns = (top: number, count: number) =>
      [100, 470, 840].flatMap((left) => column(left, left + 345, top, count));
    const rules = { horizontal: [across(100, 430, 925), across(520, 1185, 925)], vertical: [] };
    expectInOrder([...columns(200, 30), ...columns(960, 14)], layoutOf(1280, 1500, { rules }));
  });

  test("an index is read down, and a statement across", () => {
    const entries = [...new Set(PROSE.map((word) => word[0].toUpperCase() + word.slice(1)))].sort();
    const index = entries
      .slice(0, 28)
      .map((word, i) => line(`${word}, ${7 * i + 3}, ${200 + i}`, i < 14 ? 150 : 500, 200 + 25 * (i % 14)));
    expectInOrder(index, layoutOf(900, 1100));
    const statement = entries
      .slice(0, 12)
      .flatMap((word, i) => [
        line(`${word} dues received`, 100, 200 + 25 * i),
        line(`${4100 + i}`, 750, 200 + 25 * i),
        line(`${10 + i},204.50`, 900, 200 + 25 * i),
      ]);
    expectInOrder(statement, layoutOf(1100, 1400));
  });

  test("a stamp stays apart from the address beside it", () => {
    const address = ["Mr John Reid", "14 Harbour Street", "North Shields", "Northumberland"].map((text, i) =>
      line(text, 100, 250 + 26 * i),
    );
    const stamp = ["RECEIVED", "12 MAY 1923", "TOWN CLERK"].map((text, i) =>
      line(text, 680 - 7 * text.length, 242 + 38 * i, 14),
    );
    expectInOrder([...address, ...stamp, ...column(100, 800, 420, 20, 10, "When")], layoutOf(900, 1200));
  });
});

test("a table has spanning headings, cells of two lines and empty cells", () => {
  const rows = [
    ["Parish", "1881", "1891", "1881", "1891"],
    ["Holt", "412", "398", "440", "431"],
    ["Saint Mary", "-51.2", "", "77.5", "80.1"],
    ["  without"],
    ["Overy", "1", "—", ".864", "12"],
    ["Wells", "902", "911", "987", "1004"],
  ];
  const cells = rows.flatMap((row, r) =>
    row.flatMap((text, c) =>
      text ? line(text.trim(), c ? 250 + 120 * c - 10 * text.length : 100 + 10 * text.search(/\S/), 240 + 28 * r) : [],
    ),
  );
  const [table, ...rest] = arrange([line("Males", 385, 212), line("Females", 615, 212), ...cells], layoutOf(900, 1100));
  expect(rest).toEqual([]);
  expect(table.cells.filter(({ row }) => row === 0)).toMatchObject([
    { text: "" },
    { text: "Males", columnSpan: 2 },
    { text: "Females", column: 3, columnSpan: 2 },
  ]);
  expect(table.cells.filter(({ row }) => row === 3).map(({ text }) => text)).toEqual([
    "Saint Mary without",
    "-51.2",
    "",
    "77.5",
    "80.1",
  ]);
  expect(table.rows).toHaveLength(6);
});

test("every word comes out once, wherever the lines lie", () => {
  const text = fc.array(fc.constantFrom(...PROSE, "12", "4.50", "—", "Total"), { minLength: 1, maxLength: 4 });
  const snapped = fc.tuple(
    text,
    fc.integer({ min: 1, max: 7 }),
    fc.integer({ min: 1, max: 14 }),
    fc.constantFrom(0, 0, 0, 9),
    fc.constantFrom(10, 10, 10, 7, 25),
  );
  const rule = fc.tuple(fc.nat(900), fc.nat(400));
  fc.assert(
    fc.property(fc.array(snapped, { maxLength: 70, size: "max" }), fc.array(rule, { maxLength: 8 }), (given, ruled) => {
      const lines = given.map(([words, x, y, shift, size]) =>
        line(words.join(" "), 130 * x + shift, 28 * y + shift, size),
      );
      const rules = {
        horizontal: ruled.map(([, y]) => across(100, 1100, y)),
        vertical: ruled.map(([x]) => down(x, 10, 420)),
      };
      const blocks = arrange(lines, layoutOf(3000, 3000, { rules }));
      const words = wordsOf(blocks.flatMap(({ rows }) => rows.flat()));
      expect(words.length).toBe(wordsOf(lines).length);
      expect(new Set(words).size).toBe(words.length);
      for (const { cells = [] } of blocks) {
        const places = cells.flatMap(({ row, column, rowSpan, columnSpan }) =>
          Array.from(
            { length: rowSpan * columnSpan },
            (_, i) => `${row + Math.floor(i / columnSpan)} ${column + (i % columnSpan)}`,
          ),
        );
        expect(new Set(places).size).toBe(places.length);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("the sweep sees what looking at every column of cells sees", () => {
  const box = fc.tuple(fc.nat(30), fc.integer({ min: 1, max: 12 }));
  fc.assert(
    fc.property(fc.array(box, { maxLength: 25 }), (spans) => {
      const boxes = spans.map(([left, width], i) => ({ left, right: left + width, top: 2 * i, bottom: 2 * i + 1 }));
      const slow = boxes.map(({ left, right }, i) => {
        const above = Array.from({ length: right - left }, (_, x) =>
          boxes.slice(0, i).findLastIndex((other) => other.left <= left + x && left + x < other.right),
        );
        return [...new Set(above)].filter((j) => j >= 0).sort((a, b) => b - a);
      });
      expect(verticalSight(boxes, 1).before).toEqual(slow);
    }),
    { seed: 1 },
  );
});

test("the shipped trees were trained on today's features: `npm run train:layout` renews them", () => {
  const lines = [100, 500].flatMap((left) => column(left, left + 300, 100, 3));
  const sheet = sheetOf(lines, layoutOf(900, 900));
  const pieces = piecesOf(lines, sheet);
  const rows = pieces.map((piece) => rowOf([piece], 0));
  const zones = [zoneOf(rows)];
  const features = {
    joined: findGaps(pieces, sheet)[0].features,
    stacked: findStacks(rows, sheet)[0].features,
    table: tableFeatures(zones[0], sheet),
    heading: typeFeatures(zones, sheet)[0],
    next: new Walk(zones, sheet).features([0])[0],
  };
  for (const [decision, own] of Object.entries(features)) expect(stored[decision].features).toEqual(Object.keys(own));
});
