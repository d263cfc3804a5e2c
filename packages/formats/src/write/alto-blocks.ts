/** A page's blocks, lines and words in ALTO. */

import { cornersOf, encloseBoxes } from "@galley/core/blocks";
import type { Block, BlockType, Box, Line, Point, Word } from "@galley/core/result";
import type { Page, ReadPage } from "../result.ts";
import { blocksOf, cellsOf, type FilledBlock, holdsText } from "./blocks.ts";
import type { Grid } from "./grid.ts";
import { type BrokenPart, brokenWords } from "./hyphens.ts";
import type { Ids } from "./ids.ts";
import { bibliographicCode } from "./languages.ts";
import type { AltoVersion } from "./options.ts";
import { type Element, element } from "./xml.ts";

export interface AltoPage {
  id: string;
  page: ReadPage;
  version: AltoVersion;
  /** See `altoBibliographic`. */
  bibliographic?: boolean;
  grid: Grid;
  ids: Ids;
  /** Whether a hyphen that breaks a word moves into a HYP element. */
  hyphens: boolean;
}

interface Context extends AltoPage {
  broken: Map<Word, BrokenPart>;
  /** The attributes of the page's text blocks so far, to be chained by IDNEXT. */
  chain: Record<string, string>[];
}

interface Tag {
  name: "LayoutTag" | "OtherTag";
  ID: string;
  TYPE: string;
  LABEL: string;
}

function tag(name: Tag["name"], TYPE: string, LABEL: string): Tag {
  const safe = LABEL.replace(/[^A-Za-z\d]/g, (character) => (character === "-" ? "_" : `_${character.charCodeAt(0)}`));
  return { name, ID: `${TYPE}_${safe}`, TYPE, LABEL };
}

function blockTag({ type, supplied }: Block): Tag {
  return supplied?.label ? tag("LayoutTag", "zone", supplied.label) : tag("LayoutTag", "block", type);
}

function lineTags({ script, writing }: Line): Tag[] {
  return [script && tag("OtherTag", "script", script), writing && tag("OtherTag", "writing", writing)].filter(
    (t) => !!t,
  );
}

/** The Tags element for all that these pages refer to. ALTO 2.0 has none. */
export function altoTags(pages: Iterable<Page>): Element | false {
  const tags = new Map<string, Tag>();
  for (const page of pages) {
    if (page.status === "failed") continue;
    for (const one of [...blocksOf(page).map(blockTag), ...page.lines.flatMap(lineTags)]) tags.set(one.ID, one);
  }
  const elements = [...tags.values()].map(({ name, ...attributes }) => element(name, attributes));
  return tags.size > 0 && element("Tags", {}, elements);
}

export function position([HPOS, VPOS, WIDTH, HEIGHT]: Box): Record<string, number> {
  return { HPOS, VPOS, WIDTH, HEIGHT };
}

function shape(polygon: Point[], grid: Grid): Element {
  return element("Shape", {}, [element("Polygon", { POINTS: grid.path(polygon, " ") })]);
}

/** The space between two words, whichever way the line runs. */
function space(a: Box, b: Box): Element {
  const ends = [0, 1].map((axis) => Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]));
  const [across, down] = [0, 1].map((axis) => Math.max(a[axis], b[axis]) - ends[axis]);
  if (down > across) return element("SP", { HPOS: a[0], VPOS: ends[1], WIDTH: a[2] });
  return element("SP", { HPOS: ends[0], VPOS: a[1], WIDTH: Math.max(0, across) });
}

function textLine(line: Line, own: string, { version, grid, broken, ids, bibliographic }: Context): Element {
  const boxes = line.words.map((word) => grid.box(word.box));
  const strings = line.words.flatMap((word, i) => {
    const { part, whole } = broken.get(word) ?? {};
    return [
      i > 0 && space(boxes[i - 1], boxes[i]),
      element("String", {
        ID: `${own}_w${i + 1}`,
        ...position(boxes[i]),
        CONTENT: part === 1 ? word.text.slice(0, -1) : word.text,
        WC: word.confidence.toFixed(3),
        SUBS_TYPE: part && `HypPart${part}`,
        SUBS_CONTENT: whole,
      }),
      part === 1 && element("HYP", { CONTENT: "-" }),
    ];
  });
  // Before ALTO 4.2 a baseline is a single height.
  const height = line.baseline.reduce((sum, [, y]) => sum + y, 0) / line.baseline.length;
  const BASELINE = version >= "4" ? grid.path(line.baseline, " ") : grid.point([0, height])[1];
  const attributes = { ID: ids.take(line.id, own), ...position(grid.box(line.box)), BASELINE };
  if (version === "2.0") return element("TextLine", attributes, strings);
  const TAGREFS =
    lineTags(line)
      .map(({ ID }) => ID)
      .join(" ") || undefined;
  const LANG = bibliographic && line.language ? bibliographicCode(line.language) : line.language;
  return element("TextLine", { ...attributes, LANG, TAGREFS }, [shape(line.polygon, grid), ...strings]);
}

