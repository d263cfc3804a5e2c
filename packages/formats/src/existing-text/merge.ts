/** Puts a PDF's own words into a reading, whose lines, blocks, tables and order they take over. */
import { boxAround, cellsOfWords, cornersOf, encloseBoxes, plainParagraphs } from "@galley/core/blocks";
import { type Block, type Line, type PageReading, uprightPoint, type Word } from "@galley/core/result";
import type { ExistingWord } from "../decode/scan.ts";
import type { ReadPage } from "../result.ts";
import type { ExistingTextChoice } from "./choices.ts";
import { overlap } from "./compare.ts";
import { groupedBy, isLayerBetter, type Located, soundWords } from "./judge.ts";

/** The overlap at which two boxes hold the same ink. */
const SAME_INK = 0.3;
/** A hidden word that Galley read otherwise may as well be right as wrong. */
const UNCONFIRMED = 0.5;
const SCRIPTS = { Latn: /\p{sc=Latn}/gu, Cyrl: /\p{sc=Cyrl}/gu, Grek: /\p{sc=Grek}/gu };

const thickness = ({ box, baseline: [[x, y], [endX, endY]] }: ExistingWord): number =>
  Math.abs(endX - x) >= Math.abs(endY - y) ? box[3] : box[2];

function gapBetween({ box: a }: ExistingWord, { box: b }: ExistingWord): number {
  return Math.max(
    ...[0, 1].map((axis) => Math.max(a[axis], b[axis]) - Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2])),
  );
}

const isBeside = (a: ExistingWord, b: ExistingWord): boolean =>
  a.line === b.line && a.hidden === b.hidden && gapBetween(a, b) < 1.5 * Math.max(thickness(a), thickness(b));

function locate(existing: ExistingWord[], lines: Line[]): Located[] {
  const located = existing.map((word): Located => {
    let best: Located & { share: number } = { ...word, share: 0 };
    for (const on of lines) {
      if (overlap(on.box, word.box) === 0) continue;
      for (const rival of on.words) {
        const covered = overlap(rival.box, word.box);
        const share = covered * Math.min(rival.box[2] * rival.box[3], word.box[2] * word.box[3]);
        if (covered > SAME_INK && share > best.share) best = { ...word, on, rival, share };
      }
    }
    return best;
  });
  // A word where nothing was read, such as a lone sign, goes with its neighbour.
  for (const order of [located, located.toReversed()]) {
    for (const [i, word] of order.entries())
      if (!word.on && i > 0 && isBeside(order[i - 1], word)) word.on = order[i - 1].on;
  }
  return located;
}

function asWord({ text, box, hidden, rival }: Located): Word {
  return {
    text,
    box,
    confidence: !hidden ? 1 : rival?.text === text ? Math.max(rival.confidence, UNCONFIRMED) : UNCONFIRMED,
  };
}

function withWords(line: Line, words: Word[]): Line {
  const text = words.map((word) => word.text).join(" ");
  const sure = words.reduce((sum, word) => sum + word.confidence * word.text.length, 0);
  const box = encloseBoxes([line.box, ...words.map((word) => word.box)]);
  const letters = text.match(/\p{L}/gu)?.length ?? 0;
  const found = Object.entries(SCRIPTS).find(([, pattern]) => 2 * (text.match(pattern)?.length ?? 0) > letters)?.[0];
  const script = letters > 0 ? found : line.script;
  const hasGrown = box[2] > line.box[2] + Math.min(box[2], box[3]) || box[3] > line.box[3] + Math.min(box[2], box[3]);
  return {
    ...line,
    text,
    words,
    box,
    polygon: hasGrown ? cornersOf(box) : line.polygon,
    confidence: Number((sure / (text.length - words.length + 1)).toFixed(3)),
    script,
    language: script === (line.script ?? "Latn") ? line.language : undefined,
  };
}

/** A line's words, where the PDF's take the place of those that were read. */
function mergedWords(line: Line, own: Located[], nearby: Located[]): Word[] {
  const length = (words: { text: string }[]): number => words.reduce((sum, { text }) => sum + text.length, 0);
  // A layer's words may stand well off their ink, so a line that it has nearly whole is taken whole.
  const isWhole = length(own.filter(({ hidden }) => hidden)) > 0.8 * length(line.words);
  const left = isWhole ? [] : line.words.filter((word) => !nearby.some(({ box }) => overlap(box, word.box) > SAME_INK));
  const [[x, y], [endX, endY]] = [line.baseline[0], line.baseline[line.baseline.length - 1]];
  const place = ({ box }: Word): number => (box[0] + box[2] / 2) * (endX - x) + (box[1] + box[3] / 2) * (endY - y);
  // Scripts that run from the right keep the PDF's order.
  const isFromRight = own.some(({ text }) => /[\p{sc=Arab}\p{sc=Hebr}]/u.test(text));
  const words = [...own.map(asWord), ...left];
  return isFromRight ? words : words.sort((a, b) => place(a) - place(b));
}

