import type { ReadPage } from "../result.ts";
import { blocksOf } from "./blocks.ts";
import { Grid } from "./grid.ts";
import { Ids } from "./ids.ts";
import { LANGUAGES, region } from "./page-regions.ts";
import { densityOf, fileName, type Order, pageId, provenance } from "./writer.ts";
import { element, schemaAttributes, serialise, textElement } from "./xml.ts";

const NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15";

/** A PAGE file holds one page, and is written only for a page that was read. */
export function writePageXml(order: Order): Iterable<string> {
  const page = order.pages.at(0) as ReadPage;
  const id = pageId(order, page);
  const orientation = page.rotation === 270 ? -90 : page.rotation || undefined;
  const context = { grid: new Grid(page), ids: new Ids(), orientation };
  const blocks = blocksOf(page).map((block, b) => {
    const own = `${id}_b${b + 1}`;
    return { block, own, regionRef: context.ids.take(block.id, own) };
  });
  const regions = blocks.map(({ block, own, regionRef }) => region(block, regionRef, own, context));
  const references = blocks
    .filter(({ block }) => block.type !== "separator")
    .map(({ regionRef }, index) => element("RegionRefIndexed", { index, regionRef }));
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
  const content = element("Page", attributes, [references.length > 0 && readingOrder, ...regions]);
  return serialise(
    element("PcGts", { ...schemaAttributes(NAMESPACE, `${NAMESPACE}/pagecontent.xsd`), pcGtsId: id }, [
      metadata,
      content,
    ]),
  );
}
