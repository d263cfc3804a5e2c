import type { Box, Line, Word } from "@galley/core/result";
import { SourceError } from "../errors.ts";
import type { Page, ReadPage } from "../result.ts";
import { blocksOf } from "./blocks.ts";
import { Grid } from "./grid.ts";
import { type BrokenPart, brokenWords } from "./hyphens.ts";
import { type AltoVersion, conventions } from "./options.ts";
import { densityOf, fileName, type Order, pageId, provenance } from "./writer.ts";
import { type Element, element, schemaAttributes, serialise, textElement } from "./xml.ts";

const PROCESSING_ID = "galley";

interface Context {
  version: AltoVersion;
  grid: Grid;
  broken: Map<Word, BrokenPart>;
}

function position([HPOS, VPOS, WIDTH, HEIGHT]: Box): Record<string, number> {
  return { HPOS, VPOS, WIDTH, HEIGHT };
}

/** The space between two words, whichever way the line runs. */
function space(a: Box, b: Box): Element {
  const ends = [0, 1].map((axis) => Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]));
  const [across, down] = [0, 1].map((axis) => Math.max(a[axis], b[axis]) - ends[axis]);
  if (down > across) return element("SP", { HPOS: a[0], VPOS: ends[1], WIDTH: a[2] });
  return element("SP", { HPOS: ends[0], VPOS: a[1], WIDTH: Math.max(0, across) });
}

function textLine(line: Line, id: string, { version, grid, broken }: Context): Element {
  const boxes = line.words.map((word) => grid.box(word.box));
  const strings = line.words.flatMap((word, i) => {
    const { part, whole } = broken.get(word) ?? {};
    return [
      i > 0 && space(boxes[i - 1], boxes[i]),
      element("String", {
        ID: `${id}_w${i + 1}`,
        ...position(boxes[i]),
        CONTENT: part === 1 ? word.text.slice(0, -1) : word.text,
        WC: word.confidence.toFixed(3),
        SUBS_TYPE: part && `HypPart${part}`,
        SUBS_CONTENT: whole,
      }),
      part === 1 && element("HYP", { CONTENT: "-" }),
    ];
  });
  const shape = element("Shape", {}, [element("Polygon", { POINTS: grid.path(line.polygon, " ") })]);
  // Before ALTO 4.2 a baseline is a single height.
  const height = line.baseline.reduce((sum, [, y]) => sum + y, 0) / line.baseline.length;
  const BASELINE = version === "4.4" ? grid.path(line.baseline, " ") : grid.point([0, height])[1];
  const attributes = { ID: id, ...position(grid.box(line.box)), BASELINE };
  return element("TextLine", attributes, [version !== "2.0" && shape, ...strings]);
}

function gridFor(order: Order, page: ReadPage): Grid {
  if (conventions(order.options).units === "pixel") return new Grid(page);
  const density = densityOf(order, page);
  if (density) return new Grid(page, [1200 / density[0], 1200 / density[1]]);
  const cause = `page ${page.number} states no believable resolution, which ALTO in inch1200 needs`;
  throw new SourceError("no-dpi", `${cause}: give it with --dpi`);
}

function altoPage(order: Order, page: Page): Element {
  const ID = pageId(order, page);
  const common = { ID, PHYSICAL_IMG_NR: page.number, PROCESSING: PROCESSING_ID };
  if (page.status === "failed") {
    return element("Page", { ...common, QUALITY: "Missing", QUALITY_DETAIL: `Not read: ${page.error.message}` });
  }
  const { altoVersion: version, altoHyphens } = conventions(order.options);
  const grid = gridFor(order, page);
  const context = { version, grid, broken: brokenWords(altoHyphens ? page.lines : []) };
  const blocks = blocksOf(page).map(({ box, lines }, b, all) =>
    element(
      "TextBlock",
      {
        ID: `${ID}_b${b + 1}`,
        ...position(grid.box(box)),
        ROTATION: page.rotation || undefined,
        IDNEXT: b + 1 < all.length ? `${ID}_b${b + 2}` : undefined,
        [version === "2.0" ? "language" : "LANG"]: page.language,
      },
      lines.map((line, l) => textLine(line, `${ID}_b${b + 1}_l${l + 1}`, context)),
    ),
  );
  const [, , WIDTH, HEIGHT] = grid.whole;
  const ACCURACY = blocks.length > 0 ? (100 * Math.max(0, 1 - page.estimatedCer)).toFixed(2) : undefined;
  return element("Page", { ...common, WIDTH, HEIGHT, ACCURACY }, [element("PrintSpace", position(grid.whole), blocks)]);
}

export function writeAlto(order: Order): string {
  const { altoVersion: version, units } = conventions(order.options);
  const step = [
    textElement("processingStepSettings", provenance(order)),
    element("processingSoftware", {}, [
      textElement("softwareName", "Galley"),
      textElement("softwareVersion", order.result.engine.version),
    ]),
  ];
  const description = element("Description", {}, [
    textElement("MeasurementUnit", units),
    element("sourceImageInformation", {}, [textElement("fileName", fileName(order))]),
    version === "4.4"
      ? element("Processing", { ID: PROCESSING_ID }, [textElement("processingCategory", "contentGeneration"), ...step])
      : element("OCRProcessing", { ID: PROCESSING_ID }, [element("ocrProcessingStep", {}, step)]),
  ]);
  const home = "http://www.loc.gov/standards/alto";
  const schema = schemaAttributes(
    `${home}/ns-v${version[0]}#`,
    `${home}/v${version[0]}/alto-${version.replace(".", "-")}.xsd`,
  );
  const layout = element(
    "Layout",
    {},
    order.pages.map((page) => altoPage(order, page)),
  );
  return serialise(
    element("alto", { ...schema, SCHEMAVERSION: version === "2.0" ? undefined : version }, [description, layout]),
  );
}
