/** A page's blocks, lines and words in PAGE. */

import { cornersOf } from "@galley/core/blocks";
import type { Block, Line, Point } from "@galley/core/result";
import { cellsOf, type FilledBlock, gridOf, holdsText } from "./blocks.ts";
import type { Grid } from "./grid.ts";
import type { Ids } from "./ids.ts";
import { type Element, element } from "./xml.ts";

/** PAGE names languages, scripts and the types of text from closed lists. */
export const LANGUAGES: Record<string, string | undefined> = {
  ...{ bg: "Bulgarian", ca: "Catalan", cs: "Czech", da: "Danish", de: "German", el: "Greek", en: "English" },
  ...{ es: "Spanish", fi: "Finnish", fr: "French", grc: "Greek", hu: "Hungarian", it: "Italian", la: "Latin" },
  ...{ nl: "Dutch", no: "Norwegian", pl: "Polish", pt: "Portuguese", ro: "Romanian", ru: "Russian" },
  ...{ sl: "Slovene", sr: "Serbian", sv: "Swedish", tr: "Turkish", uk: "Ukrainian" },
};
const SCRIPTS: Record<string, string | undefined> = {
  Latn: "Latn - Latin",
  Cyrl: "Cyrl - Cyrillic",
  Grek: "Grek - Greek",
};
const TEXT_TYPES =
  /^(paragraph|heading|caption|header|footer|page-number|drop-capital|credit|floating|signature-mark|catch-word|marginalia|footnote|footnote-continued|endnote|TOC-entry|list-label|other)$/;
const OTHER_REGIONS = /^(Image|LineDrawing|Graphic|Chart|Map|Separator|Maths|Chem|Music|Advert|Noise|Unknown)Region$/;

export interface PageContext {
  grid: Grid;
  ids: Ids;
  orientation: number | undefined;
}

const coords = (grid: Grid, points: Point[]): Element => element("Coords", { points: grid.path(points, ",") });

function textEquiv(lines: string[], confidence?: number): Element {
  return element("TextEquiv", { conf: confidence?.toFixed(3) }, [element("Unicode", {}, lines)]);
}

function textLine(line: Line, own: string, { grid, ids }: PageContext): Element {
  const attributes = {
    id: ids.take(line.id, own),
    primaryLanguage: LANGUAGES[line.language ?? ""],
    primaryScript: SCRIPTS[line.script ?? ""],
    production: line.writing && (line.writing === "hand" ? "handwritten-cursive" : "printed"),
  };
  return element("TextLine", attributes, [
    coords(grid, line.polygon),
    element("Baseline", { points: grid.path(line.baseline, ",") }),
    ...line.words.map(({ text, box, confidence }, w) =>
      element("Word", { id: `${own}_w${w + 1}` }, [coords(grid, cornersOf(box)), textEquiv([text], confidence)]),
    ),
    textEquiv([line.text], line.confidence),
  ]);
}

function content(lines: Line[], own: string, context: PageContext): Element[] {
  return [
    ...lines.map((line, l) => textLine(line, `${own}_l${l + 1}`, context)),
    textEquiv(lines.map((line) => line.text)),
  ];
}

/** A type that PAGE's list lacks goes where Transkribus and eScriptorium keep theirs. */
function typeAttributes({ type, supplied }: Block): Record<string, string | undefined> {
  const label = supplied?.label ?? type;
  if (TEXT_TYPES.test(label)) return { type: label };
  const custom = supplied?.label && `structure {type:${label.replace(/[{};]/g, " ")};}`;
  return { type: TEXT_TYPES.test(type) ? type : "other", custom };
}

function tableRegion(block: FilledBlock, id: string, own: string, context: PageContext): Element {
  const { grid, ids, orientation } = context;
  const cells = cellsOf(block).map(({ row, column, rowSpan, columnSpan, ...cell }) => {
    const cellId = `${own}_r${row}c${column}`;
    const role = element("TableCellRole", { rowIndex: row, columnIndex: column, rowSpan, colSpan: columnSpan });
    return element("TextRegion", { id: ids.take(cell.id, cellId), orientation }, [
      coords(grid, cell.polygon ?? cornersOf(cell.box)),
      element("Roles", {}, [role]),
      ...content(cell.lines, cellId, context),
    ]);
  });
  const rows = gridOf(block.cells ?? []);
  const attributes = { id, orientation, rows: rows.length, columns: rows[0].length };
  return element("TableRegion", attributes, [coords(grid, block.polygon), ...cells]);
}

export function region(block: FilledBlock, id: string, own: string, context: PageContext): Element {
  const { type, polygon, lines, supplied } = block;
  const { grid, orientation } = context;
  if (block.cells?.length && supplied?.element !== "TextRegion") return tableRegion(block, id, own, context);
  const text = (textId: string): Element =>
    element("TextRegion", { id: textId, orientation, ...typeAttributes(block) }, [
      coords(grid, polygon),
      ...content(lines, own, context),
    ]);
  const given = supplied && (OTHER_REGIONS.test(supplied.element) || supplied.element === "TableRegion");
  if (!given && (holdsText(block) || lines.length > 0)) return text(id);
  const name = given ? supplied.element : type === "picture" ? "ImageRegion" : "SeparatorRegion";
  return element(name, { id }, [coords(grid, polygon), lines.length > 0 && text(`${own}_text`)]);
}
