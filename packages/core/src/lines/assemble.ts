import { repeat } from "../numeric/repeat.ts";
import type { PageRegions } from "../regions/find-regions.ts";
import { Grid } from "../regions/grid.ts";
import type { Point } from "../result.ts";
import { fitBaseline, fitXHeight, heightAt } from "./baseline.ts";
import type { Divided } from "./graph.ts";
import { endOf, type LineEnd, Onward } from "./line-end.ts";
import type { Group } from "./search.ts";

/** The letters of one line, in working pixels. */
export interface LetterRow {
  /** The search's groups that it joins, largest first. None for a lone glyph or pair. */
  groups: Group[];
  /** Its letters, from left to right. */
  members: number[];
  left: number;
  right: number;
  baseline: Point[];
  xHeight: number;
}

/** In letter heights: the widest space before a stop or a dash that ends a line. */
const WIDEST_BEFORE_MARK = 1.1;
const WIDEST_BEFORE_DASH = 2;
const MOST_TRAILING_MARKS = 5;

/** Two lists of letters as one, from left to right like each of them. */
export function inOrder(first: number[], second: number[], x: Float32Array): number[] {
  const all: number[] = [];
  for (let i = 0, j = 0; i < first.length || j < second.length; ) {
    all.push(j === second.length || (i < first.length && x[first[i]] <= x[second[j]]) ? first[i++] : second[j++]);
  }
  return all;
}

/** Joins the search's groups whose ends agree, and returns lone letters and marks to their lines. */
class Assembler {
  private readonly groupOf: (Group | undefined)[];
  private readonly taken: Uint8Array;
  private readonly letters: Onward;
  private readonly marks: Onward;
  private readonly centres: Grid;

  constructor(
    private readonly page: PageRegions,
    groups: Group[],
    private readonly skew: number,
    divided: Divided,
    private readonly apart: Set<number>,
  ) {
    const { letters, marks, xHeight } = page;
    this.groupOf = new Array(letters.count);
    for (const group of groups) {
      repeat(group.members.length, (i) => {
        this.groupOf[group.members[i]] = group;
      });
    }
    this.taken = new Uint8Array(letters.count);
    this.letters = new Onward(letters, xHeight, divided);
    this.marks = new Onward(marks, xHeight, divided);
    this.centres = new Grid(letters.x, letters.y, letters.count, 2 * xHeight);
  }

  isFree(letter: number): boolean {
    return !this.taken[letter] && !this.apart.has(letter);
  }

