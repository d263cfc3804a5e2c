import { heightAt } from "../layout/baseline.ts";
import { paragraphsOf } from "../layout/blocks.ts";
import { type Placed, splitIntoAreas } from "../layout/columns.ts";
import { joinDividers } from "../layout/dividers.ts";
import type { PageGroups } from "../layout/group-regions.ts";
import type { ReadLine } from "./verify.ts";

/** Puts lines in reading order: paragraphs, of lines, of the pieces that share a row. */
export function arrange(lines: ReadLine[], { skew, xHeight, gutters, rules }: PageGroups): ReadLine[][][] {
  const placed = lines.map((line): ReadLine & Placed => {
    const { left, right, baseline, xHeight: size } = line.candidate;
    const x = (left + right) / 2;
    const y = heightAt(baseline, x) - size / 2;
    return { ...line, left, right, y, level: y - skew * x, xHeight: size, text: line.reading.text };
  });
  return splitIntoAreas(placed, {
    skew,
    xHeight,
    gutters,
    rules: joinDividers(rules.horizontal, skew, xHeight),
  }).flatMap(paragraphsOf);
}
