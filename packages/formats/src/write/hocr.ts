import type { BlockType, Box, Line } from "@galley/core/result";
import type { ReadPage } from "../result.ts";
import { blocksOf, cellsOf, type FilledBlock, gridOf } from "./blocks.ts";
import { Grid } from "./grid.ts";
import { Ids } from "./ids.ts";
import { densityOf, fileName, type Order, type PlacedPage, pageId, provenance } from "./writer.ts";
import { type Element, element, elementOfEach, serialise, textElement } from "./xml.ts";

/** The class of the element around each type of block. hOCR has none of its own for a footnote. */
const CLASSES: Record<Exclude<BlockType, "paragraph">, string> = {
  heading: "ocr_title",
  header: "ocr_header",
  footer: "ocr_footer",
  "page-number": "ocr_pageno",
  footnote: "ocrx_footnote",
  marginalia: "ocr_textfloat",
  caption: "ocr_caption",
  table: "ocr_table",
  picture: "ocr_image",
  separator: "ocr_separator",
};
const CAPABILITIES = `ocr_page ocr_carea ocr_par ocr_line ocrx_word ${Object.values(CLASSES).join(" ")} ocrp_lang ocrp_wconf`;

interface Context {
  page: ReadPage;
  grid: Grid;
  ids: Ids;
  verticalDpi: number | undefined;
}

const bbox = ([x, y, width, height]: Box): string => `bbox ${x} ${y} ${x + width} ${y + height}`;
const properties = (...items: (string | false | undefined)[]): string => items.filter(Boolean).join("; ");

/** hOCR's baseline is a slope and an offset from the box's bottom left corner. */
function baselineOf({ baseline }: Line, [left, top, , height]: Box): string {
  const [[x, y], [endX, endY]] = [baseline[0], baseline[baseline.length - 1]];
  const slope = endX === x ? 0 : (endY - y) / (endX - x);
  return `baseline ${slope.toFixed(4)} ${Math.round(y + slope * (left - x) - top - height)}`;
}

function hocrLine(line: Line, id: string, { page, grid, ids, verticalDpi }: Context): Element {
  const box = grid.box(line.box);
  const size = line.direction.bottom[1] - line.direction.top[0];
  const points = verticalDpi && Math.round((size * 72) / verticalDpi);
  const words = line.words.map((word, w) => {
    const title = properties(
      bbox(grid.box(word.box)),
      `x_wconf ${Math.round(100 * word.confidence)}`,
      points ? `x_fsize ${points}` : false,
    );
    return element("span", { class: "ocrx_word", id: `${id}_w${w + 1}`, title }, [word.text]);
  });
  const lie = page.rotation ? `textangle ${page.rotation}` : baselineOf(line, box);
  const title = properties(
    bbox(box),
    lie,
    `x_size ${Math.round(size)}`,
    line.script && `x_script ${line.script}`,
    line.writing && `x_writing ${line.writing}`,
  );
  return element("span", { class: "ocr_line", id: ids.take(line.id, id), lang: line.language, title }, words);
}

function paragraph(lines: Line[], id: string, title: string, context: Context): Element {
  const spans = lines.map((line, l) => hocrLine(line, `${id}_l${l + 1}`, context));
  const lang = lines.find((line) => line.language)?.language ?? context.page.language;
  return element("p", { class: "ocr_par", id: id.replace(/_b(?=\d+(_r\d+c\d+)?$)/, "_par"), lang, title }, spans);
}

function table(block: FilledBlock, own: string, context: Context): Element {
  const rows = gridOf(block.cells ?? []).map((): Element[] => []);
  for (const { row, column, rowSpan, columnSpan, box, lines } of cellsOf(block)) {
    const [id, title] = [`${own}_r${row}c${column}`, bbox(context.grid.box(box))];
    const spans = { rowspan: rowSpan > 1 ? rowSpan : undefined, colspan: columnSpan > 1 ? columnSpan : undefined };
    const content = [lines.length > 0 && paragraph(lines, id, title, context)];
    rows[row].push(element("td", { class: "ocr_carea", id, title, ...spans }, content));
  }
  const body = element(
    "tbody",
    {},
    rows.map((cells) => element("tr", {}, cells)),
  );
  return element("table", {}, [body]);
}

/** Text always stands in an ocr_carea, which a block of any type but a paragraph wraps in its own class. */
function hocrBlock(block: FilledBlock, own: string, context: Context): Element {
  const [id, title] = [context.ids.take(block.id, own), bbox(context.grid.box(block.box))];
  const area = (areaId: string): Element =>
    element("div", { class: "ocr_carea", id: areaId, title }, [paragraph(block.lines, own, title, context)]);
  if (block.type === "paragraph") return area(id);
  const content = block.cells?.length ? table(block, own, context) : block.lines.length > 0 && area(`${own}_text`);
  return element("div", { class: CLASSES[block.type], id, title }, [content]);
}

function hocrPage(order: Order, page: PlacedPage, ids: Ids): Element {
  const id = pageId(order, page);
  // A property's string has no escapes, and most parsers split at every semicolon.
  const quoted = (text: string): string => `"${text.replace(/[";]/g, encodeURIComponent)}"`;
  const image = `image ${quoted(fileName(page.inVolume ?? order))}`;
  const { position = page.number, label } = page.inVolume ?? {};
  const number = properties(`ppageno ${position - 1}`, label && `lpageno ${quoted(label)}`);
  if (page.status === "failed") {
    const title = properties(image, bbox([0, 0, 0, 0]), number);
    return element("div", { class: "ocr_page", id, title, "data-error": page.error.message });
  }
  const grid = new Grid(page);
  const density = densityOf(order, page);
  const context = { page, grid, ids, verticalDpi: density?.[1] };
  const areas = blocksOf(page).map((block, b) => hocrBlock(block, `${id}_b${b + 1}`, context));
  const title = properties(image, bbox(grid.whole), number, density && `scan_res ${density.map(Math.round).join(" ")}`);
  return element("div", { class: "ocr_page", id, title }, areas);
}

export function writeHocr(order: Order): Iterable<string> {
  const meta = (name: string, content: string | number): Element => element("meta", { name, content });
  const head = element("head", {}, [
    element("meta", { charset: "UTF-8" }),
    textElement("title", fileName(order)),
    meta("ocr-system", `Galley ${order.result.engine.version}`),
    meta("ocr-capabilities", CAPABILITIES),
    meta("ocr-number-of-pages", order.pages.length),
    meta("galley-provenance", provenance(order)),
  ]);
  const ids = new Ids();
  const body = elementOfEach("body", {}, order.pages, (page) => hocrPage(order, page, ids));
  return serialise(element("html", { xmlns: "http://www.w3.org/1999/xhtml" }, [head, body]), true);
}
