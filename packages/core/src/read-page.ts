import { arrange } from "./arrange/arrange.ts";
import { uncoveredInk } from "./audit/uncovered.ts";
import type { GreyImage } from "./image/grey.ts";
import type { View } from "./image/view.ts";
import type { Models } from "./models/load.ts";
import { sum } from "./numeric/statistics.ts";
import { prepare } from "./prepare/polarity.ts";
import { openRecogniser } from "./recognise/recognisers.ts";
import { Geometry, round, rounded } from "./report/geometry.ts";
import { reportLine } from "./report/report-line.ts";
import { Stopwatch } from "./report/stopwatch.ts";
import { traceOf } from "./report/trace.ts";
import type { PageReading, PageTrace } from "./result.ts";
import type { RecogniserSettings } from "./settings.ts";
import { initialOf } from "./verify/drop-capitals.ts";
import { readAgain, readLines } from "./verify/read-lines.ts";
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
  const oriented = await prepare({ image, toSupplied }, models, watch);
  const { page, view, rotation, dropCapitals } = oriented;
  const { lines: read, language } = await readLines(oriented, models, options.language);
  const kept = await readAgain(verify(read, page), oriented, await openRecogniser(models, options), language);
  watch.lap("recognise");

  const paragraphs = arrange(kept, page);
  const geometry = new Geometry(view, { width, height, rotation });
  const lines = paragraphs.flatMap((paragraph, block) =>
    paragraph.map((pieces) =>
      reportLine(pieces, block, geometry, page.scale, initialOf(pieces[0], dropCapitals, language)),
    ),
  );
  const uncovered = uncoveredInk(
    oriented.candidates,
    new Set(kept.map((line) => line.candidate)),
    page.letters,
    page.xHeight,
  );
  const errors = sum(kept.flatMap(({ reading }) => reading.words.map((word) => word.errors)));
  watch.lap("layout");
  return {
    status: lines.length > 0 ? "ok" : "blank",
    width,
    height,
    rotation,
    language: language?.code ?? null,
    estimatedCer: round(errors / Math.max(1, sum(lines.map((line) => line.text.length))), 4),
    lines,
    diagnostics: {
      regions: page.letters.count,
      edges: page.graph.edgeCount,
      linkedEdges: sum(page.search.on),
      energy: rounded(page.search.energy, 3),
      uncovered: uncovered.map((box) => geometry.box(geometry.corners(box, page.scale))),
      milliseconds: rounded(watch.milliseconds, 1),
    },
    ...(options.trace && { trace: traceOf(page, paragraphs.flat(), geometry) }),
  };
}
