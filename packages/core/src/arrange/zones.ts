/** Groups rows into blocks. */
import { median, sum } from "../numeric/statistics.ts";
import { enclose, type Rect } from "../regions/boxes.ts";
import type { BlockType } from "../result.ts";
import { heightOf, sharedX, sharedY, widthOf } from "./frame.ts";
import { type Row, rowOf } from "./rows.ts";
import type { Stack } from "./stacks.ts";
import { OPENING } from "./text-shape.ts";
import { LevelIndex } from "./visibility.ts";

/** What a block is. A sliver is the edge of the facing page. */
export type ZoneType = BlockType | "sliver";

/** A block in the level frame. Its box holds the bands of its rows' small letters. */
export interface Zone extends Rect {
  type: ZoneType;
  /** From the top. */
  rows: Row[];
  size: number;
}

/** Rows from the top, with those that stand side by side made one. */
function byLevel(members: Row[]): Row[] {
  const levels: Row[][] = [];
  for (const row of members.toSorted((a, b) => a.bottom - b.bottom)) {
    const level = levels.at(-1);
    const isBeside =
      level && sharedY(level[0], row) > 0.1 * row.size && level.every((other) => sharedX(other, row) < row.size);
    if (isBeside) level.push(row);
    else levels.push([row]);
  }
  return levels.map((level) => {
    const pieces = level.flatMap((row) => row.pieces).sort((a, b) => a.left - b.left);
    return level.length > 1 ? rowOf(pieces, sum(level.map((row) => row.cellGaps))) : level[0];
  });
}

export function zoneOf(members: Row[], type: ZoneType = "paragraph"): Zone {
  return { ...enclose(members), type, rows: byLevel(members), size: median(members.map((row) => row.size)) };
}

const isReadAcross = (row: Row): boolean => row.cellGaps + row.tabs > 0;

/** Two blocks stay apart when this many of their rows are strangers, whatever links them elsewhere. */
const STRANGERS = 3;

/** Blocks as they grow by joining. */
class Groups {
  private readonly groupOf: Map<Row, Row[]>;

  constructor(rows: Row[]) {
    this.groupOf = new Map(rows.map((row) => [row, [row]]));
  }

  join(a: Row, b: Row): boolean {
    const [small, large] = [a, b].map((row) => this.groupOf.get(row) ?? []).sort((p, q) => p.length - q.length);
    if (small === large) return false;
    if (sum(small.map((row) => row.strangers.filter((other) => this.groupOf.get(other) === large).length)) >= STRANGERS)
      return false;
    for (const row of small) this.groupOf.set(row, large).get(row)?.push(row);
    return true;
  }

  get all(): Row[][] {
    return [...new Set(this.groupOf.values())];
  }
}

/** Gives each table or form the blocks that lie within it. */
function absorb(groups: Groups, size: number): void {
  const boxes = groups.all.map((rows) => ({ ...enclose(rows), rows }));
  const index = new LevelIndex(boxes, 16 * size);
  for (const outer of boxes.filter(({ rows }) => rows.filter(isReadAcross).length > 0.2 * rows.length)) {
    for (const inner of index.within(outer.top, outer.bottom)) {
      const [across, down] = [sharedX(outer, inner) / widthOf(inner), sharedY(outer, inner) / heightOf(inner)];
      const isProse =
        inner.rows.filter(({ shape }) => shape.length > 25 && shape.opening === OPENING.small).length >= 4;
      if (across > 0.7 && down > (inner.rows.some(isReadAcross) ? 0.3 : 0.6) && !isProse)
        groups.join(outer.rows[0], inner.rows[0]);
    }
  }
}

/** @param scores The log odds that each stack lies in one block. */
export function groupRows(rows: Row[], stacks: Stack[], scores: number[], size: number): Zone[] {
  const groups = new Groups(rows);
  const [hasLower, hasUpper] = [new Uint8Array(rows.length), new Uint8Array(rows.length)];
  for (const i of [...stacks.keys()].filter((i) => scores[i] > 0).sort((a, b) => scores[b] - scores[a])) {
    const { upper, lower } = stacks[i];
    // Running text is a chain, so that one wrong link cannot join two columns. Only a row with tabs may branch.
    if ((hasLower[upper] && !isReadAcross(rows[upper])) || (hasUpper[lower] && !isReadAcross(rows[lower]))) continue;
    if (groups.join(rows[upper], rows[lower])) hasLower[upper] = hasUpper[lower] = 1;
  }
  if (rows.some(isReadAcross)) absorb(groups, size);
  return groups.all.map((members) => zoneOf(members));
}
