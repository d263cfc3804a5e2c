/** Results made up for the writers, with no engine. */

import { cornersOf, failedPage } from "@galley/formats";
import type { Page, ReadPage, Result } from "@galley/formats/result";
import type { Line } from "#core/result";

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
    lines,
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
