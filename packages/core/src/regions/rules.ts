import type { GreyImage } from "../image/grey.ts";
import { clamp, quantile } from "../numeric/statistics.ts";
import { overlap, type Rect } from "./boxes.ts";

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

/** Runs of ink at least `shortest` long. Any such run holds one of every `shortest` pixels, so only those are tried. */
function longRuns(
  levels: Uint8Array,
  lines: number,
  length: number,
  across: number,
  along: number,
  shortest: number,
): Run[] {
  const runs: Run[] = [];
  const reached = new Int32Array(lines);
  for (let probe = shortest; probe < length; probe += shortest) {
    for (let line = 1, at = probe * along + across; line < lines - 1; line++, at += across) {
      if (levels[at] === 0 || probe < reached[line]) continue;
      let from = probe;
      let to = probe + 1;
      for (let back = at - along; levels[back] !== 0; back -= along) from--;
      for (let on = at + along; levels[on] !== 0; on += along) to++;
      reached[line] = to;
      if (to - from >= shortest) runs.push({ line, from, to });
    }
  }
  return runs.sort((a, b) => a.line - b.line);
}

/** Erases the thin stretches of runs that are mostly thin, leaving whatever crosses them, and returns those runs. */
function eraseThin(levels: Uint8Array, runs: Run[], across: number, along: number, usual: number): Run[] {
  const erased: number[] = [];
  const thin = runs.filter(({ line, from, to }) => {
    // A long rule may be a heavy one.
    const heaviest = clamp((to - from) / 16, usual, 3 * usual);
    const extent = (at: number, step: number): number => {
      let count = 1;
      while (count <= heaviest && levels[at + count * step] !== 0) count++;
      return count;
    };
    const first = line * across + from * along;
    const thicknesses: number[] = [];
    for (let probe = 0; probe < PROBES; probe++) {
      const at = first + Math.floor(((probe + 0.5) * (to - from)) / PROBES) * along;
      thicknesses.push(extent(at, -across) + extent(at, across) - 1);
    }
    // Letters stand along an underline, but stems that touch from line to line must not pass for a vertical rule.
    if (quantile(thicknesses, along === 1 ? 0.45 : 0.7) > heaviest) return false;
    const thickest = clamp(1.3 * quantile(thicknesses, 0.3) + 1, usual, heaviest);
    for (let at = first, i = from; i < to; i++, at += along) {
      // An earlier run has seen to this cross-section.
      if (levels[at - across] === ERASED) continue;
      const back = extent(at, -across);
      const on = extent(at, across);
      if (back + on - 1 > thickest) continue;
      for (let side = 1 - back; side < on; side++) {
        levels[at + side * across] = ERASED;
        erased.push(at + side * across);
      }
    }
    return true;
  });
  for (const at of erased) levels[at] = 0;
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
  const rows = longRuns(data, height, width, width, 1, Math.ceil(SHORTEST_HORIZONTAL * xHeight));
  const columns = longRuns(data, width, height, 1, width, Math.ceil(SHORTEST_VERTICAL * xHeight));
  const horizontal = mergeRuns(eraseThin(data, rows, width, 1, thickest), thickest);
  const vertical = mergeRuns(eraseThin(data, columns, 1, width, thickest), thickest);
  return {
    horizontal,
    vertical: vertical.map((rule) => ({ left: rule.top, right: rule.bottom, top: rule.left, bottom: rule.right })),
  };
}

/** Leaves out the vertical pieces that are only the hairlines of a headline's letters. */
export function withoutHairlines({ horizontal, vertical }: Rules, letters: Rect[], xHeight: number): Rules {
  const large = letters.filter(
    ({ left, top, right, bottom }) => bottom - top > 2.5 * xHeight && right - left > 0.25 * (bottom - top),
  );
  const isStroke = (rule: Rect): boolean =>
    large.some(
      ({ left, top, right, bottom }) =>
        overlap(left, right, rule.left, rule.right) > -xHeight &&
        overlap(top, bottom, rule.top, rule.bottom) > 0.55 * (rule.bottom - rule.top),
    );
  return { horizontal, vertical: vertical.filter((rule) => !isStroke(rule)) };
}
