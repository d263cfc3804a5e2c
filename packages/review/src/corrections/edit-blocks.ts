/** Turns an edit of blocks or of the reading order into the page's new arrangement. */
import { cornersOf, encloseBoxes } from "@galley/core/blocks";
import type { Box } from "@galley/core/result";
import type { CorrectedPage } from "./apply.ts";
import { arrangementOf, cellsFor } from "./arrangement.ts";
import { type BlockEdit, conflict, refusal } from "./edits.ts";
import type { Zone } from "./place-lines.ts";
import type { Arrangement } from "./record.ts";
import { sameBox } from "./shapes.ts";

/** @throws SourceFailure when what the edit names is no longer there. */
export function editBlocks(state: CorrectedPage, edit: BlockEdit): Arrangement | null {
  if (edit.kind === "restore-order") return null;
  const zones = state.zones.map((zone): Zone => ({ ...zone, lines: [...zone.lines] }));
  const indexIn = ({ lines }: Zone, box: Box): number => lines.findIndex((line) => sameBox(line.box, box));
  const zoneOf = (box: Box): Zone => {
    const zone = zones.find((one) => indexIn(one, box) >= 0) ?? zones.find(({ block }) => sameBox(block.box, box));
    if (!zone) throw conflict("this part of the page");
    return zone;
  };
  const remove = (zone: Zone): unknown => zones.splice(zones.indexOf(zone), 1);
  /** After its lines have changed. A table keeps its grid while every line still lies in it. */
  const outline = (zone: Zone, hasGained: boolean): void => {
    if (zone.lines.length === 0) return void remove(zone);
    if (zone.block.cells && !hasGained) return;
    const box = encloseBoxes(zone.lines.map((line) => line.box));
    const cells = zone.block.type === "table" ? cellsFor(zone.lines, state.page) : undefined;
    zone.block = { ...zone.block, box, polygon: cornersOf(box), cells };
  };

  if (edit.kind === "move-line") {
    const [from, to] = [zoneOf(edit.line), zoneOf(edit.to)];
    if (indexIn(from, edit.line) < 0 || sameBox(edit.line, edit.to)) throw refusal("choose another line to move it to");
    const moved = from.lines.splice(indexIn(from, edit.line), 1);
    to.lines.splice(Math.max(0, indexIn(to, edit.to) + Number(edit.side === "after")), 0, ...moved);
    if (from !== to) for (const zone of [from, to]) outline(zone, zone === to);
  } else if (edit.kind === "move-block") {
    const [moved, to] = [zoneOf(edit.block), zoneOf(edit.to)];
    if (moved === to) throw refusal("choose another block to move it to");
    remove(moved);
    zones.splice(zones.indexOf(to) + Number(edit.side === "after"), 0, moved);
  } else if (edit.kind === "split-block") {
    const zone = zoneOf(edit.line);
    if (indexIn(zone, edit.line) <= 0) throw refusal("this line already begins a block");
    const rest = { block: { ...zone.block, id: undefined }, lines: zone.lines.splice(indexIn(zone, edit.line)) };
    zones.splice(zones.indexOf(zone) + 1, 0, rest);
    for (const part of [zone, rest]) outline(part, true);
  } else if (edit.kind === "join-blocks") {
    const [zone, next] = [zoneOf(edit.block), zoneOf(edit.next)];
    if (zone === next) throw conflict("these blocks");
    if (!zone.lines.length || !next.lines.length) throw refusal("only blocks of text can be joined");
    zone.lines.push(...next.lines);
    remove(next);
    outline(zone, true);
  } else if (edit.kind === "remove-block") {
    if (zoneOf(edit.block).lines.length > 0)
      throw refusal("this block has text: empty its lines, or make it a picture");
    remove(zoneOf(edit.block));
  } else {
    const zone = zoneOf(edit.block);
    if (zone.block.type !== edit.seen) throw conflict("this block's type");
    if (zone.lines.length === 0 && edit.type !== "picture" && edit.type !== "separator")
      throw refusal("this block has no text: draw its lines on the scan, and they will make a block of their own");
    const cells = edit.type === "table" ? (zone.block.cells ?? cellsFor(zone.lines, state.page)) : undefined;
    // A supplied layout's own name for the type would otherwise be written in place of the new one.
    const groups = zone.block.supplied?.groups;
    const supplied = groups && { element: cells ? "TableRegion" : "TextRegion", groups };
    zone.block = { ...zone.block, type: edit.type, cells, supplied };
  }
  return arrangementOf(zones, state.sha256);
}
