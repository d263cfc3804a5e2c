import type { GreyImage } from "../image/grey.ts";
import { clamp, quantileOfStart } from "../numeric/statistics.ts";
import { overlap, type Rect } from "./boxes.ts";
import type { StableRegion } from "./candidates.ts";

/** Printed rules, underlines and the edges of the scan. A skewed rule comes as several pieces. */
export interface Rules {
  horizontal: Rect[];
  vertical: Rect[];
}

/** In x-heights. */
const SHORTEST_HORIZONTAL = 6;
const SHORTEST_VERTICAL = 4.5;
const THICKEST = 0.45;

/** Places along a run at which its thickness is tried. */
const PROBES = 16;
/** Stands for ink that will be erased, and still counts towards the thickness of other runs. */
const ERASED = 255;

interface Run {
  /** The row or column, and the stretch along it. */
  line: number;
  from: number;
  to: number;
}

/** How to walk an image by rows or by columns: the offsets to the next line and to the next pixel of a line. */
interface Axis {
  levels: Uint8Array;
  lines: number;
  length: number;
  across: number;
  along: number;
}

const thicknesses = new Float64Array(PROBES);

/** The first place from `at` on, in steps of `step`, that is paper, counted in steps; at most `limit`. */
function inkFrom(levels: Uint8Array, at: number, step: number, limit: number): number {
  let count = 1;
  while (count < limit && levels[at + count * step] !== 0) count++;
  return count;
}

/** Adds the long runs that pass through one place along the lines, unless an earlier place `reached` them. */
function runsThrough(axis: Axis, probe: number, shortest: number, reached: Int32Array, runs: Run[]): void {
  const { levels, lines, length, across, along } = axis;
  const half = (shortest >> 1) - 1;
  for (let line = 1, at = probe * along + across; line < lines - 1; line++, at += across) {
    // A long run also holds the pixel half its least length to one side, which few letters do.
    const beside = levels[at - half * along] | (probe + half < length ? levels[at + half * along] : 0);
    if (levels[at] * beside === 0 || probe < reached[line]) continue;
    const from = probe + 1 - inkFrom(levels, at, 0 - along, length);
    const to = probe + inkFrom(levels, at, along, length);
    reached[line] = to;
    if (to - from >= shortest) runs.push({ line, from, to });
  }
}

/** Runs of ink at least `shortest` long. Any such run holds one of every `shortest` pixels, so only those are tried. */
function longRuns(axis: Axis, shortest: number): Run[] {
  const runs: Run[] = [];
  const reached = new Int32Array(axis.lines);
  for (let probe = shortest; probe < axis.length; probe += shortest) runsThrough(axis, probe, shortest, reached, runs);
  return runs.sort((a, b) => a.line - b.line);
}

/** The thickest cross-section of a run that is still bare rule; 0 when the run is mostly too thick to be one. */
function ruleThickness({ levels, across, along }: Axis, { line, from, to }: Run, usual: number): number {
  // A long rule may be a heavy one.
  const heaviest = clamp((to - from) / 16, usual, 3 * usual);
  const limit = (heaviest | 0) + 1;
  for (let probe = 0; probe < PROBES; probe++) {
    const at = line * across + (from + ((((probe + 0.5) * (to - from)) / PROBES) | 0)) * along;
    thicknesses[probe] = inkFrom(levels, at, 0 - across, limit) + inkFrom(levels, at, across, limit) - 1;
  }
  // Letters stand along an underline, but stems that touch from line to line must not pass for a vertical rule.
  if (quantileOfStart(thicknesses, PROBES, along === 1 ? 0.45 : 0.7) > heaviest) return 0;
  return clamp(1.3 * quantileOfStart(thicknesses, PROBES, 0.3) + 1, usual, heaviest) | 0;
}

function markThin({ levels, across, along }: Axis, { line, from, to }: Run, thickest: number, erased: number[]): void {
  for (let at = line * across + from * along, i = from; i < to; i++, at += along) {
    // An earlier run has seen to this cross-section.
    if (levels[at - across] === ERASED) continue;
    const back = inkFrom(levels, at, 0 - across, thickest + 1);
    const on = inkFrom(levels, at, across, thickest + 1);
    if (back + on - 1 > thickest) continue;
    for (let side = 1 - back; side < on; side++) {
      levels[at + side * across] = ERASED;
      erased.push(at + side * across);
    }
  }
}

/** Erases the thin stretches of runs that are mostly thin, leaving whatever crosses them, and returns those runs. */
function eraseThin(axis: Axis, runs: Run[], usual: number): Run[] {
  const erased: number[] = [];
  const thin = runs.filter((run) => {
    const thickest = ruleThickness(axis, run, usual);
    if (thickest > 0) markThin(axis, run, thickest, erased);
    return thickest > 0;
  });
  for (let i = 0; i < erased.length; i++) axis.levels[erased[i]] = 0;
  return thin;
}

/** Merges runs that lie side by side. In the result, left and right run along the rule. */
function mergeRuns(runs: Run[], thickest: number): Rect[] {
  const rules: Rect[] = [];
  let open: Rect[] = [];
  for (const { line, from, to } of runs) {
    open = open.filter((rule) => rule.bottom >= line && line - rule.top < thickest);
    const rule = open.find(({ left, right }) => overlap(left, right, from, to) > 0);
    if (rule) {
      Object.assign(rule, { left: Math.min(rule.left, from), right: Math.max(rule.right, to), bottom: line + 1 });
    } else {
      open.push({ left: from, right: to, top: line, bottom: line + 1 });
      rules.push(open[open.length - 1]);
    }
  }
  return rules;
}

/** Finds rules in the output of `darkness` and erases them, so that the letters that touch them come free. */
export function liftRules({ data, width, height }: GreyImage, xHeight: number): Rules {
  const thickest = Math.max(3, Math.round(THICKEST * xHeight));
  const byRows = { levels: data, lines: height, length: width, across: width, along: 1 };
  const byColumns = { levels: data, lines: width, length: height, across: 1, along: width };
  const rows = longRuns(byRows, Math.ceil(SHORTEST_HORIZONTAL * xHeight));
  const columns = longRuns(byColumns, Math.ceil(SHORTEST_VERTICAL * xHeight));
  const horizontal = mergeRuns(eraseThin(byRows, rows, thickest), thickest);
  const vertical = mergeRuns(eraseThin(byColumns, columns, thickest), thickest);
  return {
    horizontal,
    vertical: vertical.map((rule) => ({ left: rule.top, right: rule.bottom, top: rule.left, bottom: rule.right })),
  };
}

/** Leaves out the vertical pieces that are only the hairlines of a headline's letters. */
export function withoutHairlines({ horizontal, vertical }: Rules, regions: StableRegion[], xHeight: number): Rules {
  const isLarge = ({ left, top, right, bottom, isLetter }: StableRegion): boolean =>
    bottom - top > 2.5 * xHeight && isLetter && right - left > 0.25 * (bottom - top);
  const large = vertical.length > 0 ? regions.filter(isLarge) : [];
  const isStroke = (rule: Rect): boolean =>
    large.some(
      ({ left, top, right, bottom }) =>
        overlap(left, right, rule.left, rule.right) > -xHeight &&
        overlap(top, bottom, rule.top, rule.bottom) > 0.55 * (rule.bottom - rule.top),
    );
  return { horizontal, vertical: vertical.filter((rule) => !isStroke(rule)) };
}
