/** Where a line's characters meet, from its column totals. */
import { bestOf } from "../../numeric/choose.ts";
import { clamp, median } from "../../numeric/statistics.ts";
import { otsu } from "./binarise.ts";
import { BAND } from "./prepare.ts";

/** Columns of the band; `right` is exclusive. */
export interface Piece {
  left: number;
  right: number;
}

/** Pixels. */
const OVER_WIDE = 1.9 * BAND.xHeight;
const NARROWEST = 4;
/** A column with more ink than this crosses a stem, and is no place to cut. */
const HEAVIEST_CUT = 0.55 * BAND.xHeight;

/** The stretches between runs of empty columns. */
export function inkedRuns(totals: Int32Array): Piece[] {
  const pieces: Piece[] = [];
  for (let x = 0; x < totals.length; x++) {
    if (!totals[x]) continue;
    if (!totals[x - 1]) pieces.push({ left: x, right: x });
    pieces[pieces.length - 1].right++;
  }
  return pieces;
}

function range(from: number, to: number, step = 1): number[] {
  return Array.from({ length: Math.max(0, Math.ceil((to - from) / step)) }, (_, i) => from + i * step);
}

/** The paper's rule: cut at empty columns, and an over-wide piece at its lightest inner column. */
export function cutAtBoundaries(totals: Int32Array): Piece[] {
  const split = ({ left, right }: Piece): Piece[] => {
    if (right - left <= OVER_WIDE) return [{ left, right }];
    const margin = (right - left) >> 2;
    const cut = bestOf(range(left + margin, right - margin), (x) => -totals[x]);
    return [...split({ left, right: cut }), ...split({ left: cut, right })];
  };
  return inkedRuns(totals).flatMap(split);
}

/** Cuts at every valley too. A character is one of these fragments or a few in a row. */
export function cutFinely(totals: Int32Array): Piece[] {
  return inkedRuns(totals).flatMap(({ left, right }) => {
    const smooth = (x: number): number => totals[x - 1] + 2 * totals[x] + totals[x + 1];
    const cuts = [left];
    for (let x = left + NARROWEST; x <= right - NARROWEST; x++) {
      if (totals[x] > HEAVIEST_CUT || x - cuts[cuts.length - 1] < NARROWEST + 2) continue;
      const near = range(x - 3, x + 3).map(smooth);
      if (smooth(x) === Math.min(...near) && smooth(x) < Math.max(...near)) cuts.push(x);
    }
    return cuts.map((cut, i) => ({ left: cut, right: cuts[i + 1] ?? right }));
  });
}

/** Equal cells, as a typewriter makes them: the pitch and phase whose borders cross least ink. Empty cells are left out. */
export function cutAtPitch(totals: Int32Array): Piece[] {
  const runs = inkedRuns(totals);
  if (runs.length === 0) return [];
  const [first, last] = [runs[0].left, runs[runs.length - 1].right];
  const grids = range(0.8 * BAND.xHeight, 1.6 * BAND.xHeight, Math.min(1, (2 * BAND.xHeight) / (last - first))).flatMap(
    (pitch) => range(0, pitch).map((phase) => ({ pitch, from: first - phase })),
  );
  const { pitch, from } = bestOf(grids, (grid) => {
    let crossed = 0;
    for (let x = grid.from; x < last + grid.pitch; x += grid.pitch) {
      const at = Math.round(x);
      crossed += (totals[at - 1] ?? 0) + 2 * (totals[at] ?? 0) + (totals[at + 1] ?? 0);
    }
    return -crossed * grid.pitch;
  });
  return range(from, last, pitch)
    .map((x) => ({ left: Math.max(0, Math.round(x)), right: Math.min(totals.length, Math.round(x + pitch)) }))
    .filter(({ left, right }) => totals.subarray(left, right).some((total) => total > 0));
}

/** Splits the gaps between pieces into two clusters. The wider ones, if wide enough, are spaces. */
export function intoWords(pieces: Piece[]): Piece[][] {
  const gaps = pieces.slice(1).map((piece, i) => Math.min(BAND.xHeight, piece.left - pieces[i].right));
  const counts = new Int32Array(BAND.xHeight + 1);
  for (const gap of gaps) counts[gap]++;
  const space = Math.max(otsu(counts), clamp(2 * median(gaps), 0.3 * BAND.xHeight, 0.7 * BAND.xHeight));
  const words: Piece[][] = [];
  for (const [i, piece] of pieces.entries()) {
    if (i === 0 || gaps[i - 1] >= space) words.push([]);
    words[words.length - 1].push(piece);
  }
  return words;
}
