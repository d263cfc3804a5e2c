import { arrange } from "./arrange/arrange.ts";
import { readInto } from "./arrange/supplied/read-into.ts";
import { leftOut, picturesOf, unreadWriting } from "./audit/audit.ts";
import { withHandwritingMeasures, withHandwritingUpright } from "./handwriting/upright.ts";
import { alignedWith, type ColourImage, hueOf } from "./image/colour.ts";
import type { GreyImage } from "./image/grey.ts";
import type { View } from "./image/view.ts";
import type { Models } from "./models/load.ts";
import { sum } from "./numeric/statistics.ts";
import { layoutOf } from "./prepare/page-layout.ts";
import { prepare } from "./prepare/polarity.ts";
import { estimateCer } from "./report/estimate.ts";
import { Geometry, round, rounded } from "./report/geometry.ts";
import { reportBlocks } from "./report/report-blocks.ts";
import { Stopwatch } from "./report/stopwatch.ts";
import { traceOf } from "./report/trace.ts";
import type { PageReading, PageTrace } from "./result.ts";
import type { RecogniserSettings } from "./settings.ts";
import { transcribe } from "./transcribe.ts";
import type { Zoning } from "./zoning.ts";

export type * from "./zoning.ts";

export interface ReadOptions extends RecogniserSettings {
  /** The code of one of the model's languages. By default the likeliest is chosen for each page. */
  language?: string;
  /** The page's size in the supplied pixels, when the image was decoded at another. */
  supplied?: { width: number; height: number };
  /** Gives the page in colour, at any size. It is called only when the grey may hide something. */
  colour?: () => Promise<ColourImage>;
  /** The blocks to read the page into, in place of finding them. */
  zoning?: Zoning;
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
  const asPrint = await prepare({ image, toSupplied }, models, watch);
  const page = options.writing === "print" ? asPrint : await withHandwritingUpright(asPrint, models, watch);
  const { view, rotation, groups } = page;
  const layout = layoutOf(groups);

  const hue = async (): Promise<GreyImage | undefined> => {
    const hues = options.colour && hueOf(await options.colour());
    return hues && alignedWith(view, hues, { width, height });
  };
  const {
    lines: found,
    language,
    patchesOf,
    readCutting,
  } = await transcribe(page, layout, models, { ...options, hue });
  const zoned =
    options.zoning &&
    (await readInto(options.zoning, found, { view, size: { width, height }, layout, read: readCutting }));
  const read = zoned?.lines ?? found;
  watch.lap("recognise");

  const patches = patchesOf(read);
  const arranged =
    zoned?.blocks ??
    arrange(read, { ...withHandwritingMeasures(layout, read), pictures: picturesOf(patches, layout.xHeight) });
  const rows = arranged.flatMap((block) => block.rows);
  const uncovered = [...unreadWriting(patches), ...leftOut(read, rows.flat(), view.image)];
  const geometry = new Geometry(view, { width, height, rotation });
  const { blocks, lines } = reportBlocks(arranged, geometry, language);
  const status = lines.length > 0 ? "ok" : uncovered.length > 0 ? "unread" : "blank";
  watch.lap("layout");
  return {
    status,
    width,
    height,
    rotation,
    language: language?.tag ?? null,
    estimatedCer: status === "ok" ? round(estimateCer(read, patches), 4) : Number(status === "unread"),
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
    ...(options.trace && { trace: traceOf(groups, rows, geometry) }),
  };
}
