import { heightAt } from "../lines/baseline.ts";
import type { PageGroups } from "../lines/group-regions.ts";
import type { ReadLine } from "../verify/verify.ts";
import { paragraphsOf } from "./blocks.ts";
import { splitIntoAreas } from "./columns.ts";
import { findDividers } from "./dividers.ts";
import type { Placed } from "./placed.ts";

/** In x-heights. */
const SHORTEST_COLUMN_RULE = 8;

/** Puts lines in reading order: paragraphs, of lines, of the pieces that share a row. */
export function arrange(lines: ReadLine[], page: PageGroups): ReadLine[][][] {
  const { skew, lean, scale, xHeight, gutters, rules } = page;
  const placed = lines.map((line): ReadLine & Placed => {
    const { left, right, baseline } = line.candidate;
    const size = line.reading.path.xHeight / scale;
    const x = (left + right) / 2;
    const y = heightAt(baseline, x) - size / 2;
    const { text } = line.reading;
    const letters = text.replace(/[^\p{L} ]/gu, "").length;
    return {
      candidate: line.candidate,
      reading: line.reading,
      left,
      right,
      y,
      level: y - skew * x,
      xHeight: size,
      text,
      letters,
    };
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
