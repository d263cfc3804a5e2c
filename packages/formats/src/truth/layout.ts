/** Transcriptions in ALTO or PAGE, of any version. */
import type { Rect } from "@galley/core/image";
import type { Point } from "@galley/core/result";
import { damaged, SourceError } from "../errors.ts";
import { byIndex, childrenOf, type Node, pagePoints, parseRoot, pointsOf, references, within } from "./xml.ts";

export interface TrueLine {
  id: string;
  text: string;
  box?: Rect;
  baseline: Point[];
  words: Rect[];
}

export interface TruePage {
  /** In the unit of the coordinates; NaN when the file does not say. */
  width: number;
  height: number;
  inPixels: boolean;
  /** In reading order. */
  lines: TrueLine[];
}

function boxAround(points: Point[]): Rect | undefined {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const box = { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
  return box.right > box.left && box.bottom > box.top ? box : undefined;
}

function altoBox({ attributes: { HPOS, VPOS, WIDTH, HEIGHT } }: Node): Rect | undefined {
  const [x, y] = [Number(HPOS), Number(VPOS)];
  return boxAround([
    [x, y],
    [x + Number(WIDTH), y + Number(HEIGHT)],
  ]);
}

function altoLine(line: Node): TrueLine {
  const strings = childrenOf(line, "String");
  const contents = strings.map(({ attributes }) => attributes.CONTENT ?? "");
  const text = contents.join(" ").trim();
  const [polygon] = childrenOf(line, "Shape").flatMap((shape) => childrenOf(shape, "Polygon"));
  return {
    id: line.attributes.ID ?? "",
    text: childrenOf(line, "HYP").length > 0 ? text.replace(/[-¬\u00ad]?$/, "-") : text,
    box: boxAround(pointsOf(polygon?.attributes.POINTS)) ?? altoBox(line),
    baseline: pointsOf(line.attributes.BASELINE),
    // Some tools write a whole line as one String.
    words: contents.some((content) => /\S\s+\S/.test(content))
      ? []
      : strings.flatMap((string) => altoBox(string) ?? []),
  };
}

/** Of several readings, the one with the lowest index is the main one. */
function pageText(node: Node): string {
  const [main] = childrenOf(node, "TextEquiv").sort(byIndex);
  return main ? (childrenOf(main, "Unicode")[0]?.text.trim() ?? "") : "";
}

function pageLine(line: Node): TrueLine {
  const words = childrenOf(line, "Word");
  return {
    id: line.attributes.id ?? "",
    text: pageText(line) || words.map(pageText).join(" ").trim(),
    box: boxAround(pagePoints(line, "Coords")),
    baseline: pagePoints(line, "Baseline"),
    words: words.flatMap((word) => boxAround(pagePoints(word, "Coords")) ?? []),
  };
}

/** Transkribus gives a cell its own element, and PAGE 2019 gives a text region the role of one. */
function cellPlace(node: Node): [row: number, column: number] {
  const { row, col, rowIndex, columnIndex } = (childrenOf(node, "Roles")[0]?.children[0] ?? node).attributes;
  return [Number(row ?? rowIndex ?? 0), Number(col ?? columnIndex ?? 0)];
}

function byCell(a: Node, b: Node): number {
  const [[row, column], [otherRow, otherColumn]] = [cellPlace(a), cellPlace(b)];
  return row - otherRow || column - otherColumn;
}

function pageLines(page: Node): TrueLine[] {
  const order = childrenOf(page, "ReadingOrder").flatMap(references);
  // A region that the order does not name, such as a cell, stands where the region around it does.
  const regionsIn = (node: Node, outerRank: number): { region: Node; rank: number }[] =>
    (node.name === "TableRegion" ? node.children.toSorted(byCell) : node.children).flatMap((region) => {
      if (!/Region$|^TableCell$/.test(region.name)) return [];
      const place = order.indexOf(region.attributes.id ?? "?");
      const rank = place < 0 ? outerRank : place;
      return [{ region, rank }, ...regionsIn(region, rank)];
    });
  return regionsIn(page, order.length)
    .sort((a, b) => a.rank - b.rank)
    .flatMap(({ region }) => {
      const lines = childrenOf(region, "TextLine").map(pageLine);
      if (lines.some((line) => line.text) || regionsIn(region, 0).length > 0) return lines;
      // Some transcriptions stop at regions. They can be scored against, though not trained on.
      return [{ id: region.attributes.id ?? "", text: pageText(region), baseline: [], words: [] }];
    });
}

/** Where most lines have no word boxes, the few that seem to are lines of one word, and no sample of the page's. */
function withWholeWords(lines: TrueLine[]): TrueLine[] {
  const phrases = lines.filter(({ text }) => /\s/.test(text));
  const unboxed = phrases.filter(({ words }) => words.length === 0);
  return 2 * unboxed.length > phrases.length ? lines.map((line) => ({ ...line, words: [] })) : lines;
}

/** @throws SourceError */
export function parseLayout(xml: string): TruePage[] {
  const root = parseRoot(xml);
  const unit = within(root, "MeasurementUnit")[0]?.text.trim() ?? "pixel";
  return within(root, "Page").map((page) => {
    const { WIDTH, HEIGHT, imageWidth, imageHeight } = page.attributes;
    const lines = root.name === "alto" ? within(page, "TextLine").map(altoLine) : pageLines(page);
    const size = { width: Number(WIDTH ?? imageWidth), height: Number(HEIGHT ?? imageHeight) };
    return { ...size, inPixels: unit === "pixel", lines: withWholeWords(lines.filter((line) => line.text !== "")) };
  });
}

/** Carries a page's coordinates into an image of the given size. `supplied` is the size of the image's file. @throws SourceError */
export function fitToImage(page: TruePage, size: { width: number; height: number }, supplied = size): TrueLine[] {
  const stated = page.width > 0 && page.height > 0;
  if (!stated && !page.inPixels) throw damaged("its coordinates are not in pixels, and it gives no page size");
  const { width, height } = stated ? page : supplied;
  const misfit = (image: typeof size): number => Math.abs((width * image.height) / (height * image.width) - 1);
  if (Math.min(misfit(size), misfit(supplied)) > 0.02) {
    const sizes = `${width} x ${height}, and the image is ${supplied.width} x ${supplied.height}`;
    throw new SourceError("unsupported", `it describes a page of ${sizes}`);
  }
  const [across, down] = [size.width / width, size.height / height];
  const rect = ({ left, top, right, bottom }: Rect): Rect => ({
    left: left * across,
    top: top * down,
    right: right * across,
    bottom: bottom * down,
  });
  return page.lines.map((line) => ({
    ...line,
    box: line.box && rect(line.box),
    baseline: line.baseline.map(([x, y]) => [x * across, y * down]),
    words: line.words.map(rect),
  }));
}
