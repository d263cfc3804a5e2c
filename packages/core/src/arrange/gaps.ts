/** The gaps between pieces that stand side by side, and the evidence on whether one reads across them. */
import type { Features } from "./forest.ts";
import { heightOf, middleX, sharedY, widthOf } from "./frame.ts";
import type { Piece, Sheet } from "./pieces.ts";
import { ruleAcross } from "./rules.ts";
import { ENDING, OPENING } from "./text-shape.ts";
import { horizontalSight, type Sight, verticalSight } from "./visibility.ts";

export interface Gap {
  /** Indices of pieces. */
  left: number;
  right: number;
  /** The pieces above and below `left` that also have a neighbour across this channel. */
  channel: number[];
  features: Features;
}

/** How many pieces up and down make a piece's column, and in x-heights how far apart they may be. */
const DEPTH = 6;
const FARTHEST = 9;
/** The value of a feature that there is nothing to measure. */
const NONE = -1;

interface Surroundings {
  pieces: Piece[];
  sight: Sight;
  /** Each piece's neighbour on its row, or -1. */
  next: Int32Array;
  previous: Int32Array;
  sheet: Sheet;
}

/** Pairs each piece with the nearest on its row, where that choice is mutual. */
function rowNeighbours(pieces: Piece[], size: number): Pick<Surroundings, "next" | "previous"> {
  const { before, after } = horizontalSight(pieces, size / 4);
  const level = (a: Piece, b: Piece): boolean =>
    b.left > a.right - 2 * Math.min(a.size, b.size) &&
    Math.max(sharedY(a, b), Math.min(a.size, b.size) - Math.abs(a.feet[1] - b.feet[0])) >
      0.25 * Math.min(a.size, b.size);
  const next = Int32Array.from(pieces, (piece, i) => after[i].find((j) => level(piece, pieces[j])) ?? -1);
  const previous = Int32Array.from(pieces, (piece, i) => before[i].find((j) => level(pieces[j], piece)) ?? -1);
  for (const [i, piece] of pieces.entries()) {
    // The parts of one line stay neighbours however it slopes.
    if (piece.line < 0 || pieces[i + 1]?.line !== piece.line) continue;
    next[i] = i + 1;
    previous[i + 1] = i;
  }
  return {
    next: next.map((j, i) => (previous[j] === i ? j : -1)),
    previous: previous.map((j, i) => (next[j] === i ? j : -1)),
  };
}

/** A piece with those above and below it, from the top, as far as a line that runs across to `other`. */
function columnOf(start: number, other: Piece, { pieces, sight }: Surroundings): { members: number[]; closed: number } {
  const members = [start];
  const { size } = pieces[start];
  const isLeft = pieces[start].left < other.left;
  let closed = 0;
  for (const seen of [sight.before, sight.after]) {
    for (let at = start, steps = 0; steps < DEPTH; steps++) {
      const [first, second] = seen[at];
      if (first === undefined || Math.abs(pieces[first].bottom - pieces[at].bottom) > FARTHEST * size) break;
      // Of two pieces on one row, the one that faces the gap.
      const isTie = second !== undefined && sharedY(pieces[first], pieces[second]) > 0;
      at = isTie && pieces[second].left > pieces[first].left === isLeft ? second : first;
      const { left, right } = pieces[at];
      if (isLeft ? right > other.left + size : left < other.right - size) {
        closed += steps === 0 ? 1 : 0.2;
        break;
      }
      if (seen === sight.before) members.unshift(at);
      else members.push(at);
    }
  }
  return { members, closed };
}

