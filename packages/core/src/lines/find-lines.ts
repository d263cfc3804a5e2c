/** The line finder for print: the energy search of Neumann and Matas over a page's regions. */
import { sum } from "../numeric/statistics.ts";
import type { Point } from "../result.ts";
import { assembleLines, type LetterRow } from "./assemble.ts";
import type { PageGroups } from "./group-regions.ts";
import { joinAlongBaselines } from "./join.ts";
import type { Group } from "./search.ts";
import type { TextLine } from "./text-line.ts";

/** What a line keeps of its groups, which come largest first, in pixels `scale` times finer than theirs. */
export function searchOf(groups: Group[], scale: number): TextLine["search"] {
  if (groups.length === 0) return undefined;
  const { slope, top, bottom } = groups[0].direction;
  const term = (name: keyof Group["energy"]): number => sum(groups.map(({ energy }) => energy[name]));
  return {
    direction: { slope, top: [top[0] * scale, top[1] * scale], bottom: [bottom[0] * scale, bottom[1] * scale] },
    linked: groups[0].members.length,
    energy: {
      total: term("total"),
      heightRatio: term("heightRatio"),
      centroidAngle: term("centroidAngle"),
      distance: term("distance"),
      bands: term("bands"),
    },
  };
}

function textLineOf({ left, right, baseline, xHeight, members, groups }: LetterRow, scale: number): TextLine {
  return {
    turn: 0,
    left: left * scale,
    right: right * scale,
    baseline: baseline.map((point): Point => [point[0] * scale, point[1] * scale]),
    xHeight: xHeight * scale,
    outline: undefined,
    glyphs: members.length,
    search: searchOf(groups, scale),
  };
}

/**
 * The lines that a page's letters may form, longest first. Recognition decides which are text.
 * @param apart Letters to leave out of every line: drop capitals.
 */
export function findLines(page: PageGroups, apart = new Set<number>()): TextLine[] {
  const pieces = assembleLines(page, page.search.groups, page.skew, page.divided, apart);
  return joinAlongBaselines(pieces, page).map((row) => textLineOf(row, page.scale));
}
