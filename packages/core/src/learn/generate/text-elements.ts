/** The kinds of text that a generated page may hold. */
import { luma } from "../../image/colour.ts";
import { greyImage } from "../../image/grey.ts";
import { sum } from "../../numeric/statistics.ts";
import { PageComposer, type TextStyle } from "../render/page.ts";
import { disc, stamp } from "../render/sheet.ts";
import { type Colour, type Drawn, type Plate, turnPlate, wordsOf } from "./canvas.ts";
import type { Element, Style } from "./style.ts";

const INKS: Colour[] = [
  [210, 25, 25],
  [255, 0, 0],
  [20, 60, 200],
  [10, 140, 60],
  [250, 150, 0],
  [60, 180, 235],
  [130, 60, 170],
  [120, 120, 120],
  [165, 165, 165],
];

/** Pixels of x-height, below which nobody could read. */
const SMALLEST = 6;

/** An ink that stands out from the paper. */
function otherInk({ random, paper }: Style): Colour {
  return random.pick(INKS.filter((ink) => luma(...paper) - luma(...ink) > 50));
}

function textStyle({ random, material, face, xHeight, leading }: Style, size = 1): TextStyle {
  return {
    face: size === 1 || random.chance(0.5) ? face : random.pick(material.faces),
    xHeight: Math.max(SMALLEST, Math.round(size * xHeight)),
    leading,
    ragged: random.chance(0.5),
  };
}

function composer({ random }: Style, width: number, height: number): PageComposer {
  return new PageComposer(Math.ceil(width), Math.ceil(height), random);
}

function plateOf(page: PageComposer, style: Style, kind: string, ink = style.ink): Plate {
  const { width, height } = page.sheet;
  const drawn = wordsOf(page.lines, kind);
  // A word that runs off its plate is cut, and no longer what was set.
  for (const item of drawn) if (item.box.right > width || item.box.bottom > height) item.role = "overprint";
  return { print: page.finish(style.impression), ink, drawn };
}

/** Sets `rows` full lines of the page's text. */
function prose(style: Style, width: number, rows: number, type: TextStyle, margin = 0.3): PageComposer {
  const { xHeight, leading = 2.7 } = type;
  const inset = margin * xHeight;
  const page = composer(style, width, rows * leading * xHeight + 2 * inset + 0.5 * xHeight);
  const box = { left: inset, top: inset, right: width - inset, bottom: inset + (rows + 0.01) * leading * xHeight };
  page.paragraph(style.words(Math.ceil((rows * width) / xHeight / style.random.between(5, 8))), box, type);
  return page;
}

function figure({ random }: Style, digits: number): string {
  const number = String(random.integer(10 ** (digits - 1), 10 ** digits - 1));
  return digits > 1 && random.chance(0.3) ? `${number}.${random.integer(0, 99)}` : number;
}

const paragraph: Element = (style, width) => [
  plateOf(prose(style, width, style.random.integer(2, 7), textStyle(style)), style, "paragraph"),
];

const otherSize: Element = (style, width) => {
  const { random } = style;
  const size = Math.exp(random.between(-0.8, 1.7));
  const type = { ...textStyle(style, size), tracking: random.chance(0.15) ? random.between(0.1, 0.6) : 0 };
  const capitals = size > 1 && random.chance(0.5);
  const words = (count: number): string => (capitals ? style.words(count).toUpperCase() : style.words(count));
  return [plateOf(prose({ ...style, words }, width, size > 2 ? 1 : random.integer(1, 3), type), style, "other size")];
};

/** Lines of two inks, turn and turn about. */
const coloured: Element = (style, width) => {
  const { random, xHeight, leading } = style;
  const rows = random.integer(1, 4);
  const pages = [0, 1].map(() => composer(style, width, (rows * leading + 0.5) * xHeight));
  for (let row = 0; row < rows; row++) {
    const box = { left: 4, right: width - 4, top: row * leading * xHeight, bottom: (row + 1.01) * leading * xHeight };
    pages[(rows - row) % 2].paragraph(style.words(25), box, textStyle(style));
  }
  return [plateOf(pages[0], style, "paragraph"), plateOf(pages[1], style, "coloured lines", otherInk(style))];
};

