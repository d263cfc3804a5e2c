/** The ways in which a cut-out may hold lines. All give them in the cut-out's pixels, longest first. */
import type { GreyImage } from "../image/grey.ts";
import { heightAt } from "../lines/baseline.ts";
import { findLines } from "../lines/find-lines.ts";
import { groupRegions } from "../lines/group-regions.ts";
import { pageSkew } from "../lines/skew.ts";
import type { TextLine } from "../lines/text-line.ts";
import type { Models } from "../models/load.ts";
import type { Rect } from "../regions/boxes.ts";
import { findRegions } from "../regions/find-regions.ts";

/** The energy search again, at the size that the cut-out's own letters have. */
export function searched(image: GreyImage, expectedXHeight: number, { page }: Models): TextLine[] {
  const regions = findRegions(image, expectedXHeight, page.filter);
  return findLines(groupRegions(regions, pageSkew(regions.letters, regions.xHeight), page));
}

/** The ink of each row, and the box of all of it. */
function profileOf({ data, width, height }: GreyImage): Rect & { rows: Int32Array } {
  const profile = { left: width, top: height, right: 0, bottom: 0, rows: new Int32Array(height) };
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = y * width; x < width; x++, at++) {
      if (data[at] > 127) continue;
      profile.rows[y]++;
      profile.left = Math.min(profile.left, x);
      profile.right = Math.max(profile.right, x + 1);
    }
    if (profile.rows[y] === 0) continue;
    profile.top = Math.min(profile.top, y);
    profile.bottom = y + 1;
  }
  return profile;
}

function levelLine(left: number, right: number, foot: number, xHeight: number): TextLine[] {
  if (right <= left || xHeight < 3) return [];
  const baseline: TextLine["baseline"] = [
    [left, foot],
    [right, foot],
  ];
  return [{ turn: 0, left, right, baseline, xHeight, glyphs: 0 }];
}

/** All the ink as one level line, for signs and for letters that give no regions. Small letters fill the densest rows. */
export function asOneLine(image: GreyImage): TextLine[] {
  const { left, right, rows } = profileOf(image);
  const most = rows.reduce((a, b) => Math.max(a, b));
  const span = (share: number): [number, number] => [
    rows.findIndex((ink) => ink > share * most),
    rows.findLastIndex((ink) => ink > share * most) + 1,
  ];
  const [[top, bottom], [xLine, foot]] = [span(0.04), span(0.42)];
  const isWord = right - left > 2 * (bottom - top);
  if (isWord && xLine - top > 0.15 * (bottom - top)) return levelLine(left, right, foot, foot - xLine);
  const base = isWord && foot - top > 0.6 * (bottom - top) ? foot : bottom;
  return levelLine(left, right, base, (base - top) / 1.42);
}

/** All the ink as more of a line that stands beside it on the page. */
export function inRowOf(host: TextLine, image: GreyImage, place: Rect): TextLine[] {
  const { left, right } = profileOf(image);
  const foot = (x: number): number => heightAt(host.baseline, place.left + x) - place.top;
  return levelLine(left, right, 0, host.xHeight).map((line) => ({
    ...line,
    baseline: [
      [left, foot(left)],
      [right, foot(right)],
    ],
  }));
}
