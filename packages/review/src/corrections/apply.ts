/** A reading with people's corrections in it. */
import { cornersOf, encloseBoxes } from "@galley/core/blocks";
import type { Block } from "@galley/core/result";
import type { ReadPage } from "@galley/formats/result";
import { rearrange, stillFits } from "./arrangement.ts";
import { holdsCentre, placeCorrection, type Zone } from "./place-lines.ts";
import type { Correction, PageCorrections } from "./record.ts";
import { areaOf, sharedArea, textOf } from "./shapes.ts";
import { wholeRows, wordsInCells } from "./table-rows.ts";

export interface CorrectedPage {
  page: ReadPage;
  /** Of the scan. */
  sha256: string;
  /** Lines that were struck out are still here. */
  zones: Zone[];
  /** Those that hold for this scan. */
  corrections: Map<string, Correction>;
  isRearranged: boolean;
  /** How many were made on another version of the scan and no longer fit. */
  stale: number;
}

/** A picture or a rule has no text, so the lines of a block that was given such a type are left out. */
export const bearsText = ({ type }: Block): boolean => type !== "picture" && type !== "separator";

/** A correction of another version of the scan holds only if the same text is still read in the same place. */
function stillHolds({ read, lines }: Correction, page: ReadPage): boolean {
  const areRead = (some: Correction["read"]): boolean =>
    some.every(({ box, text }) => page.lines.some((line) => holdsCentre(line.box, box) && line.text === text));
  return (read.length > 0 && areRead(read)) || areRead(lines);
}

/** Brings a block's outline and the text of its cells into line with the lines that it now has. */
function refit({ block, lines }: Zone): Zone {
  const outside = lines.filter(({ box }) => sharedArea(box, block.box) < 0.8 * areaOf(box));
  const box = encloseBoxes([block, ...outside].map((one) => one.box));
  const fitted = outside.length ? { ...block, box, polygon: cornersOf(box) } : block;
  if (!block.cells) return { block: fitted, lines };
  const held = wordsInCells(block.cells, lines);
  return { block: { ...fitted, cells: block.cells.map((cell, i) => ({ ...cell, text: textOf(held[i]) })) }, lines };
}

export function correctPage(page: ReadPage, sha256: string, stored?: PageCorrections): CorrectedPage {
  const all = [...(stored?.corrections ?? [])];
  const corrections = new Map(all.filter(([, one]) => one.sha256 === sha256 || stillHolds(one, page)));
  let zones = page.blocks.map((block): Zone => ({ block, lines: [] }));
  for (const line of page.lines) zones[line.block].lines.push(line);
  const wereEmpty = new Set(zones.filter((zone) => zone.lines.length === 0).map((zone) => zone.block));
  for (const [key, correction] of corrections) placeCorrection(zones, key, correction, page);

  const given = stored?.arrangement;
  const lines = zones.flatMap((zone) => zone.lines);
  const arrangement = given && (given.sha256 === sha256 || stillFits(given, lines)) ? given : undefined;
  if (arrangement) zones = rearrange(zones, arrangement);
  zones = zones
    .filter(({ block, lines }) => lines.length > 0 || wereEmpty.has(block) || !bearsText(block) || block.cells)
    .map((zone) => (arrangement || zone.lines.some((line) => line.key) ? refit(zone) : zone));
  const stale = all.length - corrections.size + Number(given !== arrangement);
  return { page, sha256, zones, corrections, isRearranged: Boolean(arrangement), stale };
}

/** The page as it is delivered. Its error estimate stays the engine's own. */
export function delivered({ page, zones, corrections, isRearranged }: CorrectedPage): ReadPage {
  if (corrections.size === 0 && !isRearranged) return page;
  const kept = zones.flatMap(({ block, lines }): Zone[] => {
    const standing = bearsText(block) ? lines.filter((line) => line.text !== "") : [];
    if (bearsText(block) && lines.length > 0 && standing.length === 0) return [];
    // A supplied layout may have a line for each cell.
    const hasRows = block.cells?.length && !block.supplied && lines.some((line) => line.key);
    return [{ block, lines: hasRows ? wholeRows(block.cells ?? [], standing, page) : standing }];
  });
  const lines = kept.flatMap((zone, block) =>
    zone.lines.map(({ key: _, checked: __, ...line }) => ({ ...line, block })),
  );
  const drawn = [...corrections.values()].flatMap((correction) => correction.drawn);
  const uncovered = page.diagnostics.uncovered.filter(
    (patch) => drawn.reduce((sum, area) => sum + sharedArea(area, patch), 0) < areaOf(patch) / 2,
  );
  return {
    ...page,
    status: lines.length > 0 ? "ok" : page.status === "unread" ? "unread" : "blank",
    blocks: kept.map((zone) => zone.block),
    lines,
    diagnostics: { ...page.diagnostics, uncovered },
  };
}

/** How many lines someone has corrected, confirmed or added. */
export function correctedCount({ corrections }: CorrectedPage): number {
  return [...corrections.values()].reduce((sum, { lines }) => sum + lines.length, 0);
}
