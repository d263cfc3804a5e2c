import { SourceError } from "../errors.ts";
import type { ReadPage } from "../result.ts";
import { altoBlocks, altoTags, position } from "./alto-blocks.ts";
import { Grid } from "./grid.ts";
import { Ids } from "./ids.ts";
import { conventions } from "./options.ts";
import { densityOf, fileName, type Order, type PlacedPage, pageId, provenance } from "./writer.ts";
import { type Element, element, elementOfEach, schemaAttributes, serialise, textElement } from "./xml.ts";

const PROCESSING_ID = "galley";

function gridFor(order: Order, page: ReadPage): Grid {
  if (conventions(order.options).units === "pixel") return new Grid(page);
  const density = densityOf(order, page);
  if (density) return new Grid(page, [1200 / density[0], 1200 / density[1]]);
  const cause = `page ${page.number} states no believable resolution, which ALTO in inch1200 needs`;
  throw new SourceError("no-dpi", `${cause}: give it with --dpi`);
}

function altoPage(order: Order, page: PlacedPage, ids: Ids): Element {
  const ID = pageId(order, page);
  const { position: PHYSICAL_IMG_NR = page.number, label: PRINTED_IMG_NR } = page.inVolume ?? {};
  const common = { ID, PHYSICAL_IMG_NR, PRINTED_IMG_NR, PROCESSING: PROCESSING_ID };
  if (page.status === "failed") {
    return element("Page", { ...common, QUALITY: "Missing", QUALITY_DETAIL: `Not read: ${page.error.message}` });
  }
  const { altoVersion: version, altoHyphens, altoBibliographic } = conventions(order.options);
  const grid = gridFor(order, page);
  const blocks = altoBlocks({
    id: ID,
    page,
    version,
    grid,
    ids,
    hyphens: altoHyphens,
    bibliographic: altoBibliographic,
  });
  const [, , WIDTH, HEIGHT] = grid.whole;
  const ACCURACY = page.status !== "blank" ? (100 * Math.max(0, 1 - page.estimatedCer)).toFixed(2) : undefined;
  return element("Page", { ...common, WIDTH, HEIGHT, ACCURACY }, [element("PrintSpace", position(grid.whole), blocks)]);
}

export function writeAlto(order: Order): Iterable<string> {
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
    version >= "4"
      ? element("Processing", { ID: PROCESSING_ID }, [textElement("processingCategory", "contentGeneration"), ...step])
      : element("OCRProcessing", { ID: PROCESSING_ID }, [element("ocrProcessingStep", {}, step)]),
  ]);
  const home = "http://www.loc.gov/standards/alto";
  const schema = schemaAttributes(
    `${home}/ns-v${version[0]}#`,
    `${home}/v${version[0]}/alto-${version.replace(".", "-")}.xsd`,
  );
  const ids = new Ids();
  const tags = version !== "2.0" && altoTags(order.pages);
  const layout = elementOfEach("Layout", {}, order.pages, (page) => altoPage(order, page, ids));
  return serialise(
    element("alto", { ...schema, SCHEMAVERSION: version === "2.0" ? undefined : version }, [description, tags, layout]),
  );
}
