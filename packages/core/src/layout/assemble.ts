import type { Divided } from "../lines/graph.ts";
import type { Group } from "../lines/search.ts";
import { median } from "../numeric/statistics.ts";
import type { Regions } from "../regions/boxes.ts";
import type { PageRegions } from "../regions/find-regions.ts";
import { Grid } from "../regions/grid.ts";
import type { Point } from "../result.ts";
import { fitBaseline, fitXHeight, heightAt } from "./baseline.ts";

/** A line to be read, in working pixels. */
export interface Candidate {
  /** The search's groups that it joins, largest first. None for a lone glyph or pair. */
  groups: Group[];
  /** Its letters, from left to right. */
  members: number[];
  left: number;
  right: number;
  baseline: Point[];
  xHeight: number;
}

/** In letter heights: the widest space in a line, and the widest before a stop or a dash that ends it. */
const WIDEST_SPACE = 3.2;
const WIDEST_BEFORE_MARK = 1.1;
const WIDEST_BEFORE_DASH = 2;
const MOST_TRAILING_MARKS = 5;
/** The letters at a line's end that say where it is heading. */
const END = 7;

/** Looks up regions by where one of their sides is. */
class SideIndex {
  private readonly grids: [Grid, Grid];

  constructor(
    readonly regions: Regions,
    cell: number,
  ) {
    this.grids = [
      new Grid(regions.left, regions.y, regions.count, cell),
      new Grid(regions.right, regions.y, regions.count, cell),
    ];
  }

  /** Of the regions that reach past `frontier` in a direction and pass a test, the one that starts nearest. */
  nearest(
    frontier: number,
    y: number,
    size: number,
    direction: number,
    test: (i: number) => boolean,
  ): { index: number; gap: number } {
    const { left, right } = this.regions;
    const grid = this.grids[direction > 0 ? 0 : 1];
    const behind = frontier - direction * 6 * size;
    const ahead = frontier + direction * WIDEST_SPACE * size;
    const best = { index: -1, gap: Number.POSITIVE_INFINITY };
    for (
      let at = grid.search(Math.min(behind, ahead), y - 2 * size, Math.max(behind, ahead), y + 2 * size) - 1;
      at >= 0;
      at--
    ) {
      const index = grid.found[at];
      const gap = direction > 0 ? left[index] - frontier : frontier - right[index];
      if (gap + right[index] - left[index] > 0 && gap < best.gap && test(index)) {
        best.index = index;
        best.gap = gap;
      }
    }
    return best;
  }
}

/** Joins the search's groups whose ends agree, and returns lone letters and marks to their lines. */
class Assembler {
  private readonly groupOf: (Group | undefined)[];
  private readonly taken: Uint8Array;
  private readonly letters: SideIndex;
  private readonly marks: SideIndex;
  private readonly centres: Grid;

  constructor(
    private readonly page: PageRegions,
    groups: Group[],
    private readonly skew: number,
    private readonly divided: Divided,
    private readonly apart: Set<number>,
  ) {
    const { letters, marks, xHeight } = page;
    this.groupOf = new Array(letters.count);
    for (const group of groups) for (const member of group.members) this.groupOf[member] = group;
    this.taken = new Uint8Array(letters.count);
    this.letters = new SideIndex(letters, 3 * xHeight);
    this.marks = new SideIndex(marks, 3 * xHeight);
    this.centres = new Grid(letters.x, letters.y, letters.count, 2 * xHeight);
  }

  isFree(letter: number): boolean {
    return !this.taken[letter] && !this.apart.has(letter);
  }

  /** The line that grows from a letter, unless another has taken it. */
  lineFrom(seed: number): Candidate | undefined {
    if (!this.isFree(seed)) return undefined;
    const { letters } = this.page;
    const line: Candidate = { groups: [], members: [], left: 0, right: 0, baseline: [], xHeight: 0 };
    this.take(line, seed, true);
    line.right = this.grow(line, 1);
    line.left = this.grow(line, -1);
    line.baseline = fitBaseline(letters, line.members, line.groups, this.slopeOf(line));
    line.xHeight = fitXHeight(letters, line.members, line.baseline, this.page.xHeight);
    this.sweep(line);
    line.groups.sort((a, b) => b.members.length - a.members.length);
    return line;
  }

  /** A long group's own slope, or the page's. */
  private slopeOf({ groups: [group] }: Candidate): number {
    const trust = group ? Math.min(1, Math.max(0, group.members.length - 5) / 10) : 0;
    return this.skew + trust * ((group?.direction.slope ?? 0) - this.skew);
  }

  /** The slope of a letter's group, when that is long enough to have one: lines curve into the binding. */
  private slopeNear(letter: number, otherwise: number): number {
    const group = this.groupOf[letter];
    return group && group.members.length >= 6 ? group.direction.slope : otherwise;
  }

  private take(line: Candidate, letter: number, shapes: boolean): void {
    const group = this.groupOf[letter];
    const members = group?.members ?? [letter];
    for (const member of members) this.taken[member] = 1;
    if (group) line.groups.push(group);
    const { x } = this.page.letters;
    if (shapes) line.members = line.members.concat(members).sort((a, b) => x[a] - x[b]);
  }

  /** The middle and usual height of the letters at one end of a run, carried along the slope to x. */
  private end(members: number[], direction: number, slope: number, atX: number): { middle: number; size: number } {
    const { x, y, top, bottom } = this.page.letters;
    const last = direction > 0 ? members.slice(-END) : members.slice(0, END);
    return {
      middle: median(last.map((i) => y[i] + slope * (atX - x[i]))),
      size: median(last.map((i) => bottom[i] - top[i])),
    };
  }

