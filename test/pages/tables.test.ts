import { describe, expect, it } from "vitest";
import { PageComposer } from "#core/learn/render/page";
import { body, flow, read, textOf, viaSharp } from "./harness.ts";
import { drawTable, mistakesIn } from "./tables.ts";
import { ENGLISH, roman } from "./type-case.ts";

const ROWS = [
  ["Crop", "Acres", "Share", "Grade", "Sold"],
  ["Wheat", "78,306.75", "51.2", "4", "x"],
  ["Barley", "12,858.76", "—", "9", ""],
  ["Oats", "4,293.56", "43.7", "1", "x"],
  ["Beans", "38,884.60", "—", "0", "x"],
  ["Timber", "959.29", "88.5", "7", ""],
];
const content = () => ({
  cells: ROWS.flatMap((texts, row) =>
    texts.map((text, column) => ({ row, column, rowSpan: 1, columnSpan: 1, lines: text ? [text] : [] })),
  ),
  rows: ROWS.length,
  headingRows: 1,
  isText: [true, false, false, false, false],
});
const PLAIN = { ruling: "none", shaded: false, leaders: false, gap: 5, padding: 0.9, slack: 0 };

describe("tables", () => {
  it.each([
    ["plain", 1, {}],
    ["ruled", 2, { ruling: "grid" }],
    ["part-ruled, with leaders", 3, { ruling: "heading", leaders: true }],
    ["shaded", 5, { shaded: true }],
  ])("keeps every figure and mark of a %s table in its cell", async (_, seed, style) => {
    const table = drawTable(seed, roman, { ...PLAIN, ...style }, content());
    expect(mistakesIn(table.content, await read(table.image))).toEqual({ rows: [], cells: [] });
  });

  it("reads a table that is printed sideways", async () => {
    const table = drawTable(7, roman, { ...PLAIN, ruling: "columns" }, content());
    const reading = await read(await viaSharp(table.image, (image) => image.rotate(270)));
    expect(mistakesIn(table.content, reading)).toEqual({ rows: [], cells: [] });
  });

  it("reads comb boxes as one value", async () => {
    const page = new PageComposer(900, 420);
    flow(page, [ENGLISH[0]], 60, 840, 30);
    page.line("Number", 60, 332, body);
    for (const y of [300, 346]) page.rule({ left: 300, right: 702, top: y, bottom: y + 2 });
    for (let i = 0; i <= 10; i++) page.rule({ left: 300 + 40 * i, right: 302 + 40 * i, top: 300, bottom: 346 });
    for (const [i, digit] of [..."40719253"].entries()) page.line(digit, 321 + 40 * i, 332, body, true);
    expect(textOf(await read(page.finish()))).toMatch(/Number\s40719253$/);
  });
});

it("parts a marginal note from the line that it nearly touches", async () => {
  const page = new PageComposer(1100, 620);
  flow(page, ENGLISH.slice(0, 3), 60, 780, 40);
  const [first] = page.lines[2].glyphs;
  page.line("The outer wall.", 790, first.bottom, { face: roman, xHeight: 9 });
  const { lines, blocks } = await read(page.finish());
  expect(blocks[lines.find(({ text }) => text === "The outer wall.")?.block]).toMatchObject({ type: "marginalia" });
});