function newLine(words: Located[], page: PageReading): Line {
  const box = encloseBoxes(words.map((word) => word.box));
  const baseline = [words[0].baseline[0], words[words.length - 1].baseline[1]];
  const [, top, , height] = boxAround(cornersOf(box).map((point) => uprightPoint(point, page)));
  const [, foot] = uprightPoint(baseline[0], page);
  const direction: Line["direction"] = { slope: 0, top: [top, top + 0.3 * (foot - top)], bottom: [foot, top + height] };
  const energy = { total: 0, heightRatio: 0, centroidAngle: 0, distance: 0, bands: 0 };
  const shape = { box, polygon: cornersOf(box), baseline, direction, energy };
  return withWords({ text: "", confidence: 1, block: 0, words: [], ...shape }, words.map(asWord));
}

interface Filled {
  block: Block;
  lines: Line[];
}

/** Paragraphs of the words where nothing was read, by the block of the last word before them that was. */
function strayParagraphs(taken: Located[], page: PageReading): Map<number, Filled[]> {
  const runs: { after: number; rows: Located[][] }[] = [];
  let after = -1;
  for (const [i, word] of taken.entries()) {
    const last = taken[i - 1];
    if (word.on) after = word.on.block;
    else if (last && !last.on && isBeside(last, word)) runs.at(-1)?.rows.at(-1)?.push(word);
    else if (last && !last.on && gapBetween(runs.at(-1)?.rows.at(-1)?.[0] ?? last, word) < 1.5 * thickness(word))
      runs.at(-1)?.rows.push([word]);
    else runs.push({ after, rows: [[word]] });
  }
  const paragraphs = runs.map(({ after, rows }) => {
    const { blocks, lines } = plainParagraphs(rows.map((row) => newLine(row, page)));
    return { after, block: blocks[0], lines };
  });
  return groupedBy(paragraphs, (paragraph) => paragraph.after);
}

function withCellTexts({ block, lines }: Filled): Block {
  if (!block.cells?.length) return block;
  const texts = block.cells.map((): string[] => []);
  for (const { words } of lines)
    for (const [i, cell] of cellsOfWords(block.cells, words).entries()) texts[cell].push(words[i].text);
  return { ...block, cells: block.cells.map((cell, i) => ({ ...cell, text: texts[i].join(" ") })) };
}

function merge(reading: PageReading, taken: Located[]): PageReading {
  const byLine = groupedBy(taken, ({ on }) => on);
  const merged = reading.lines.flatMap((line) => {
    const nearby = taken.filter(({ box }) => overlap(box, line.box) > 0);
    const words = nearby.length > 0 ? mergedWords(line, byLine.get(line) ?? [], nearby) : undefined;
    return !words ? [line] : words.length > 0 ? [withWords(line, words)] : [];
  });
  const [byBlock, strays] = [groupedBy(merged, ({ block }) => block), strayParagraphs(taken, reading)];
  const own = reading.blocks ?? plainParagraphs(reading.lines).blocks;
  const filled = own.flatMap((block, i): Filled[] => {
    const lines = byBlock.get(i) ?? [];
    const isEmptied = lines.length === 0 && reading.lines.some((line) => line.block === i);
    return [...(isEmptied ? [] : [{ block, lines }]), ...(strays.get(i) ?? [])];
  });
  filled.unshift(...(strays.get(-1) ?? []));
  const lines = filled.flatMap((one, block) => one.lines.map((line) => ({ ...line, block })));
  const characters = (words: { text: string }[]): number => words.reduce((sum, { text }) => sum + text.length, 0);
  const certain = characters(taken.filter(({ hidden }) => !hidden)) / characters(lines.flatMap(({ words }) => words));
  const uncovered = reading.diagnostics.uncovered.filter(
    (patch) => !taken.some(({ box }) => overlap(box, patch) > SAME_INK),
  );
  const hasLanguage =
    2 * lines.filter((line) => line.language || (line.script ?? "Latn") === "Latn").length > lines.length;
  return {
    ...reading,
    status: "ok",
    language: hasLanguage ? reading.language : null,
    // A layer that is kept is no worse than the reading, and visible text has no errors.
    estimatedCer: Number((reading.estimatedCer * (1 - certain)).toFixed(4)),
    blocks: filled.map(withCellTexts),
    lines,
    diagnostics: { ...reading.diagnostics, uncovered },
  };
}

/** @param isKnown Whether a word is in a dictionary. */
export function withExistingText<T extends PageReading>(
  reading: T,
  existing: ExistingWord[],
  choice: ExistingTextChoice,
  isKnown: (word: string) => boolean,
): T & Pick<ReadPage, "existingText"> {
  if (choice === "replace") return { ...reading, existingText: "replaced" };
  const located = locate(existing, reading.lines);
  const [layer, shown] = [true, false].map((hidden) => located.filter((word) => word.hidden === hidden));
  const visible = new Set(choice === "keep" ? shown : soundWords(shown));
  const keepsLayer = layer.length > 0 && (choice === "keep" || isLayerBetter(layer, isKnown));
  // An OCR program may have read the visible text too.
  const isShown = (word: Located): boolean => [...visible].some(({ box }) => overlap(box, word.box) > 2 * SAME_INK);
  const taken = located.filter((word) => (word.hidden ? keepsLayer && !isShown(word) : visible.has(word)));
  const existingText = keepsLayer ? "kept" : layer.length > 0 || visible.size === 0 ? "replaced" : "visible";
  return { ...reading, ...(taken.length > 0 && merge(reading, taken)), existingText };
}