/** Averages over a column, in the order that `gapFeatures` names them. */
function describe(members: number[], own: Piece, across: Int32Array, beyond: Int32Array, pieces: Piece[]) {
  const sums = {
    length: 0,
    digits: 0,
    unread: 0,
    small: 0,
    capital: 0,
    runsOn: 0,
    stops: 0,
    endsInFigure: 0,
    colons: 0,
  };
  const edges = {
    flushLeft: 0,
    flushRight: 0,
    paired: 0,
    offset: 0,
    beyond: 0,
    ascending: 0,
    mixed: 0,
    size: 0,
    width: 0,
  };
  let before: Piece | undefined;
  for (const i of members) {
    const piece = pieces[i];
    const { length, digits, letters, opening, ending } = piece.shape;
    sums.length += length;
    sums.digits += digits;
    sums.unread += +(piece.line < 0);
    sums.small += +(opening === OPENING.small);
    sums.capital += +(opening === OPENING.capital);
    sums.runsOn += +(ending === ENDING.hyphen);
    sums.stops += +(ending === ENDING.stop || ending === ENDING.comma);
    sums.endsInFigure += +(ending === ENDING.figure);
    sums.colons += +(ending === ENDING.colon);
    edges.flushLeft += +(Math.abs(piece.left - own.left) < 0.7 * own.size);
    edges.flushRight += +(Math.abs(piece.right - own.right) < 0.7 * own.size);
    edges.beyond += +(beyond[i] >= 0);
    edges.mixed += +(digits > 0 && letters > 0.2);
    edges.ascending += +(!!before && piece.text.slice(0, 2) >= before.text.slice(0, 2));
    edges.size += piece.size;
    edges.width += widthOf(piece);
    if (across[i] >= 0) {
      edges.paired++;
      edges.offset += Math.abs(pieces[across[i]].bottom - piece.bottom) / own.size;
    }
    before = piece;
  }
  const count = members.length;
  const pitch =
    count > 1 ? (pieces[members[count - 1]].bottom - pieces[members[0]].bottom) / (count - 1) / own.size : NONE;
  const offset = edges.offset / Math.max(1, edges.paired);
  const all = Object.assign(sums, edges);
  for (const name in all) all[name as keyof typeof all] /= count;
  return Object.assign(all, { count, pitch, offset });
}

/** How many pieces follow along a row, up to four, and how many of those are short or figures, as cells are. */
function along(start: number, step: Int32Array, pieces: Piece[]): [count: number, cells: number] {
  let [count, cells] = [0, 0];
  for (let at = step[start]; at >= 0 && count < 4; at = step[at], count++) {
    cells += +(pieces[at].shape.digits > 0.5 || pieces[at].shape.length < 5);
  }
  return [count, cells];
}