  /** The line that grows from a letter, unless another has taken it. */
  lineFrom(seed: number): LetterRow | undefined {
    if (!this.isFree(seed)) return undefined;
    const { letters } = this.page;
    const line: LetterRow = { groups: [], members: [], left: 0, right: 0, baseline: [], xHeight: 0 };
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
  private slopeOf({ groups: [group] }: LetterRow): number {
    const trust = group ? Math.min(1, Math.max(0, group.members.length - 5) / 10) : 0;
    return this.skew + trust * ((group?.direction.slope ?? 0) - this.skew);
  }

  /** The slope of a letter's group, when that is long enough to have one: lines curve into the binding. */
  private slopeNear(letter: number, otherwise: number): number {
    const group = this.groupOf[letter];
    return group && group.members.length >= 6 ? group.direction.slope : otherwise;
  }

  private take(line: LetterRow, letter: number, shapes: boolean): void {
    const group = this.groupOf[letter];
    const members = group?.members ?? [letter];
    for (let i = 0; i < members.length; i++) this.taken[members[i]] = 1;
    if (group) line.groups.push(group);
    if (shapes) line.members = inOrder(line.members, members, this.page.letters.x);
  }

  /** How far a letter and its group reach one way, or `from` if that is farther. */
  private reach(letter: number, direction: number, from: number): number {
    const members = this.groupOf[letter]?.members ?? [letter];
    let farthest = direction * from;
    for (let i = 0; i < members.length; i++)
      farthest = Math.max(farthest, direction * this.letters.outer(members[i], direction));
    return direction * farthest;
  }

  /** Whether a free letter, with its group, goes on from an end in type of about its size. */
  private continues(letter: number, { direction, frontier, middle, size }: LineEnd, slope: number): boolean {
    if (this.taken[letter]) return false;
    const members = this.groupOf[letter]?.members ?? [letter];
    const next = endOf(this.page.letters, members, -direction, this.slopeNear(letter, slope), frontier);
    const ratio = next.size / size;
    return ratio > 0.55 && ratio < 1.95 && Math.abs(next.middle - middle) < 0.5 * Math.max(size, next.size);
  }

  /** Extends a line one way for as long as ink continues it, and gives the x where it stops. */
  private grow(line: LetterRow, direction: number): number {
    const { letters } = this.page;
    let slope = this.slopeOf(line);
    let extent = this.reach(line.members[0], direction, letters.x[line.members[0]]);
    let frontier = extent;
    for (let trailing = 0; ; ) {
      const end = endOf(letters, line.members, direction, slope, frontier);
      // Ink that shapes no line of its own still widens this one: two lines' letters that touch, say.
      const letter = this.letters.nearest(
        end,
        (i) => !this.apart.has(i) && (!this.groupOf[i] || this.continues(i, end, slope)),
      );
      if (letter >= 0 && this.continues(letter, end, slope)) {
        this.take(line, letter, true);
        slope = this.slopeNear(letter, slope);
        frontier = extent = this.reach(letter, direction, frontier);
        trailing = 0;
        continue;
      }
      const mark = this.marks.nearest(end);
      const onward = this.letters.gap(letter, end) < this.marks.gap(mark, end) ? this.letters : this.marks;
      const index = onward === this.letters ? letter : mark;
      if (index < 0) return extent;
      const { left, top, right, bottom } = onward.regions;
      const height = bottom[index] - top[index];
      const isDash = right[index] - left[index] > 0.7 * end.size && height < 0.45 * end.size;
      if (onward.gap(index, end) > (isDash ? WIDEST_BEFORE_DASH : WIDEST_BEFORE_MARK) * end.size) return extent;
      frontier = onward.outer(index, direction);
      // Faint letters that the filter refused do not count as marks.
      if (height < 0.65 * end.size) trailing++;
      if (trailing <= MOST_TRAILING_MARKS) extent = frontier;
    }
  }

  private isWithin(i: number, { left, right, baseline, xHeight }: LetterRow): boolean {
    const { x, y, top, bottom } = this.page.letters;
    const rise = (heightAt(baseline, x[i]) - y[i]) / xHeight;
    const height = (bottom[i] - top[i]) / xHeight;
    return x[i] >= left && x[i] <= right && (height < 0.7 ? rise > -0.5 && rise < 1.65 : rise > -0.25 && rise < 1.3);
  }

  /** Takes the letters that lie within a line but joined none of its groups: accents, stops and broken strokes. */
  private sweep(line: LetterRow): void {
    const { top, bottom } = this.page.letters;
    const { left, right, baseline, xHeight } = line;
    const ys = baseline.map((point) => point[1]);
    const count = this.centres.search(left, Math.min(...ys) - 2 * xHeight, right, Math.max(...ys) + xHeight);
    const { taken } = this;
    const { found } = this.centres;
    for (let at = 0; at < count; at++) {
      const i = found[at];
      if (taken[i] || !this.isWithin(i, line) || this.apart.has(i)) continue;
      const members = this.groupOf[i]?.members ?? [];
      // A headline's band may hold whole lines of small type.
      if (members.length > 5 && bottom[i] - top[i] < 0.45 * xHeight) continue;
      if (members.filter((member) => this.isWithin(member, line)).length >= 0.7 * members.length)
        this.take(line, i, false);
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
): LetterRow[] {
  const assembler = new Assembler(page, groups, skew, divided, apart);
  const { count, top, bottom } = page.letters;
  const misfit = (i: number): number => Math.abs(Math.log((bottom[i] - top[i]) / (1.25 * page.xHeight)));
  const grouped = groups.toSorted((a, b) => b.members.length - a.members.length).map((group) => group.members[0]);
  const lines = grouped.flatMap((seed) => assembler.lineFrom(seed) ?? []);
  const lone: number[] = [];
  repeat(count, (i) => assembler.isFree(i) && lone.push(i));
  return lines.concat(lone.sort((a, b) => misfit(a) - misfit(b)).flatMap((seed) => assembler.lineFrom(seed) ?? []));
}
