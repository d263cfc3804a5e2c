import { heightAt } from "../lines/baseline.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import { paragraphsOf } from "./blocks.ts";
import { splitIntoAreas } from "./columns.ts";
import { findDividers } from "./dividers.ts";
import type { PageLayout } from "./page-layout.ts";
import type { Placed } from "./placed.ts";

/** In x-heights. */
const SHORTEST_COLUMN_RULE = 8;

/** Puts lines in reading order: paragraphs, of lines, of the pieces that share a row. */
export function arrange(lines: ReadLine[], page: PageLayout): ReadLine[][][] {
  const { skew, lean, xHeight, gutters, rules } = page;
  const placed = lines.map((line): ReadLine & Placed => {
    const { left, right, baseline, text } = line;
    const x = (left + right) / 2;
    const y = heightAt(baseline, x) - line.xHeight / 2;
    return { ...line, y, level: y - skew * x, letters: text.replace(/[^\p{L} ]/gu, "").length };
  });
  const ruled = rules.vertical
    .filter(({ top, bottom }) => bottom - top > SHORTEST_COLUMN_RULE * xHeight)
    .map(({ left, top, right, bottom }) => ({ top, bottom, xs: [(left + right) / 2] }));
  const frame = {
    width: page.width,
    height: page.height,
    skew,
    lean,
    xHeight,
    gutters: [...gutters, ...ruled],
    dividers: findDividers(page, skew),
  };
  return splitIntoAreas(placed, frame).flatMap(paragraphsOf);
}
