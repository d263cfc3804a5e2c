import { DirectionFit } from "../lines/direction.ts";
import { buildGraph, type Graph } from "../lines/graph.ts";
import type { EnergyModel } from "../lines/mixture.ts";
import { type Group, type SearchResult, searchLines } from "../lines/search.ts";
import { clamp, median } from "../numeric/statistics.ts";
import { overlap, type Regions } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";
import { type Glyph, type Glyphs, glyphRegions, heightOf, inkDifference } from "./glyphs.ts";

/** Glyphs that may be a line of text. */
export interface Row {
  /** From left to right. */
  glyphs: Glyph[];
  /** The search's groups that it joins. None for a lone glyph or pair. */
  groups: Group[];
  slope: number;
}

/** A channel after the energy search. */
export interface Rows {
  glyphs: Glyph[];
  /** The same glyphs, as the vertices of the graph. */
  letters: Regions;
  graph: Graph;
  search: SearchResult;
  rows: Row[];
}

/** Pixels, for the grids that find neighbours. */
const USUAL_HEIGHT = 16;
/** In letter heights: the widest gap to a letter and to a spare, and how well one edge and the other must line up. */
const WIDEST_GAP = { letter: 1.6, spare: 0.8 };
const [IN_LINE, NEAR_LINE] = [0.16, 0.44];
const MOST_INK_DIFFERENCE = 0.55;
const MOST_STROKE_RATIO = 2.2;
/** The glyphs at a row's end that a newcomer is compared with. */
const END = 3;
/** A letter that the search left alone must score this to begin a row. */
const LEAST_SEED = -1;

/** The slope of T, drawn towards level when few glyphs vouch for it. */
export function slopeOf(glyphs: Glyph[]): number {
  if (glyphs.length < 3) return 0;
  const fit = new DirectionFit(glyphRegions(glyphs), 0);
  fit.fit([...glyphs.keys()], glyphs.length);
  return clamp(fit.slope, -0.8, 0.8);
}

function linesUp(glyph: Glyph, other: Glyph, slope: number): boolean {
  const height = Math.max(heightOf(glyph), heightOf(other));
  const rise = slope * (glyph.x - other.x);
  const tops = Math.abs(glyph.top - other.top - rise) - 0.5;
  const bottoms = Math.abs(glyph.bottom - other.bottom - rise) - 0.5;
  return (
    Math.min(tops, bottoms) <= IN_LINE * height &&
    Math.max(tops, bottoms) <= NEAR_LINE * height &&
    inkDifference(glyph, other) <= MOST_INK_DIFFERENCE &&
    Math.max(glyph.stroke, other.stroke) <= MOST_STROKE_RATIO * Math.min(glyph.stroke, other.stroke) + 1
  );
}

function isBeside(a: Glyph, b: Glyph): boolean {
  const shared = overlap(a.left, a.right, b.left, b.right);
  return shared < 0.45 * Math.min(a.right - a.left, b.right - b.left);
}

/** Completes what the search found with the groups, lone letters and spares that continue it or fill its gaps. */
class RowBuilder {
  private readonly all: Glyph[];
  private readonly grid: Grid;
  private readonly groupOf = new Map<number, Group>();
  readonly taken: Uint8Array;
  private readonly letterCount: number;

  constructor({ letters, spares }: Glyphs, groups: Group[]) {
    this.all = [...letters, ...spares];
    this.letterCount = letters.length;
    this.taken = new Uint8Array(this.all.length);
    const { x, y, count } = glyphRegions(this.all);
    this.grid = new Grid(x, y, count, 2 * USUAL_HEIGHT);
    for (const group of groups) for (const member of group.members) this.groupOf.set(member, group);
  }

  grow(seed: number): Row {
    const row: Row = { glyphs: [], groups: [], slope: 0 };
    this.take(row, seed);
    for (const side of [1, -1]) {
      for (let at = side > 0 ? 0 : row.glyphs.length - 1; at >= 0 && at < row.glyphs.length; at += side) {
        const from = row.glyphs[at];
        const next = this.bestBeside(row, at, side);
        if (next < 0) continue;
        this.take(row, next);
        at = row.glyphs.indexOf(from);
      }
    }
    return row;
  }

  private take(row: Row, index: number): void {
    const group = this.groupOf.get(index);
    if (group) row.groups.push(group);
    for (const member of group?.members ?? [index]) {
      // A spare may serve several rows, since a false one may have come by first.
      if (member < this.letterCount) this.taken[member] = 1;
      row.glyphs.push(this.all[member]);
    }
    row.glyphs.sort((a, b) => a.x - b.x);
    if (group || row.glyphs.length < 12) row.slope = slopeOf(row.glyphs);
  }

  /** The likeliest free glyph between one of a row's and the next on a side, or -1. */
  private bestBeside({ glyphs, slope }: Row, at: number, side: number): number {
    const from = glyphs[at];
    const beyond: Glyph | undefined = glyphs[at + side];
    const near = glyphs.slice(Math.max(0, at - END + 1), at + END);
    const height = Math.max(heightOf(from), median(near.map(heightOf)));
    const reach = beyond?.x ?? from.x + side * (from.right - from.left + 4 * height);
    // On an arch, the line goes on as its last two letters do.
    const before: Glyph | undefined = glyphs[at - side];
    const follows = before && before.x !== from.x && Math.abs(heightOf(before) - heightOf(from)) < IN_LINE * height;
    const bend = follows && glyphs.length >= END ? (from.bottom - before.bottom) / (from.x - before.x) : slope;
    const { grid } = this;
    const found = grid.search(Math.min(from.x, reach), from.y - height, Math.max(from.x, reach), from.y + height);
    let [best, bestWorth] = [-1, Number.NEGATIVE_INFINITY];
    for (const index of grid.found.subarray(0, found)) {
      const glyph = this.all[index];
      const gap = -overlap(from.left, from.right, glyph.left, glyph.right) / height;
      const isLetter = index < this.letterCount;
      if (this.taken[index] || gap > WIDEST_GAP[isLetter ? "letter" : "spare"]) continue;
      if (!near.every((other) => isBeside(glyph, other))) continue;
      if (!linesUp(glyph, from, bend) && !near.some((other) => linesUp(glyph, other, slope))) continue;
      const members = this.groupOf.get(index)?.members ?? [];
      if (!members.every((member) => glyphs.every((other) => isBeside(this.all[member], other)))) continue;
      const worth = glyph.score + (isLetter ? 2 : 0) - 8 * Math.max(0, gap);
      if (worth > bestWorth) [best, bestWorth] = [index, worth];
    }
    return best;
  }
}

/** @param passes How many of the search's three passes to run. */
export function findRows(glyphs: Glyphs, model: EnergyModel, passes?: number): Rows {
  const letters = glyphRegions(glyphs.letters);
  const graph = buildGraph(letters, USUAL_HEIGHT, () => false);
  const search = searchLines(letters, graph, model, 0, passes);
  const builder = new RowBuilder(glyphs, search.groups);
  const score = (index: number): number => glyphs.letters[index].score;
  const seeds = [
    ...search.groups.toSorted((a, b) => b.members.length - a.members.length).map(({ members }) => members[0]),
    ...[...glyphs.letters.keys()].filter((index) => score(index) > LEAST_SEED).sort((a, b) => score(b) - score(a)),
  ];
  const rows: Row[] = [];
  for (const seed of seeds) if (!builder.taken[seed]) rows.push(builder.grow(seed));
  return { glyphs: glyphs.letters, letters, graph, search, rows };
}
