/** Draws invented tables, and compares what was read with them. */
import type { GreyImage } from "#core/image/grey";
import type { Face } from "#core/learn/render/face";
import { PageComposer } from "#core/learn/render/page";
import { inventStyle, measureTable, type Pen, setTable, type TableStyle } from "#core/learn/render/table";
import { inventTable, type TableContent } from "#core/learn/render/table-content";
import { typeset } from "#core/learn/render/typeset";
import { Random } from "#core/numeric/random";
import type { Rect } from "#core/regions/boxes";
import type { PageReading } from "#core/result";
import { ENGLISH } from "./type-case.ts";

const WORDS = [...new Set(ENGLISH.join(" ").match(/\b[a-z]{4,}\b/g))];
/** Heavy enough to print a hairline, such as the minus of a modern face. */
const IMPRESSION = { blur: 1, level: 0.33, hardness: 1.8, grain: 0.05, patches: 0.04 };
const SHADE = 0.83;
/** For the signs that a face lacks. */
const STAND_INS: Record<string, string | undefined> = { "−": "-", "–": "-", "—": "-", "·": "." };

export interface DrawnTable {
  image: GreyImage;
  content: TableContent;
  style: TableStyle;
}

export function drawTable(
  seed: number,
  face: Face,
  changes: Partial<TableStyle> = {},
  given?: TableContent,
): DrawnTable {
  const random = new Random(seed);
  const xHeight = random.integer(12, 22);
  const [content, style] = [given ?? inventTable(random, WORDS), { ...inventStyle(random), ...changes }];
  const printable = (text: string): string =>
    text.replace(/[^\w ]/g, (sign) => (face.has(sign) ? sign : (STAND_INS[sign] ?? "")));
  for (const cell of content.cells) cell.lines = cell.lines.map(printable);
  const width = (text: string): number => typeset([{ text, face, xHeight }]).width;
  // A typewriter's space is so wide that its columns need more room.
  style.gap = Math.max(style.gap, (2.5 * width(" ")) / xHeight);
  const shades: Rect[] = [];
  const pen: Pen = {
    xHeight,
    width,
    text: (text, left, baseline) => void page.line(text, left, baseline, { face, xHeight }),
    leader(left, right, baseline) {
      const step = Math.max(width("."), xHeight * (seed % 2 ? 0.7 : 1.4));
      for (let x = left; right - left > 3 * step && x < right; x += step)
        page.line(".", x, baseline, { face, xHeight });
    },
    rule: (box) => page.rule(box),
    shade: (box) => void shades.push(box),
  };
  const { xs, ys } = measureTable(content, style, pen);
  const margin = 8 * xHeight;
  const right = margin + Math.max(xs[xs.length - 1], 55 * xHeight);
  const page = new PageComposer(Math.ceil(right + margin), Math.ceil(ys[ys.length - 1] + 30 * xHeight), random);
  const prose = (text: string, top: number): number =>
    random.chance(0.6)
      ? page.paragraph(text, { left: margin, right, top, bottom: top + 6 * xHeight }, { face, xHeight })
      : top;
  const top = prose(ENGLISH[seed % 4], 5 * xHeight) + random.between(1.5, 3) * xHeight;
  prose(ENGLISH[(seed + 1) % 4], setTable(content, style, pen, margin, top).bottom + random.between(1.5, 3) * xHeight);
  const image = page.finish(IMPRESSION);
  // An even grey, or a screen of dots.
  const dot = Math.round(xHeight / 10);
  const pitch = 2 * dot + 2;
  const isDot = (x: number, y: number): boolean =>
    y % pitch < dot && (x + (pitch >> 1) * Math.floor(y / pitch)) % pitch < dot;
  for (const box of shades) {
    for (let y = Math.round(box.top); y < Math.round(box.bottom); y++)
      for (let x = Math.round(box.left); x < box.right; x++)
        image.data[y * image.width + x] *= seed % 2 ? SHADE : Number(!isDot(x, y));
  }
  return { image, content, style };
}

/** As the page scorer does, this takes all dashes alike, all quotation marks alike, and a raised point for a point. */
const folded = (text: string): string => text.replace(/[−–—]/g, "-").replace(/[“”„]/g, '"').replaceAll("·", ".");

export interface Mistakes {
  rows: string[];
  cells: string[];
}

/** The rows that are not exactly a line of the text, and the cells whose text or place is wrong. */
export function mistakesIn({ cells, rows }: TableContent, reading: PageReading): Mistakes {
  const textOf = (cell: (typeof cells)[number]): string => folded(cell.lines.join(" "));
  const lines = new Set(reading.lines.map((line) => folded(line.text)));
  const wanted = Array.from({ length: rows }, (_, row) =>
    cells
      .filter((cell) => cell.row === row && cell.lines.length > 0)
      .map(textOf)
      .join(" "),
  );
  const given = reading.blocks.flatMap((block) => block.cells ?? []);
  const wrong = cells.flatMap((cell) => {
    const found = given.find(({ row, column }) => row === cell.row && column === cell.column);
    const isRight = found && folded(found.text) === textOf(cell) && found.columnSpan === cell.columnSpan;
    return isRight ? [] : `${cell.row},${cell.column}: ${textOf(cell)} -> ${found?.text}`;
  });
  return { rows: wanted.filter((row) => !lines.has(row)), cells: wrong };
}
