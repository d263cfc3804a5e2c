import { level, type View } from "../image/view.ts";
import { assembleLines, type Candidate } from "../lines/assemble.ts";
import { groupRegions, type PageGroups } from "../lines/group-regions.ts";
import { joinAlongBaselines } from "../lines/join.ts";
import { pageSkew } from "../lines/skew.ts";
import type { Models } from "../models/load.ts";
import { median } from "../numeric/statistics.ts";
import { LineReader } from "../recognise/line-reader.ts";
import { findRegions, type PageRegions } from "../regions/find-regions.ts";
import type { Stopwatch } from "../report/stopwatch.ts";
import { type DropCapital, findDropCapitals } from "../verify/drop-capitals.ts";

/** A view of the page with the lines that may be in it. */
export interface Survey {
  view: View;
  page: PageGroups;
  candidates: Candidate[];
  dropCapitals: DropCapital[];
  reader: LineReader;
}

/** Slopes up to this, about 2 degrees, are followed as they are; a steeper page is rotated first. */
const MOST_SKEW = 0.035;

export async function survey(given: View, found: PageRegions, models: Models, watch: Stopwatch): Promise<Survey> {
  let [view, regions, skew] = [given, found, pageSkew(found.letters, found.xHeight)];
  if (Math.abs(skew) > MOST_SKEW) {
    view = level(view, skew, median(found.paper.grey));
    regions = findRegions(view.image, found.xHeight * found.scale, models.page.filter);
    skew = pageSkew(regions.letters, regions.xHeight);
  }
  watch.lap("regions");
  const page = groupRegions(regions, skew, models.page);
  watch.lap("lines");
  const reader = new LineReader(view.image, page, models, models.skimming);
  const dropCapitals = await findDropCapitals(page, reader);
  const apart = new Set(dropCapitals.map((capital) => capital.letter));
  const candidates = joinAlongBaselines(assembleLines(page, page.search.groups, skew, page.divided, apart), page);
  watch.lap("layout");
  return { view, page, candidates, dropCapitals, reader };
}
