import type { Box, Line } from "@galley/core/result";
import type { Page, ReadPage } from "../result.ts";
import { blocksOf } from "./blocks.ts";
import { Grid } from "./grid.ts";
import { densityOf, fileName, type Order, pageId, provenance } from "./writer.ts";
import { type Element, element, serialise, textElement } from "./xml.ts";

const CAPABILITIES = "ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_lang ocrp_wconf";

const bbox = ([x, y, width, height]: Box): string => `bbox ${x} ${y} ${x + width} ${y + height}`;
const properties = (...items: (string | false | undefined)[]): string => items.filter(Boolean).join("; ");

/** hOCR's baseline is a slope and an offset from the box's bottom left corner. */
function baselineOf({ baseline }: Line, [left, top, , height]: Box): string {
  const [[x, y], [endX, endY]] = [baseline[0], baseline[baseline.length - 1]];
  const slope = endX === x ? 0 : (endY - y) / (endX - x);
  return `baseline ${slope.toFixed(4)} ${Math.round(y + slope * (left - x) - top - height)}`;
}

function hocrLine(line: Line, id: string, page: ReadPage, verticalDpi: number | undefined): Element {
  const grid = new Grid(page);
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
  return element(
    "span",
    { class: "ocr_line", id, title: properties(bbox(box), lie, `x_size ${Math.round(size)}`) },
    words,
  );
}

function hocrPage(order: Order, page: Page): Element {
  const id = pageId(order, page);
  // A property's string has no escapes, and most parsers split at every semicolon.
  const image = `image "${fileName(order).replace(/[";]/g, encodeURIComponent)}"`;
  const number = `ppageno ${page.number - 1}`;
  if (page.status === "failed") {
    const title = properties(image, bbox([0, 0, 0, 0]), number);
    return element("div", { class: "ocr_page", id, title, "data-error": page.error.message });
  }
  const grid = new Grid(page);
  const density = densityOf(order, page);
  const areas = blocksOf(page).map(({ box, lines }, b) => {
    const title = bbox(grid.box(box));
    const spans = lines.map((line, l) => hocrLine(line, `${id}_b${b + 1}_l${l + 1}`, page, density?.[1]));
    const paragraph = element("p", { class: "ocr_par", id: `${id}_par${b + 1}`, lang: page.language, title }, spans);
    return element("div", { class: "ocr_carea", id: `${id}_b${b + 1}`, title }, [paragraph]);
  });
  const title = properties(image, bbox(grid.whole), number, density && `scan_res ${density.map(Math.round).join(" ")}`);
  return element("div", { class: "ocr_page", id, title }, areas);
}

export function writeHocr(order: Order): string {
  const meta = (name: string, content: string | number): Element => element("meta", { name, content });
  const head = element("head", {}, [
    element("meta", { charset: "UTF-8" }),
    textElement("title", fileName(order)),
    meta("ocr-system", `Galley ${order.result.engine.version}`),
    meta("ocr-capabilities", CAPABILITIES),
    meta("ocr-number-of-pages", order.pages.length),
    meta("galley-provenance", provenance(order)),
  ]);
  const body = element(
    "body",
    {},
    order.pages.map((page) => hocrPage(order, page)),
  );
  return serialise(element("html", { xmlns: "http://www.w3.org/1999/xhtml" }, [head, body]), true);
}
