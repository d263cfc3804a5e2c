/** The blocks of an ALTO or PAGE file, of any version, to read a page into. */
import { cornersOf } from "@galley/core/blocks";
import type { SuppliedBlock, SuppliedCell, SuppliedLine, Zoning } from "@galley/core/read-page";
import { BLOCK_TYPES, type BlockType, type Point, type SuppliedZone } from "@galley/core/result";
import { childrenOf, type Node, pagePoints, parseRoot, pointsOf, references, within } from "./xml.ts";

export interface ZonedPage extends Zoning {
  /** The unit's size in inches. It is absent for pixels. */
  unit?: number;
  /** The page's place in its source, where the file says. */
  number?: number;
}

const INCHES: Record<string, number | undefined> = { mm10: 1 / 254, inch1200: 1 / 1200 };

/** PAGE's names, SegmOnto's, and those that ALTO's producers use. The first that fits counts. */
const LABELS: [RegExp, BlockType][] = [
  [/page.?n|numbering|folio/i, "page-number"],
  [/header|running|masthead|topmargin/i, "header"],
  [/footer|catch|signature.?mark|quire|bottommargin/i, "footer"],
  [/footnote|endnote/i, "footnote"],
  [/margin/i, "marginalia"],
  [/caption/i, "caption"],
  [/head|^(sub.?)?title$/i, "heading"],
  [/^table(zone|region)?$/i, "table"],
  [/separator|^GraphicalElement$/i, "separator"],
  [/illustration|image|graphic|picture|photo|figure|drawing|chart|^map|music|noise/i, "picture"],
];

function described(element: string, label: string | undefined, place = ""): Pick<SuppliedBlock, "type" | "supplied"> {
  const typeOf = (name = ""): BlockType | undefined => LABELS.find(([pattern]) => pattern.test(name))?.[1];
  const own = BLOCK_TYPES.find((type) => type === label);
  const type = own ?? typeOf(element) ?? typeOf(label) ?? typeOf(place) ?? "paragraph";
  return { type, supplied: { element, ...(label && !own && { label }) } };
}

const isDrawn = ({ outline }: { outline: Point[] }): boolean =>
  outline.length > 0 && outline.flat().every(Number.isFinite);
const byPlace = (a: SuppliedCell, b: SuppliedCell): number => a.row - b.row || a.column - b.column;

/** Blocks that the order leaves out follow the block before them in the file, or for PAGE come last. */
function ordered(blocks: SuppliedBlock[], order: string[], restFollows: boolean): SuppliedBlock[] {
  const ranks = new Map(order.map((id, rank) => [id, rank]));
  let last = -1;
  const ranked = blocks.map((block) => {
    const ids = [block.id, ...(block.supplied?.groups ?? []).map((group) => group.id).reverse()];
    last =
      ids.map((id) => ranks.get(id ?? "")).find((rank) => rank !== undefined) ?? (restFollows ? last : order.length);
    return { block, rank: last };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ block }) => block);
}

function altoOutline(node: Node): Point[] {
  const [polygon] = childrenOf(node, "Shape").flatMap((shape) => childrenOf(shape, "Polygon"));
  const points = pointsOf(polygon?.attributes.POINTS);
  const { HPOS, VPOS, WIDTH, HEIGHT } = node.attributes;
  return points.length > 2 ? points : cornersOf([Number(HPOS), Number(VPOS), Number(WIDTH), Number(HEIGHT)]);
}

function altoLines(node: Node): SuppliedLine[] {
  const lines = within(node, "TextLine").map((line) => ({
    id: line.attributes.ID,
    outline: altoOutline(line),
    baseline: pointsOf(line.attributes.BASELINE),
  }));
  return lines.filter(isDrawn);
}

/** ALTO has no grid, but Galley's own ids give a cell's place. */
function altoCells(table: Node): SuppliedCell[] | undefined {
  const cells = childrenOf(table, "TextBlock").map((cell) => {
    const [, row, column] = /_r(\d{1,4})c(\d{1,3})$/.exec(cell.attributes.ID ?? "") ?? [];
    return {
      id: cell.attributes.ID,
      row: Number(row),
      column: Number(column),
      rowSpan: 1,
      columnSpan: 1,
      outline: altoOutline(cell),
    };
  });
  return cells.length > 0 && cells.every((cell) => cell.row >= 0 && isDrawn(cell)) ? cells.sort(byPlace) : undefined;
}