/** Lines in which some words have a second ink. */
const emphasis: Element = (style, width) => {
  const { random, xHeight, leading } = style;
  const rows = random.integer(1, 3);
  const pages = [0, 1].map(() => composer(style, width, (rows * leading + 1) * xHeight));
  for (let row = 0; row < rows; row++) {
    for (let x = 4; x < width - 12 * xHeight; x += 0.65 * xHeight)
      x = pages[Number(random.chance(0.2))].line(style.words(1), x, (row * leading + 2) * xHeight, textStyle(style));
  }
  return [plateOf(pages[0], style, "paragraph"), plateOf(pages[1], style, "coloured words", otherInk(style))];
};

/** Light text on a band or panel, or dark text on a tint. */
const panel: Element = (style, width) => {
  const { random } = style;
  const type = textStyle(style, random.pick([1, 1, 1.5, 2]));
  const page = prose(style, width * random.between(0.5, 1), random.integer(1, 3), type, random.between(0.4, 1.5));
  const isLight = random.chance(0.7);
  const grey = isLight ? random.integer(0, 150) : random.integer(140, 215);
  const ground: Colour = isLight && random.chance(0.3) ? random.pick(INKS.slice(0, 4)) : [grey, grey, grey];
  const text = plateOf(page, style, isLight ? "light on dark" : "tint", isLight ? [255, 255, 255] : style.ink);
  const { width: across, height } = text.print;
  const print = greyImage(across, height);
  if (isLight || random.chance(0.5)) return [{ print, ink: ground, drawn: [] }, text];
  const pitch = random.integer(3, 4);
  const isWorn = random.chance(0.5);
  print.data.forEach((_, i) => {
    const isDot = (i % across) % pitch === 0 && Math.floor(i / across) % pitch === 0;
    print.data[i] = (isWorn ? random.chance(isDot ? 0.7 : 0.05) : isDot) ? 0 : 255;
  });
  return [{ print, ink: style.ink, drawn: [] }, text];
};

const list: Element = (style, width) => {
  const { random, xHeight, leading } = style;
  const rows = random.integer(2, 5);
  const pitch = leading * xHeight * random.between(1, 1.6);
  const page = composer(style, width, rows * pitch + xHeight);
  const first = random.integer(0, 12);
  const marks = [`${first + 1}.`, `${first + 1}`, `(${"abcdefghijklm"[first]})`, "•", "*", "—"];
  const [which, indent] = [random.integer(0, marks.length - 1), random.between(4, 8) * xHeight];
  for (let row = 0; row < rows; row++) {
    const mark = marks[which].replace(/\d+|[a-m]/, (own) =>
      which < 2 ? String(Number(own) + row) : String.fromCharCode(own.charCodeAt(0) + row),
    );
    const y = row * pitch + 2 * xHeight;
    page.line(style.face.has(mark[0]) ? mark : "-", 4, y, textStyle(style));
    page.line(style.words(Math.ceil((width - indent) / xHeight / 11)), indent, y, textStyle(style));
  }
  return [plateOf(page, style, "list")];
};

const table: Element = (style, width) => {
  const { random, xHeight } = style;
  const [rows, pitch] = [random.integer(3, 7), random.between(2.6, 4.2) * xHeight];
  const columns = Math.max(2, Math.min(random.integer(3, 6), Math.floor(width / xHeight / 11)));
  const step = (width - 4) / columns;
  const page = composer(style, width, rows * pitch + 6);
  const digits = Array.from({ length: columns }, () => random.integer(1, 4));
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const cell = column === 0 ? style.words(1).slice(0, 8) : figure(style, digits[column]);
      const text = column > 0 && random.chance(0.1) ? random.pick(["x", "—", "0"]) : cell;
      page.line(text, column * step + xHeight, (row + 0.5) * pitch + 0.7 * xHeight, textStyle(style));
    }
  }
  const weight = random.integer(1, 3);
  for (let row = random.chance(0.5) ? 0 : rows + 1; row <= rows; row++)
    page.rule({ left: 0, right: width, top: row * pitch, bottom: row * pitch + weight });
  for (let column = random.chance(0.5) ? 0 : columns + 1; column <= columns; column++)
    page.rule({ left: column * step, right: column * step + weight, top: 0, bottom: rows * pitch });
  return [plateOf(page, style, "table")];
};