function gapAfter(i: number, around: Surroundings): Gap {
  const { pieces, next, previous, sheet } = around;
  const j = next[i];
  const [a, b] = [pieces[i], pieces[j]];
  const size = Math.min(a.size, b.size);
  const [left, right] = [columnOf(i, b, around), columnOf(j, a, around)];
  const l = describe(left.members, a, next, previous, pieces);
  const r = describe(right.members, b, previous, next, pieces);
  let [channelLeft, channelRight] = [a.right, b.left];
  for (const k of left.members) channelLeft = Math.max(channelLeft, pieces[k].right);
  for (const k of right.members) channelRight = Math.min(channelRight, pieces[k].left);

  const reach = 8 * sheet.size;
  const upright = sheet.rules.verticalAt.within(a.top - reach, a.bottom + reach);
  const inGap = upright.filter((rule) => middleX(rule) > a.right - 0.3 * size && middleX(rule) < b.left + 0.3 * size);
  const rule = inGap.sort((p, q) => sharedY(q, a) - sharedY(p, a))[0];
  const beside = upright.filter((other) => sharedY(other, a) > 0 && other !== rule);
  const outer = (distance: (x: number) => number): number =>
    Math.min(99, ...beside.map((other) => distance(middleX(other)) / size).filter((gap) => gap > -1));
  const crossing = sheet.rules.horizontalAt
    .within(a.top - 20 * size, a.bottom + 20 * size)
    .filter((other) => other.left < channelLeft - size && other.right > channelRight + size);
  const nearest = (side: number): number =>
    Math.min(30, ...crossing.map((other) => (side * (other.top - a.bottom)) / size).filter((gap) => gap > 0));
  const underlined = ruleAcross(sheet.rules, { ...b, top: b.bottom - 0.3 * size, bottom: b.bottom + size }, 0.7);
  const [countLeft, cellsLeft] = along(i, previous, pieces);
  const [countRight, cellsRight] = along(j, next, pieces);
  const spine = (sheet.width / 2 - a.right) * (b.left - sheet.width / 2) > 0;

  const features = {
    gap: (b.left - a.right) / size,
    channel: (channelRight - channelLeft) / size,
    prose: sheet.prose,
    labels: sheet.labels,
    ruling: sheet.ruling,
    oneLine: +(a.line >= 0 && a.line === b.line),
    offset: Math.abs(a.feet[1] - b.feet[0]) / size,
    sizeRatio: Math.abs(Math.log(a.size / b.size)),
    size: size / sheet.size,
    spine: spine ? sheet.width / sheet.height : 0,
    rule: rule ? Math.min(1, sharedY(rule, a) / sheet.size) : -20,
    ruleLength: rule ? heightOf(rule) / sheet.size : 0,
    ruleShare: rule ? heightOf(rule) / sheet.height : 0,
    ruleLeft: outer((x) => a.left - x),
    ruleRight: outer((x) => x - b.right),
    rulesAcross: crossing.length,
    ruleAbove: nearest(-1),
    ruleBelow: nearest(1),
    underlined: +!!underlined,
    leftWidth: widthOf(a) / size,
    rightWidth: widthOf(b) / size,
    leftLength: a.shape.length,
    rightLength: b.shape.length,
    leftDigits: a.shape.digits,
    rightDigits: b.shape.digits,
    leftCapitals: a.shape.capitals,
    rightCapitals: b.shape.capitals,
    leftEnding: a.shape.ending,
    rightOpening: b.shape.opening,
    rightEnding: b.shape.ending,
    above: Math.min(around.sight.before[i].length, 1) + Math.min(around.sight.before[j].length, 1),
    below: Math.min(around.sight.after[i].length, 1) + Math.min(around.sight.after[j].length, 1),
    countLeft,
    countRight,
    cellsLeft,
    cellsRight,
    closed: Math.max(left.closed, right.closed),
    pitchRatio: l.pitch > 0 && r.pitch > 0 ? Math.abs(Math.log((l.pitch * a.size) / (r.pitch * b.size))) : NONE,
    columnSizeRatio: Math.log(l.size / r.size),
    columnWidthRatio: Math.log(l.width / r.width),
    unlike: Math.abs(l.digits - r.digits) + Math.abs(l.stops - r.stops) + Math.abs(l.mixed - r.mixed),
    columnOffset: l.offset,
    leftCount: l.count,
    rightCount: r.count,
    leftPitch: l.pitch,
    rightPitch: r.pitch,
    leftMeanLength: l.length,
    rightMeanLength: r.length,
    leftMeanDigits: l.digits,
    rightMeanDigits: r.digits,
    leftUnread: l.unread,
    rightUnread: r.unread,
    leftSmall: l.small,
    rightSmall: r.small,
    leftCapital: l.capital,
    rightCapital: r.capital,
    leftRunsOn: l.runsOn,
    rightRunsOn: r.runsOn,
    leftStops: l.stops,
    rightStops: r.stops,
    leftEndsInFigure: l.endsInFigure,
    rightEndsInFigure: r.endsInFigure,
    leftColons: l.colons,
    leftFlushLeft: l.flushLeft,
    rightFlushLeft: r.flushLeft,
    leftFlushRight: l.flushRight,
    rightFlushRight: r.flushRight,
    leftPaired: l.paired,
    rightPaired: r.paired,
    leftBeyond: l.beyond,
    rightBeyond: r.beyond,
    leftMixed: l.mixed,
    rightMixed: r.mixed,
    ascending: Math.min(l.ascending, r.ascending),
  };
  const channel = left.members.filter((k) => k !== i && right.members.includes(next[k]));
  return { left: i, right: j, channel, features };
}

export function findGaps(pieces: Piece[], sheet: Sheet): Gap[] {
  const neighbours = rowNeighbours(pieces, sheet.size);
  const lefts = [...pieces.keys()].filter((i) => neighbours.next[i] >= 0);
  if (lefts.length === 0) return [];
  const around = { pieces, sheet, sight: verticalSight(pieces, sheet.size / 2), ...neighbours };
  return lefts.map((i) => gapAfter(i, around));
}
