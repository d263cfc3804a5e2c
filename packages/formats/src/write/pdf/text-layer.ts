import { cornersOf } from "@galley/core/blocks";
import { median } from "@galley/core/numeric";
import type { Line, Point, Word } from "@galley/core/result";
import type { Matrix } from "../../decode/pdf/objects.ts";
import { isLanguageTag } from "../languages.ts";
import { printable } from "../writer.ts";
import { numbers } from "./file.ts";
import { ADVANCE, type Fonts } from "./fonts.ts";

/** Ems. Poppler joins words that stand closer than 0.15, even across a space. */
const LEAST_GAP = 0.18;

export type LayerLine = Pick<Line, "baseline" | "language"> & { words: Pick<Word, "text" | "box">[] };

const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1];

/** A word in its line's own frame: `start` and `end` along the line, and `base` up from it. */
interface Placed {
  text: string;
  start: number;
  end: number;
  base: number;
  height: number;
}

interface PlacedLine {
  along: Point;
  up: Point;
  words: Placed[];
}

/** The nearest of the four axis directions to the baseline's, and the direction that is up from it, with y down. */
function axesOf({ baseline }: LayerLine): [along: Point, up: Point] {
  const [across, down] = [0, 1].map((axis) => baseline[baseline.length - 1][axis] - baseline[0][axis]);
  const along: Point = Math.abs(down) > Math.abs(across) ? [0, Math.sign(down)] : [Math.sign(across) || 1, 0];
  return [along, [along[1], -along[0]]];
}

function placeLine(line: LayerLine): PlacedLine {
  const [along, up] = axesOf(line);
  const path = line.baseline.map((point) => [dot(point, along), dot(point, up)]);
  const baseAt = (place: number): number => {
    const next = path.findIndex(([x], i) => i > 0 && (x >= place || i === path.length - 1));
    const [[x, y], [nextX, nextY]] = [path[next - 1], path[next]];
    return y + ((nextY - y) * (place - x)) / (nextX - x || 1);
  };
  const words = line.words.map(({ text, box }) => {
    const [near, , far] = cornersOf(box);
    const [start, end] = [dot(near, along), dot(far, along)].sort((a, b) => a - b);
    const height = Math.abs(dot(far, up) - dot(near, up));
    return { text: printable(text), start, end, base: baseAt((start + end) / 2), height };
  });
  return { along, up, words };
}

/** Where the next line across the page begins. Across a thin gutter, that may be inside this word's box. */
function nextColumn(word: Placed, along: Point, page: PlacedLine[]): number {
  let nearest = word.end + word.height / 2;
  for (const line of page) {
    const [{ start, base }] = line.words;
    const isBeside = dot(line.along, along) === 1 && start > word.start && Math.abs(base - word.base) < word.height;
    if (isBeside) nearest = Math.min(nearest, start);
  }
  return nearest;
}

/**
 * Poppler takes words within half an em of one height for one line. On a skewed page the lines above and below come
 * to that height, and with full-size type their words would be joined to this line's.
 */
function fontSize(words: Placed[]): number {
  const height = Math.max(1, median(words.map((word) => word.height)));
  const rise = Math.abs(words[words.length - 1].base - words[0].base);
  return height * (rise > height / 2 ? 0.7 : 1.15);
}

/**
 * Each word is set level, at its own place on the baseline, since Poppler breaks a word whose letters rise or fall.
 * A real space follows it, so that no reader has to guess where words end.
 */
function lineOperators(
  { along, up, words }: PlacedLine,
  page: PlacedLine[],
  fonts: Fonts,
  name: (font: number) => string,
): string[] {
  const size = fontSize(words);
  // PDFium sorts the pieces of a level line from left to right, which would reverse a line that is upside down.
  // A space off the line ends each word's turn in that sort.
  const lift = along[0] < 0 ? size / 2 : 0;
  const show = (text: string, start: number, width: number, base: number): string => {
    const origin = [0, 1].map((axis) => along[axis] * start + up[axis] * base);
    const stretch = (100 * width) / ([...text].length * ADVANCE * size);
    const runs = fonts.encode(text).map(({ font, codes }) => {
      return `${name(font)} ${size.toFixed(2)} Tf <${codes}> Tj`;
    });
    return `${numbers([...along, ...up, ...origin])} Tm ${stretch.toFixed(2)} Tz ${runs.join(" ")}`;
  };
  return words.flatMap(({ text, start, end, base }, i) => {
    const next = words[i + 1]?.start ?? nextColumn(words[i], along, page);
    const width = Math.max(Math.min(end, next - LEAST_GAP * size) - start, (end - start) / 3, 1);
    const gap = Math.max(next - start - width, LEAST_GAP * size);
    return text ? [show(text, start, width, base), show(" ", start + width, gap, base + lift)] : [];
  });
}

/**
 * Invisible text for a page: operators for its content, and entries for its dictionary of fonts.
 * @param toPage From the result's pixels to the page's space.
 * @param prefix Of the fonts' names, which must differ from the page's own.
 */
export function textLayer(
  page: { lines: LayerLine[]; language: string | null },
  toPage: Matrix,
  fonts: Fonts,
  prefix: string,
): { content: string; fonts: string } {
  const used = new Set<number>();
  const name = (font: number): string => {
    used.add(font);
    return `/${prefix}${font}`;
  };
  const lines = page.lines.filter((line) => line.words.length > 0);
  const placed = lines.map(placeLine);
  const operators = placed.map((line, i) => {
    const shown = lineOperators(line, placed, fonts, name).join("\n");
    const language = lines[i].language ?? page.language ?? "";
    return isLanguageTag(language) ? `/Span<</Lang(${language})>>BDC\n${shown}\nEMC` : shown;
  });
  if (used.size === 0) return { content: "", fonts: "" };
  const content = [`q ${numbers(toPage)} cm BT 3 Tr 0 Tc 0 Tw 0 Ts`, ...operators, "ET Q"].join("\n");
  return { content, fonts: [...used].map((font) => `/${prefix}${font} ${fonts.ref(font)}`).join("") };
}