  /** Extends a line one way for as long as ink continues it, and gives the x where it stops. */
  private grow(line: Candidate, direction: number): number {
    const { letters, marks } = this.page;
    let slope = this.slopeOf(line);
    const outer = (regions: Regions, i: number): number => (direction > 0 ? regions.right[i] : regions.left[i]);
    const farthest = (from: number, i: number): number =>
      direction * Math.max(direction * from, direction * outer(letters, i));
    let extent = line.members.reduce(farthest, letters.x[line.members[0]]);
    let frontier = extent;
    for (let trailing = 0; ; ) {
      const { middle, size } = this.end(line.members, direction, slope, frontier);
      const from = letters.x[line.members[direction > 0 ? line.members.length - 1 : 0]];
      const isOpen = (x: number): boolean => !this.divided(Math.min(from, x), Math.max(from, x), middle);
      const touches = ({ left, top, right, bottom, x, y }: Regions, i: number): boolean => {
        const width = right[i] - left[i];
        const height = bottom[i] - top[i];
        if (width * height < Math.max(2, 0.02 * size * size) || height > 5 * size || width > 14 * size) return false;
        const inBand =
          height < 0.8 * size
            ? y[i] > middle - 1.1 * size && y[i] < middle + 0.8 * size
            : top[i] < middle && bottom[i] > middle;
        return inBand && !(height > 2.2 * size && width < 0.4 * size) && isOpen(x[i]);
      };
      const continues = (i: number): boolean => {
        const next = this.end(this.groupOf[i]?.members ?? [i], -direction, this.slopeNear(i, slope), frontier);
        const ratio = next.size / size;
        return (
          !this.taken[i] &&
          ratio > 0.55 &&
          ratio < 1.95 &&
          Math.abs(next.middle - middle) < 0.5 * Math.max(size, next.size)
        );
      };
      const letter = this.letters.nearest(frontier, middle, size, direction, (i) => {
        if (this.apart.has(i) || !touches(letters, i)) return false;
        // Ink that shapes no line of its own still widens this one: two lines' letters that touch, say.
        return continues(i) || !this.groupOf[i];
      });
      if (letter.index >= 0 && continues(letter.index)) {
        this.take(line, letter.index, true);
        slope = this.slopeNear(letter.index, slope);
        frontier = extent = line.members.reduce(farthest, frontier);
        trailing = 0;
        continue;
      }
      const mark = this.marks.nearest(frontier, middle, size, direction, (i) => touches(marks, i));
      const [regions, { index, gap }] = letter.gap < mark.gap ? [letters, letter] : [marks, mark];
      if (index < 0) return extent;
      const width = regions.right[index] - regions.left[index];
      const isDash = width > 0.7 * size && regions.bottom[index] - regions.top[index] < 0.45 * size;
      if (gap > (isDash ? WIDEST_BEFORE_DASH : WIDEST_BEFORE_MARK) * size) return extent;
      frontier = outer(regions, index);
      // Faint letters that the filter refused do not count as marks.
      if (regions.bottom[index] - regions.top[index] < 0.65 * size) trailing++;
      if (trailing <= MOST_TRAILING_MARKS) extent = frontier;
    }
  }

  /** Takes the letters that lie within a line but joined none of its groups: accents, stops and broken strokes. */
  private sweep(line: Candidate): void {
    const { x, y, top, bottom } = this.page.letters;
    const { left, right, baseline, xHeight } = line;
    const ys = baseline.map((point) => point[1]);
    const found = this.centres.search(left, Math.min(...ys) - 2 * xHeight, right, Math.max(...ys) + xHeight);
    const isWithin = (i: number): boolean => {
      const rise = (heightAt(baseline, x[i]) - y[i]) / xHeight;
      const height = (bottom[i] - top[i]) / xHeight;
      return x[i] >= left && x[i] <= right && (height < 0.7 ? rise > -0.5 && rise < 1.65 : rise > -0.25 && rise < 1.3);
    };
    for (const i of this.centres.found.subarray(0, found)) {
      if (!this.isFree(i) || !isWithin(i)) continue;
      const members = this.groupOf[i]?.members ?? [];
      // A headline's band may hold whole lines of small type.
      if (members.length > 5 && bottom[i] - top[i] < 0.45 * xHeight) continue;
      if (members.filter(isWithin).length >= 0.7 * members.length) this.take(line, i, false);
    }
  }
}

/** @param apart Letters to leave out of every line: drop capitals. */
export function assembleLines(
  page: PageRegions,
  groups: Group[],
  skew: number,
  divided: Divided,
  apart: Set<number>,
): Candidate[] {
  const assembler = new Assembler(page, groups, skew, divided, apart);
  const { count, top, bottom } = page.letters;
  const misfit = (i: number): number => Math.abs(Math.log((bottom[i] - top[i]) / (1.25 * page.xHeight)));
  const grouped = groups.toSorted((a, b) => b.members.length - a.members.length).map((group) => group.members[0]);
  const lines = grouped.flatMap((seed) => assembler.lineFrom(seed) ?? []);
  const lone = Array.from({ length: count }, (_, i) => i).filter((i) => assembler.isFree(i));
  return lines.concat(lone.sort((a, b) => misfit(a) - misfit(b)).flatMap((seed) => assembler.lineFrom(seed) ?? []));
}