/** Labels with answers, on ruled or dotted lines. */
const form: Element = (style, width) => {
  const { random, xHeight } = style;
  const rows = random.integer(1, 4);
  const page = composer(style, width, (4 * rows + 1) * xHeight);
  const answers = textStyle(style, random.between(0.9, 1.3));
  const isDotted = random.chance(0.4);
  for (let y = 3 * xHeight; y < 4 * rows * xHeight; y += 4 * xHeight) {
    const end = page.line(`${style.words(random.integer(1, 2))}:`, 4, y, textStyle(style)) + xHeight;
    const answer = random.chance(0.5) ? style.words(1) : figure(style, random.integer(1, 5));
    const from = Math.max(end + xHeight, width * random.between(0.4, 0.7));
    if (random.chance(0.8)) page.line(answer, from, y - random.between(0, 0.4) * xHeight, answers);
    if (!isDotted) page.rule({ left: end, right: width, top: y + 1, bottom: y + random.integer(2, 3) });
    else for (let x = end; x < from - xHeight; x += 0.9 * xHeight) stamp(page.sheet, disc(0.12 * xHeight), x, y - 1);
  }
  return [plateOf(page, style, "form")];
};

/** Short blanks and tick boxes between words, few of them filled in. */
const blanks: Element = (style, width) => {
  const { random, xHeight } = style;
  const [rows, pitch] = [random.integer(2, 6), random.between(2.4, 4) * xHeight];
  const page = composer(style, width, rows * pitch + xHeight);
  const [weight, breaks] = [random.between(1, 2.6), random.pick([0, 0, 0.1, 0.4])];
  const rule = (left: number, right: number, top: number): void => {
    for (let x = left; x < right; x += xHeight / 2)
      if (!random.chance(breaks / 3))
        page.rule({ left: x, right: x + xHeight / 2 + 1, top, bottom: top + weight + random.normal(breaks) });
  };
  for (let y = 2 * xHeight; y < rows * pitch; y += pitch) {
    for (let x = 4; x < width - 22 * xHeight; x += random.between(1, 5) * xHeight) {
      if (random.chance(0.7)) x = page.line(style.words(1), x, y, textStyle(style)) + random.next() * xHeight;
      const isBox = random.chance(0.15);
      const end = x + (isBox ? 1.7 : random.between(3, 12)) * xHeight;
      rule(x, end, y + 0.2 * xHeight);
      if (isBox) rule(x, end, y - 1.5 * xHeight);
      for (const left of isBox ? [x, end] : [])
        page.rule({ left, right: left + weight, top: y - 1.5 * xHeight, bottom: y + 0.2 * xHeight });
      if (!isBox && random.chance(0.4))
        page.line(figure(style, random.integer(1, 2)), x + xHeight, y, textStyle(style));
      x = end;
    }
  }
  return [plateOf(page, style, "form")];
};

/** A line that is no prose: a page number, a grade, a row of stars. */
const shortLine: Element = (style, width) => {
  const { random } = style;
  const capital = random.pick("ABCDEFGHKMNPRSTVWXZ");
  const numbers = [figure(style, 1), figure(style, 2), `- ${random.integer(1, 300)} -`, `No. ${figure(style, 3)}`];
  const others = [capital.repeat(random.integer(1, 4)), "* * *", random.pick(["II", "III", "IV.", "XXX", "xii"])];
  const type = textStyle(style, random.chance(0.7) ? 1 : random.between(0.8, 2));
  const page = composer(style, width, 4 * type.xHeight);
  const text = random.pick([...numbers, ...others, style.words(1)]);
  page.line(text, width * random.between(0.2, 0.8), 2.6 * type.xHeight, type, true);
  return [plateOf(page, style, "short line")];
};

/** A paragraph whose first letter is raised above its line or dropped beside several. */
const initial: Element = (style, width) => {
  const { random, xHeight, leading } = style;
  const pitch = leading * xHeight;
  const [above, beside] = [random.chance(0.5) ? random.between(0.5, 1.5) * pitch : 0, random.integer(1, 3)];
  const rise = above || (beside === 1 ? pitch : 0);
  const page = composer(style, width, rise + (beside + 2) * pitch + xHeight);
  const foot = rise + (beside - 1) * pitch + 1.8 * xHeight;
  const large = { face: style.face, xHeight: Math.round((foot - 0.4 * xHeight) / 1.6) };
  const left = page.line(random.pick("BCDEHLMNPRSTW"), 4, foot, large) + 0.2 * xHeight;
  const box = { left, top: rise, right: width - 4, bottom: rise + (beside + 0.01) * pitch };
  const top = page.paragraph(style.words(60), box, textStyle(style));
  page.paragraph(style.words(40), { ...box, left: 4, top, bottom: top + 2.01 * pitch }, textStyle(style));
  return [plateOf(page, style, "initial")];
};

