import type { Box, Line, Point } from "@galley/core/result";
import type { ReadPage } from "../result.ts";
import { blocksOf, cornersOf, enclose } from "./blocks.ts";
import { Grid } from "./grid.ts";
import { densityOf, fileName, type Order, pageId, printable, provenance } from "./writer.ts";
import { type Element, element, schemaAttributes, serialise, textElement } from "./xml.ts";

const NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15";
/** PAGE names languages from a closed list. */
const LANGUAGES: Record<string, string> = { en: "English", fr: "French", de: "German", es: "Spanish", it: "Italian" };

const coords = (grid: Grid, points: Point[]): Element => element("Coords", { points: grid.path(points, ",") });

function textEquiv(lines: string[], confidence?: number): Element {
  return element("TextEquiv", { conf: confidence?.toFixed(3) }, [
    element("Unicode", {}, [{ "#text": lines.map(printable).join("\n") }]),
  ]);
}

function textLine(line: Line, id: string, grid: Grid): Element {
  return element("TextLine", { id }, [
    coords(grid, line.polygon),
    element("Baseline", { points: grid.path(line.baseline, ",") }),
    ...line.words.map(({ text, box, confidence }, w) =>
      element("Word", { id: `${id}_w${w + 1}` }, [coords(grid, cornersOf(box)), textEquiv([text], confidence)]),
    ),
    textEquiv([line.text], line.confidence),
  ]);
}

/** A PAGE file holds one page, and is written only for a page that was read. */
export function writePageXml(order: Order): string {
  const page = order.pages[0] as ReadPage;
  const id = pageId(order, page);
  const grid = new Grid(page);
  const blocks = blocksOf(page);
  const orientation = page.rotation === 270 ? -90 : page.rotation || undefined;
  const regions = blocks.map(({ box, lines }, b) =>
    element("TextRegion", { id: `${id}_b${b + 1}`, orientation }, [
      coords(
        grid,
        cornersOf(enclose([box, ...lines.flatMap((line) => line.polygon.map((point): Box => [...point, 0, 0]))])),
      ),
      ...lines.map((line, l) => textLine(line, `${id}_b${b + 1}_l${l + 1}`, grid)),
      textEquiv(lines.map((line) => line.text)),
    ]),
  );
  const references = blocks.map((_, index) => element("RegionRefIndexed", { index, regionRef: `${id}_b${index + 1}` }));
  const readingOrder = element("ReadingOrder", {}, [element("OrderedGroup", { id: `${id}_order` }, references)]);
  // PAGE demands a time. The clock's would make every second run rewrite every file.
  const created = order.result.created ?? new Date(0).toISOString();
  const metadata = element("Metadata", {}, [
    textElement("Creator", `Galley ${order.result.engine.version}`),
    textElement("Created", created),
    textElement("LastChange", created),
    element("MetadataItem", { type: "processingStep", name: "recognition", value: provenance(order) }),
    element("MetadataItem", { type: "imageProperties", name: "page", value: page.number }),
  ]);
  const density = densityOf(order, page);
  const attributes = {
    imageFilename: fileName(order),
    imageWidth: page.width,
    imageHeight: page.height,
    ...(density && { imageXResolution: density[0], imageYResolution: density[1], imageResolutionUnit: "PPI" }),
    orientation,
    primaryLanguage: LANGUAGES[page.language ?? ""],
  };
  const content = element("Page", attributes, [blocks.length > 0 && readingOrder, ...regions]);
  return serialise(
    element("PcGts", { ...schemaAttributes(NAMESPACE, `${NAMESPACE}/pagecontent.xsd`), pcGtsId: id }, [
      metadata,
      content,
    ]),
  );
}
