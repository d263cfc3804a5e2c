/** The blocks and the order that someone has settled for a page, laid over whatever lines it now has. */
import { boxAround, cornersOf } from "@galley/core/blocks";
import type { Box, Cell } from "@galley/core/result";
import type { CorrectedLine, Zone } from "./place-lines.ts";
import type { Arrangement } from "./record.ts";
import { areaOf, type Frame, sharedArea, suppliedPoint, uprightBox } from "./shapes.ts";

interface Slot {
  box: Box;
  block: number;
  /** Its place in the page's order. */
  rank: number;
}

export function arrangementOf(zones: Zone[], sha256: string): Arrangement {
  return { sha256, blocks: zones.map(({ block, lines }) => ({ ...block, lines: lines.map((line) => line.box) })) };
}

/** Gives the slot that a line overlaps best, among those that share more than half of the smaller box. */
function slotFinder({ blocks }: Arrangement): (line: CorrectedLine) => Slot | undefined {
  const slots = blocks
    .flatMap(({ lines }, block) => lines.map((box) => ({ box, block })))
    .map((slot, rank): Slot => ({ ...slot, rank }));
  const exact = new Map(slots.map((slot) => [String(slot.box), slot]));
  return ({ box }) => {
    let [best, most] = [exact.get(String(box)), 0];
    if (best) return best;
    for (const slot of slots) {
      const shared = sharedArea(box, slot.box);
      const overlap = shared / (areaOf(box) + areaOf(slot.box) - shared);
      if (shared > Math.min(areaOf(box), areaOf(slot.box)) / 2 && overlap > most) [best, most] = [slot, overlap];
    }
    return best;
  };
}

/** On another version of the scan it holds only if nine lines in ten lie within a few pixels of where they did. */
export function stillFits({ blocks }: Arrangement, lines: CorrectedLine[]): boolean {
  const boxes = blocks.flatMap((block) => block.lines);
  const isNear = (a: Box, b: Box): boolean => a.every((value, i) => Math.abs(value - b[i]) <= a[3] / 4);
  return boxes.filter((box) => lines.some((line) => isNear(line.box, box))).length >= 0.9 * boxes.length;
}

/** A line that is new keeps to its neighbours, and a block of new lines follows the block that it followed. */
export function rearrange(zones: Zone[], arrangement: Arrangement): Zone[] {
  const slotOf = slotFinder(arrangement);
  const members = arrangement.blocks.map((): { line: CorrectedLine; rank: number }[] => []);
  const following = new Map<number, Zone[]>();
  let last = -1;
  for (const zone of zones) {
    const slots = zone.lines.map(slotOf);
    let slot = slots.find(Boolean);
    if (!slot && zone.lines.length) following.set(last, [...(following.get(last) ?? []), zone]);
    for (const [i, line] of zone.lines.entries()) {
      slot = slots[i] ?? slot;
      if (slot) members[slot.block].push({ line, rank: slot.rank });
      last = slot?.block ?? last;
    }
  }
  const settled = arrangement.blocks.flatMap(({ lines: _, ...block }, i) => [
    { block, lines: members[i].sort((a, b) => a.rank - b.rank).map(({ line }) => line) },
    ...(following.get(i) ?? []),
  ]);
  return [...(following.get(-1) ?? []), ...settled];
}

/** A row for each line, and a column between blanks that are a line's height wide and run through all of them. */
export function cellsFor(lines: CorrectedLine[], frame: Frame): Cell[] {
  const rows = lines.map((line) => uprightBox(frame, line.box));
  const words = lines.flatMap((line) => line.words.map((word) => uprightBox(frame, word.box)));
  const blank = Math.min(...rows.map((row) => row[3]));
  const columns: [left: number, right: number][] = [];
  for (const [left, , width] of words.sort((a, b) => a[0] - b[0])) {
    const open = columns.at(-1);
    if (open && left - open[1] < blank) open[1] = Math.max(open[1], left + width);
    else columns.push([left, left + width]);
  }
  return rows.flatMap(([, top, , height], row) =>
    columns.map(([left, right], column): Cell => {
      const corners = cornersOf([left, top, right - left, height]).map((corner) => suppliedPoint(corner, frame));
      const box = boxAround(corners);
      return { row, column, rowSpan: 1, columnSpan: 1, box, text: "" };
    }),
  );
}
