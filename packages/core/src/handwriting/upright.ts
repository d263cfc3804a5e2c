/** The print recogniser cannot tell which way up handwriting is, nor the energy search its size and slope. The map can. */
import type { PageLayout } from "../arrange/page-layout.ts";
import { turn } from "../image/view.ts";
import { heightAt } from "../lines/baseline.ts";
import type { TextLine, Turn } from "../lines/text-line.ts";
import { BASELINE_MAP } from "../models/folder.ts";
import type { Models } from "../models/load.ts";
import { bestOf } from "../numeric/choose.ts";
import { median, sum } from "../numeric/statistics.ts";
import { isLegible, type Oriented, tryView } from "../prepare/orient.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import { findRegions } from "../regions/find-regions.ts";
import type { Stopwatch } from "../report/stopwatch.ts";
import { REACH } from "./merge.ts";
import { mapLines } from "./read-handwriting.ts";

/** In x-heights: the least handwriting that can turn a page. */
const SHORTEST = 20;

/** The map's chance of print, below which the print recogniser is spared a line. */
const SURELY_WRITTEN = 0.1;

function liesOn(found: TextLine, { left, right, baseline, xHeight }: TextLine): boolean {
  const x = (found.left + found.right) / 2;
  const rise = heightAt(baseline, x) - xHeight / 2 - (heightAt(found.baseline, x) - found.xHeight / 2);
  return found.left > left - 2 * xHeight && found.right < right + 2 * xHeight && Math.abs(rise) < REACH.loops * xHeight;
}

/** In x-heights. */
const lengthOf = (lines: TextLine[]): number => sum(lines.map(({ left, right, xHeight }) => (right - left) / xHeight));

/** Turns a page that did not read as print, so that most of its handwriting is upright. If that is so already, what the search found in the handwriting is dropped. */
export async function withHandwritingUpright(page: Oriented, models: Models, watch: Stopwatch): Promise<Oriented> {
  if (page.tried === 0 || isLegible(page) || !models.has(BASELINE_MAP)) return page;
  const image = page.unrestored ?? page.view.image;
  const written = (await mapLines(image, models)).filter(({ print }) => print < 0.5);
  watch.lap("lines");
  const lengthAt = (degrees: Turn): number => lengthOf(written.filter((line) => line.turn === degrees));
  const best = bestOf<Turn>([0, 90, 180, 270], lengthAt);
  if (lengthAt(best) < SHORTEST) return page;
  if (best === 0) {
    const sure = written.filter(({ turn, print, parts }) => turn === 0 && print < SURELY_WRITTEN && !parts);
    return { ...page, lines: page.lines.filter((found) => !sure.some((line) => liesOn(found, line))) };
  }
  const view = turn({ ...page.view, image }, best);
  const regions = findRegions(view.image, page.groups.xHeight * page.groups.scale, models.page.filter);
  return tryView(view, regions, ((page.rotation + best) % 360) as Turn, models, watch);
}

/** A page that is mostly handwritten takes its size and slope from the handwriting. */
export function withHandwritingMeasures(layout: PageLayout, lines: ReadLine[]): PageLayout {
  const level = lines.filter((line) => line.turn === 0);
  const written = level.filter(({ writing }) => writing === "hand");
  if (2 * lengthOf(written) <= lengthOf(level)) return layout;
  const longer = written.toSorted((a, b) => b.text.length - a.text.length).slice(0, Math.ceil(written.length / 2));
  const slopes = longer.map(
    ({ baseline, left, right }) => (baseline[baseline.length - 1][1] - baseline[0][1]) / (right - left),
  );
  return { ...layout, xHeight: median(longer.map(({ xHeight }) => xHeight)), skew: median(slopes), lean: 0 };
}