type Attributes = Parameters<typeof element>[1];

function textBlock(attributes: Attributes, outline: Point[], lines: Line[], own: string, context: Context): Element {
  const { page, version, grid, chain, bibliographic } = context;
  const language = lines.find((line) => line.language)?.language ?? page.language;
  const named = bibliographic
    ? { language: language && bibliographicCode(language) }
    : { [version === "2.0" ? "language" : "LANG"]: language };
  const block = element("TextBlock", { ...attributes, ROTATION: page.rotation || undefined, ...named }, [
    shape(outline, grid),
    ...lines.map((line, l) => textLine(line, `${own}_l${l + 1}`, context)),
  ]);
  chain.push(block.attributes as Record<string, string>);
  return block;
}

function altoBlock(block: FilledBlock, own: string, context: Context): Element {
  const { type, box, polygon, lines } = block;
  const { version, grid, ids } = context;
  const TAGREFS = version === "2.0" ? undefined : blockTag(block).ID;
  const attributes = { ID: ids.take(block.id, own), ...position(grid.box(box)), TAGREFS };
  if (!holdsText(block) && lines.length === 0) {
    return element(type === "picture" ? "Illustration" : "GraphicalElement", attributes, [shape(polygon, grid)]);
  }
  // A table that a supplied layout drew as one text block stays one, since links may point to it.
  if (!block.cells?.length || block.supplied?.element === "TextBlock") {
    return textBlock(attributes, polygon, lines, own, context);
  }
  const cells = cellsOf(block).map((cell) => {
    const id = `${own}_r${cell.row}c${cell.column}`;
    const placed = { ID: ids.take(cell.id, id), ...position(grid.box(cell.box)) };
    return textBlock(placed, cell.polygon ?? cornersOf(cell.box), cell.lines, id, context);
  });
  return element("ComposedBlock", { ...attributes, TYPE: "table" }, [shape(polygon, grid), ...cells]);
}

/** Nests blocks in the composed blocks that a supplied layout had around them. */
function nested(blocks: (FilledBlock & { own: string })[], depth: number, context: Context): Element[] {
  const groupOf = (block: Block | undefined): { id: string; label?: string } | undefined =>
    block?.supplied?.groups?.[depth];
  const elements: Element[] = [];
  for (let from = 0, to = 1; from < blocks.length; to++) {
    const group = groupOf(blocks[from]);
    if (group && groupOf(blocks[to])?.id === group.id) continue;
    const members = blocks.slice(from, to);
    from = to;
    if (!group) {
      elements.push(altoBlock(members[0], members[0].own, context));
      continue;
    }
    const ID = context.ids.take(group.id, `${members[0].own}_g${depth}`);
    const box = context.grid.box(encloseBoxes(members.map((member) => member.box)));
    elements.push(
      element("ComposedBlock", { ID, ...position(box), TYPE: group.label }, nested(members, depth + 1, context)),
    );
  }
  return elements;
}

/** A word runs on only within one flow of text: from the body to the body, and from a note to a note. */
function brokenInFlows(blocks: FilledBlock[]): Map<Word, BrokenPart> {
  const flows = new Map<BlockType, Line[]>();
  for (const { type, lines } of blocks) {
    if (type !== "table") flows.set(type, (flows.get(type) ?? []).concat(lines));
  }
  return new Map([...flows.values()].flatMap((lines) => [...brokenWords(lines)]));
}

export function altoBlocks(target: AltoPage): Element[] {
  const blocks = blocksOf(target.page).map((block, b) => ({ ...block, own: `${target.id}_b${b + 1}` }));
  const context: Context = { ...target, broken: brokenInFlows(target.hyphens ? blocks : []), chain: [] };
  const elements = nested(blocks, 0, context);
  for (const [i, next] of context.chain.slice(1).entries()) context.chain[i].IDNEXT = next.ID;
  return elements;
}
