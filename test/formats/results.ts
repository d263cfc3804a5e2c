/** Results made up for the writers, with no engine. */

import { cornersOf, plainParagraphs } from "@galley/core/blocks";
import { failedPage } from "@galley/formats";
import type { Page, ReadPage, Result } from "@galley/formats/result";
import type { Block, Line } from "#core/result";

const LETTER = { width: 12, height: 24, ascent: 18 };

/** A level line of fixed-width letters, with its top left corner at (x, y). */
export function lineOf(text: string, x: number, y: number, block = 0): Line {
  const { width, height, ascent } = LETTER;
  const box: Line["box"] = [x, y, text.length * width, height];
  const words = [...text.matchAll(/[^ ]+/g)].map(({ 0: word, index }): Line["words"][number] => ({
    text: word,
    box: [x + index * width, y, word.length * width, height],
    confidence: 0.9,
  }));
  return {
    text,
    confidence: 0.9,
    block,
    box,
    polygon: cornersOf(box),
    baseline: [
      [x, y + ascent],
      [x + box[2], y + ascent],
    ],
    words,
    direction: { slope: 0, top: [y, y + 6], bottom: [y + ascent, y + height] },
    energy: { total: -12.5, heightRatio: -3, centroidAngle: -3, distance: -3, bands: -3.5 },
  };
}

export function pageOf(lines: Line[], changes: Partial<ReadPage> = {}): ReadPage {
  return {
    number: 1,
    status: lines.length > 0 ? "ok" : "blank",
    width: 600,
    height: 300,
    dpi: 300,
    rotation: 0,
    language: "en",
    estimatedCer: 0.01,
    ...plainParagraphs(lines),
    diagnostics: {
      regions: 0,
      edges: 0,
      linkedEdges: 0,
      energy: { triplets: 0, extend: 0, prune: 0 },
      uncovered: [],
      milliseconds: { decode: 0, regions: 0, lines: 0, layout: 0, recognise: 0 },
    },
    ...changes,
  };
}

export function resultOf(...pages: Page[]): Result {
  return {
    version: 1,
    source: { uri: "s3://scans/a.tif", bytes: 1, revision: "1", sha256: "5ca9" },
    engine: { version: "0.1.0", models: "m0de1", settings: { language: "en" }, fingerprint: "f1n9e4" },
    pages: pages.map((page, i) => ({ ...page, number: i + 1 })),
  };
}

export const AWKWARD_NAME = `box <1>/7 "a" & 'b'; c\u0001\n.tif`;
export const AWKWARD_TEXT = `<b> &amp; "a" 'b' ]]> (\\) \u0000x\fy œ€𝔄`;

/** Markup and control characters, a line that leaves the page, and turned, blank and failed pages. */
export function awkwardResult(): Result {
  const lines = [lineOf(AWKWARD_TEXT, 20, 20), lineOf("a bro-", 20, 60), lineOf("ken word", -4.5, 290, 1)];
  return resultOf(
    pageOf(lines),
    pageOf([], { language: null, dpi: null }),
    failedPage(3, { code: "damaged", message: "cut <here> & \u0002" }),
    pageOf([lineOf("turned", 20, 20)], { rotation: 270, dpi: 204, verticalDpi: 98 }),
  );
}

/** A page with a block of every type. Its table has a spanning heading, a cell of two lines and an empty cell. */
export function typedPage(): ReadPage {
  const texts: [Block["type"], ...string[]][] = [
    ["header", "THE PARISH"],
    ["page-number", "12"],
    ["heading", "Rates and", "<tithes>"],
    ["paragraph", "A well-", "known rec-", "tor kept the"],
    ["marginalia", "1781"],
    ["footnote", "* See p. 4"],
    ["paragraph", "books himself."],
    ["picture"],
    ["caption", "The church"],
    ["footer", "Vol. II"],
    ["separator"],
  ];
  const lines = texts.flatMap(([, ...own], b) => own.map((text, l) => lineOf(text, 20, 100 * b + 30 * l, b)));
  const block = (type: Block["type"], box: Block["box"]): Block => ({ type, box, polygon: cornersOf(box) });
  const blocks = texts.map(([type], b) => block(type, [20, 100 * b, 200, 90]));
  const cells = [
    [0, 0, 1, "Parish"],
    [0, 1, 2, "Net, gross"],
    [1, 0, 1, "Saint Mary"],
    [1, 1, 1, "−51.2"],
    [1, 2, 1, "=A1"],
    [2, 0, 1, "Holt"],
    [2, 1, 1, ""],
    [2, 2, 1, "-"],
  ] as const;
  blocks.push({
    ...block("table", [0, 1200, 450, 210]),
    cells: cells.map(([row, column, columnSpan, text]) => {
      return { row, column, rowSpan: 1, columnSpan, box: [150 * column, 1200 + 70 * row, 150 * columnSpan, 70], text };
    }),
  });
  for (const row of [0, 1, 2]) {
    const words = cells.flatMap(([r, column, , text]) => {
      const printed = r !== row ? [] : column === 0 ? text.split(" ") : [text];
      return printed.flatMap((part, l) => lineOf(part, 150 * column + 5, 1205 + 70 * row + 30 * l).words);
    });
    const text = words.map((word) => word.text).join(" ");
    lines.push({ ...lineOf("x".repeat(36), 5, 1205 + 70 * row, texts.length), text, words });
  }
  lines[0] = { ...lines[0], script: "Cyrl", language: "ru", writing: "hand" };
  return pageOf([], { status: "ok", height: 1500, blocks, lines });
}

/** Lines of ten words, about as many as a book holds on this much paper. */
export function printedPage(width: number, height: number): ReadPage {
  const text = "the engineer reported that forty feet of the outer wall";
  const lineAt = (i: number): Line =>
    lineOf(text, 100 + 700 * Math.floor((i * 50) / height), (i * 50) % height, i >> 3);
  return pageOf(
    Array.from({ length: Math.round((width * height) / 150_000) }, (_, i) => lineAt(i)),
    { width, height },
  );
}