function altoBlocks(
  node: Node,
  labels: Map<unknown, string | undefined>,
  place: string,
  groups: NonNullable<SuppliedZone["groups"]>,
): SuppliedBlock[] {
  return node.children.flatMap((child) => {
    const { name, attributes } = child;
    if (/^PrintSpace$|Margin$/.test(name)) return altoBlocks(child, labels, name, groups);
    if (!/^(TextBlock|Illustration|GraphicalElement|ComposedBlock)$/.test(name)) return [];
    const label = (attributes.TAGREFS?.split(/\s+/) ?? []).map((id) => labels.get(id)).find(Boolean) ?? attributes.TYPE;
    const cells = name === "ComposedBlock" ? altoCells(child) : undefined;
    const inner =
      name === "ComposedBlock" && !cells
        ? altoBlocks(child, labels, place, [...groups, { id: attributes.ID ?? "", label }])
        : [];
    if (inner.length > 0) return inner;
    const { type, supplied } = described(name, label, place);
    const own = { id: attributes.ID, outline: altoOutline(child), lines: altoLines(child), cells };
    return {
      ...own,
      type: cells ? "table" : type,
      supplied: supplied && { ...supplied, ...(groups.length > 0 && { groups }) },
    };
  });
}

/** The order that IDNEXT gives, if it makes one chain. */
function chained(page: Node): string[] {
  const blocks = within(page, "TextBlock");
  const next = new Map(blocks.map(({ attributes }) => [attributes.ID, attributes.IDNEXT]));
  const followers = new Set(next.values());
  const chain = [...next.keys()].filter((id) => !followers.has(id));
  if (chain.length !== 1) return [];
  while (chain.length < blocks.length && next.get(chain.at(-1))) chain.push(next.get(chain.at(-1)));
  return chain.length === blocks.length ? (chain as string[]) : [];
}

function altoPages(root: Node): ZonedPage[] {
  const tags = childrenOf(root, "Tags").flatMap((all) => all.children);
  const labels = new Map(tags.map(({ attributes }) => [attributes.ID, attributes.LABEL]));
  const unit = INCHES[within(root, "MeasurementUnit")[0]?.text.trim().toLowerCase() ?? ""];
  const stated = childrenOf(root, "ReadingOrder")
    .flatMap((order) => within(order, "ElementRef"))
    .flatMap(({ attributes }) => attributes.REF?.split(/\s+/) ?? []);
  return within(root, "Page").map((page) => {
    const { WIDTH, HEIGHT, PHYSICAL_IMG_NR } = page.attributes;
    const blocks = ordered(
      altoBlocks(page, labels, "", []).filter(isDrawn),
      stated.length > 0 ? stated : chained(page),
      true,
    );
    return { width: Number(WIDTH), height: Number(HEIGHT), unit, number: Number(PHYSICAL_IMG_NR) || undefined, blocks };
  });
}

function pageLines(region: Node): SuppliedLine[] {
  const lines = childrenOf(region, "TextLine").map((line) => ({
    id: line.attributes.id,
    outline: pagePoints(line, "Coords"),
    baseline: pagePoints(line, "Baseline"),
  }));
  return lines.filter(({ outline }) => outline.length > 2);
}

/** Transkribus gives a cell its own element, and PAGE 2019 gives a text region the role of one. */
function pageCell(node: Node): SuppliedCell | undefined {
  const {
    row,
    col,
    rowIndex = row,
    columnIndex = col,
    rowSpan,
    colSpan,
  } = (within(node, "TableCellRole")[0] ?? node).attributes;
  const count = (text: string | undefined, least: number): number =>
    Math.min(9999, Math.max(least, Math.floor(Number(text)) || 0));
  const place = {
    row: count(rowIndex, 0),
    column: count(columnIndex, 0),
    rowSpan: count(rowSpan, 1),
    columnSpan: count(colSpan, 1),
  };
  const cell = { id: node.attributes.id, ...place, outline: pagePoints(node, "Coords") };
  return rowIndex !== undefined && isDrawn(cell) ? cell : undefined;
}

function pageBlocks(node: Node): SuppliedBlock[] {
  return node.children.flatMap((region) => {
    const { name, attributes } = region;
    if (!name.endsWith("Region") || (node.name === "TableRegion" && pageCell(region))) return [];
    const custom = /structure\s*\{[^}]*?\btype:\s*([^;}]+)/.exec(attributes.custom ?? "")?.[1].trim();
    const label = attributes.type && attributes.type !== "other" ? attributes.type : (custom ?? attributes.type);
    const cells = name === "TableRegion" ? region.children.flatMap((child) => pageCell(child) ?? []).sort(byPlace) : [];
    const lines = [region, ...region.children.filter((child) => cells.length > 0 && pageCell(child))].flatMap(
      pageLines,
    );
    const own = {
      id: attributes.id,
      outline: pagePoints(region, "Coords"),
      lines,
      cells: cells.length > 0 ? cells : undefined,
    };
    return [{ ...own, ...described(name, label) }, ...pageBlocks(region)];
  });
}

/** @throws SourceError */
export function parseZoning(xml: string): ZonedPage[] {
  const root = parseRoot(xml);
  if (root.name === "alto") return altoPages(root);
  return within(root, "Page").map((page) => {
    const blocks = ordered(
      pageBlocks(page).filter(isDrawn),
      childrenOf(page, "ReadingOrder").flatMap(references),
      false,
    );
    return { width: Number(page.attributes.imageWidth), height: Number(page.attributes.imageHeight), blocks };
  });
}
