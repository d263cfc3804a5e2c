import { arrange } from "./arrange/arrange.ts";
import { recutLines } from "./arrange/recut.ts";
import { uncoveredInk } from "./audit/uncovered.ts";
import type { GreyImage } from "./image/grey.ts";
import type { View } from "./image/view.ts";
import { withInitial } from "./lines/drop-capitals.ts";
import type { Models } from "./models/load.ts";
import { sum } from "./numeric/statistics.ts";
import { layoutOf } from "./prepare/page-layout.ts";
import { prepare } from "./prepare/polarity.ts";
import { cuttingReader } from "./recognise/read-cutting.ts";
import type { ReadLine } from "./recognise/read-line.ts";
import { openRecogniser } from "./recognise/recognisers.ts";
import { Geometry, round, rounded } from "./report/geometry.ts";
import { reportBlocks } from "./report/report-blocks.ts";
import { Stopwatch } from "./report/stopwatch.ts";
import { traceOf } from "./report/trace.ts";
import type { PageReading, PageTrace } from "./result.ts";
import type { RecogniserSettings } from "./settings.ts";
import { readLines } from "./verify/read-lines.ts";
import { verify } from "./verify/verify.ts";

export interface ReadOptions extends RecogniserSettings {
  /** The code of one of the model's languages. By default the likeliest is chosen for each page. */
  language?: string;
  /** The page's size in the supplied pixels, when the image was decoded at another. */
  supplied?: { width: number; height: number };
  /** Also give the search's working, for an overlay. */
  trace?: boolean;
}

/** Finds and reads the lines of a page. */
export async function readPage(
  image: GreyImage,
  models: Models,
  options: ReadOptions = {},
): Promise<PageReading & { trace?: PageTrace }> {
  const watch = new Stopwatch();
  const { width, height } = options.supplied ?? image;
  const toSupplied: View["toSupplied"] = (x, y) => [(x * width) / image.width, (y * height) / image.height];
  const page = await prepare({ image, toSupplied }, models, watch);
  const { view, rotation, groups, reader } = page;
  const layout = layoutOf(groups);

  await reader.chooseLanguage(page.lines, options.language);
  const { language } = reader;
  const verified = verify(await readLines(page.lines, reader, layout.xHeight), layout.xHeight);
  const reread = await openRecogniser(models, options);
  const found: ReadLine[] = [];
  for (const line of verified) {
    const read = reread ? await reader.reread(line, reread) : line;
    if (read.words.length > 0) found.push(withInitial(read, page.dropCapitals, language));
  }
  const kept = await recutLines(found, layout, cuttingReader(view.image, reader, models, reread));
  watch.lap("recognise");

  const arranged = arrange(kept, layout);
  const uncovered = uncoveredInk(page.lines, kept, layout.xHeight);
  const geometry = new Geometry(view, { width, height, rotation });
  const { blocks, lines } = reportBlocks(arranged, geometry, language);
  const errors = sum(kept.flatMap(({ words }) => words.map((word) => word.errors)));
  watch.lap("layout");
  return {
    status: lines.length > 0 ? "ok" : "blank",
    width,
    height,
    rotation,
    language: language?.tag ?? null,
    estimatedCer: round(errors / Math.max(1, sum(lines.map((line) => line.text.length))), 4),
    blocks,
    lines,
    diagnostics: {
      regions: groups.letters.count,
      edges: groups.graph.edgeCount,
      linkedEdges: sum(groups.search.on),
      energy: rounded(groups.search.energy, 3),
      uncovered: uncovered.map((box) => geometry.box(geometry.corners(box))),
      milliseconds: rounded(watch.milliseconds, 1),
    },
    ...(options.trace && {
      trace: traceOf(
        groups,
        arranged.flatMap(({ rows }) => rows),
        geometry,
      ),
    }),
  };
}