/** Capitals set on a coarse grid, and each square printed as a pin's dot. */
const dotMatrix: Element = (style, width) => {
  const { random } = style;
  const pitch = random.between(2.2, 4);
  const words = (count: number): string => style.words(count).toUpperCase();
  const coarse = prose({ ...style, words }, width / pitch, random.integer(1, 3), { face: style.face, xHeight: 6 });
  const { sheet } = coarse;
  const page = composer(style, width, sheet.height * pitch);
  const dot = disc(pitch * random.between(0.33, 0.5));
  sheet.ink.forEach((ink, i) => {
    if (ink > 0.35)
      stamp(page.sheet, dot, ((i % sheet.width) + 0.5) * pitch, (Math.floor(i / sheet.width) + 0.5) * pitch);
  });
  const drawn = wordsOf(coarse.lines, "dot matrix").map(({ box: { left, top, right, bottom }, ...word }) => ({
    ...word,
    box: { left: left * pitch, top: top * pitch, right: right * pitch, bottom: bottom * pitch },
  }));
  return [{ print: page.finish({ ...style.impression, blur: 0 }), ink: style.ink, drawn }];
};

const turned: Element = (style, width) => {
  const { random, xHeight } = style;
  const degrees = random.pick([90, 180, 270] as const);
  const length = degrees === 180 ? width : random.between(14, 32) * xHeight;
  const page = prose(style, length, random.integer(1, 4), textStyle(style));
  return [turnPlate(plateOf(page, style, degrees === 180 ? "upside down" : "sideways"), degrees)];
};

const struck: Element = (style, width) => {
  const page = prose(style, width, style.random.integer(1, 3), textStyle(style));
  const rise = style.random.pick([0.5, -0.15]) * style.xHeight;
  for (const { glyphs } of page.lines) {
    const top = sum(glyphs.map(({ bottom }) => bottom)) / glyphs.length - 0.06 * style.xHeight - rise;
    page.rule({ left: glyphs[0].left, right: glyphs[glyphs.length - 1].right, top, bottom: top + style.xHeight / 8 });
  }
  return [plateOf(page, style, "struck or underlined")];
};

export const foreign: Element = (style, width) => {
  const { random, material, leading } = style;
  if (!material.foreign?.length) return paragraph(style, width);
  const { face, letters } = random.pick(material.foreign);
  const [size, rows] = [Math.round(style.xHeight * random.between(1, 1.3)), random.integer(1, 7)];
  const page = composer(style, width, (rows * (leading + 0.4) + 1) * size);
  const drawn: Drawn[] = [];
  for (let row = 0; row < rows; row++) {
    const y = (row * (leading + 0.4) + 2) * size;
    for (let x = 6; x < width - 9 * size; ) {
      const text = Array.from({ length: random.integer(2, 7) }, () => random.pick(letters)).join("");
      // Drawn as one cluster, so that joining scripts join.
      const word = face.glyph(text, size);
      stamp(page.sheet, word, x, y);
      const [left, top] = [x + word.left, y + word.top];
      const box = { left, top, right: left + word.width, bottom: top + word.height };
      drawn.push({ role: "foreign", kind: "foreign script", text, box });
      x += word.advance + 0.6 * size;
    }
  }
  return [{ print: page.finish(style.impression), ink: style.ink, drawn }];
};

export const TEXT_ELEMENTS: { element: Element; weight: number }[] = [
  { element: paragraph, weight: 9 },
  { element: otherSize, weight: 4 },
  { element: shortLine, weight: 4 },
  { element: table, weight: 2 },
  { element: form, weight: 2 },
  { element: blanks, weight: 2 },
  { element: list, weight: 1.5 },
  { element: panel, weight: 1.5 },
  { element: coloured, weight: 2 },
  { element: emphasis, weight: 1 },
  { element: turned, weight: 1 },
  { element: initial, weight: 0.8 },
  { element: struck, weight: 0.6 },
  { element: dotMatrix, weight: 0.5 },
  { element: foreign, weight: 0.5 },
];
