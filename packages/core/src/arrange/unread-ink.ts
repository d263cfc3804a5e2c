/** Ink that no line covers and that may be the cells of a table: lone figures, dashes and ditto marks. */
import { enclose, type Rect } from "../regions/boxes.ts";
import { heightOf, holdsCentre, middleX, middleY, sharedX, widthOf } from "./frame.ts";
import type { PageLayout } from "./page-layout.ts";
import type { Piece, Sheet } from "./pieces.ts";
import { shapeOf } from "./text-shape.ts";
import { LevelIndex, verticalSight } from "./visibility.ts";

/** In x-heights: the blank that parts a cell from its neighbours, and the farthest that the next cell of its column lies. */
const APART = 1.2;
const NEXT_CELL = 12;
const NO_TEXT = shapeOf("");

/** The piece on whose row a box stands, unless the box is part of some piece or stands on no row. */
function hostOf(box: Rect, index: LevelIndex<Piece>, usual: number): Piece | undefined {
  const [x, y] = [middleX(box), middleY(box)];
  let host: Piece | undefined;
  for (const piece of index.within(y - usual, y + usual)) {
    const { size, feet } = piece;
    const gap = -sharedX(piece, box);
    if (
      gap < APART * size &&
      y > Math.min(feet[0], feet[1]) - 1.9 * size &&
      y < Math.max(feet[0], feet[1]) + 0.7 * size
    )
      return undefined;
    const rise = (feet[x < piece.left ? 0 : 1] - y) / size;
    if (rise > 0 && rise < 1.45 && heightOf(box) < 2.2 * size && (!host || gap < -sharedX(host, box))) host = piece;
  }
  return host;
}

export function unreadPieces(pieces: Piece[], layout: PageLayout, { frame, size, pictures }: Sheet): Piece[] {
  const index = new LevelIndex(pieces, 2 * size);
  const rows = new Map<Piece, Rect[]>();
  let last: Piece | undefined;
  for (const ink of [layout.letters, layout.marks]) {
    for (const found of ink) {
      if (Math.max(widthOf(found), heightOf(found)) < 0.42 * size || widthOf(found) > 4 * size) continue;
      const box = frame.rect(found);
      // Most ink lies in a line, and often in the same one as the ink before.
      if (last && holdsCentre(last, box)) continue;
      const y = middleY(box);
      last = index.at(y).find((piece) => holdsCentre(piece, box));
      const host = last ? undefined : hostOf(box, index, size);
      if (!host || pictures.some((picture) => holdsCentre(picture, box))) continue;
      if (!rows.get(host)?.push(box)) rows.set(host, [box]);
    }
  }
  const unread: Piece[] = [];
  for (const [host, boxes] of rows) {
    const runs: Rect[][] = [];
    for (const box of boxes.sort((a, b) => a.left - b.left)) {
      const run = runs.at(-1);
      if (run && box.left - run[run.length - 1].right < APART * host.size) run.push(box);
      else runs.push([box]);
    }
    for (const { left, right } of runs.map(enclose)) {
      // Narrower ink is what is left of a rule.
      if (right - left < 0.25 * host.size) continue;
      const bottom = host.feet[left < host.left ? 0 : 1];
      const band = { left, top: bottom - host.size, right, bottom, size: host.size };
      unread.push({ ...band, feet: [bottom, bottom], text: "", shape: NO_TEXT, line: -1, from: 0, to: 0 });
    }
  }
  if (unread.length === 0) return [];
  const all = [...unread, ...pieces];
  const { before, after } = verticalSight(all, size / 2);
  const isCell = (piece: Piece, other: Piece | undefined): boolean =>
    !!other && Math.abs(other.bottom - piece.bottom) < NEXT_CELL * size && widthOf(other) < 16 * size;
  return unread.filter((piece, i) => isCell(piece, all[before[i][0]]) || isCell(piece, all[after[i][0]]));
}
