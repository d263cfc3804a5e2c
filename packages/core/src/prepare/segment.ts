import type { GreyImage } from "../image/grey.ts";
import { level, type View } from "../image/view.ts";
import { type DropCapital, findDropCapitals } from "../lines/drop-capitals.ts";
import { findLines } from "../lines/find-lines.ts";
import { groupRegions, type PageGroups } from "../lines/group-regions.ts";
import { pageSkew } from "../lines/skew.ts";
import type { TextLine } from "../lines/text-line.ts";
import type { Models } from "../models/load.ts";
import { median } from "../numeric/statistics.ts";
import { PageReader } from "../recognise/page-reader.ts";
import { findRegions, type PageRegions } from "../regions/find-regions.ts";
import type { Stopwatch } from "../report/stopwatch.ts";

/** A view of the page with the lines that may be in it, and a reader for them. */
export interface Segmentation {
  view: View;
  groups: PageGroups;
  lines: TextLine[];
  dropCapitals: DropCapital[];
  reader: PageReader;
  /** The view's image before an overprint was taken off it. */
  unrestored?: GreyImage;
}

/** Slopes up to this, about 2 degrees, are followed as they are; a steeper page is rotated first. */
const MOST_SKEW = 0.035;

export async function segment(
  given: View,
  found: PageRegions,
  models: Models,
  watch: Stopwatch,
): Promise<Segmentation> {
  let [view, regions, skew] = [given, found, pageSkew(found.letters, found.xHeight)];
  if (Math.abs(skew) > MOST_SKEW) {
    view = level(view, skew, median(found.paper.grey));
    regions = findRegions(view.image, found.xHeight * found.scale, models.page.filter);
    skew = pageSkew(regions.letters, regions.xHeight);
  }
  watch.lap("regions");
  const groups = groupRegions(regions, skew, models.page);
  watch.lap("lines");
  const reader = new PageReader(view.image, groups, models);
  const dropCapitals = await findDropCapitals(groups, (line) => reader.sample(line));
  const lines = findLines(groups, new Set(dropCapitals.map((capital) => capital.letter)));
  watch.lap("layout");
  return { view, groups, lines, dropCapitals, reader };
}
