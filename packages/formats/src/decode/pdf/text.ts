/** The text that a PDF page already has. */
import { boxAround } from "@galley/core/blocks";
import type { Point } from "@galley/core/result";
import type { ExistingWord } from "../scan.ts";
import { type Matrix, type PageObject, transform } from "./objects.ts";
import { type Pdfium, slots, withMemory } from "./pdfium.ts";

/** From the pixels that a page is read at to its own space, through its crop box and rotation. */
export function pixelsToPage(pdfium: Pdfium, page: number, width: number, height: number): Matrix {
  const map = (x: number, y: number): Float64Array =>
    new Float64Array(
      withMemory(pdfium, 16, (at) =>
        pdfium.FPDF_DeviceToPage(page, 0, 0, width, height, 0, x, y, ...slots(at, 8, 0, 1)),
      ),
    );
  const [[x, y], across, down] = [map(0, 0), map(width, 0), map(0, height)];
  return [(across[0] - x) / width, (across[1] - y) / width, (down[0] - x) / height, (down[1] - y) / height, x, y];
}

function inverse([a, b, c, d, e, f]: Matrix): Matrix {
  const det = a * d - b * c;
  return [d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det];
}

interface Letter {
  text: string;
  object: number;
  corners: Point[];
  /** Its whole cell, for telling a gap between words from the room around a small sign. */
  cell: Point[];
  origin: Point;
  along: Point;
  unmapped: boolean;
}

/** Each letter, with a space or a line break in place of one that only parts others. */
function lettersOf(pdfium: Pdfium, page: number, hidden: Set<number>, toPixels: Matrix): (Letter | " " | "\n")[] {
  const text = pdfium.FPDFText_LoadPage(page);
  const letters: (Letter | " " | "\n")[] = [];
  withMemory(pdfium, 64, (at) => {
    const doubles = (i: number): number => pdfium.pdfium.HEAPF64[at / 8 + i];
    const floats = (i: number): number => pdfium.pdfium.HEAPF32[at / 4 + i];
    const point = (x: number, y: number): Point => transform(toPixels, x, y);
    for (let i = 0, count = pdfium.FPDFText_CountChars(text); i < count; i++) {
      const isHyphen = pdfium.FPDFText_IsHyphen(text, i) === 1;
      const character = isHyphen ? "-" : String.fromCodePoint(Math.min(pdfium.FPDFText_GetUnicode(text, i), 0x10ffff));
      if (/\s/.test(character)) {
        letters.push(character === "\n" ? "\n" : " ");
        continue;
      }
      const object = pdfium.FPDFText_GetTextObject(text, i);
      pdfium.FPDFText_GetLooseCharBox(text, i, at);
      const cell = [point(floats(0), floats(1)), point(floats(2), floats(3))];
      pdfium.FPDFText_GetCharBox(text, i, ...slots(at, 8, 0, 1, 2, 3));
      // The font of a hidden layer often has no glyphs to measure.
      const corners = hidden.has(object) ? cell : [point(doubles(0), doubles(3)), point(doubles(1), doubles(2))];
      pdfium.FPDFText_GetCharOrigin(text, i, ...slots(at, 8, 0, 1));
      const [x, y] = [doubles(0), doubles(1)];
      pdfium.FPDFText_GetMatrix(text, i, at);
      const [origin, ahead] = [point(x, y), point(x + floats(0), y + floats(1))];
      const length = Math.hypot(ahead[0] - origin[0], ahead[1] - origin[1]);
      const along: Point = length ? [(ahead[0] - origin[0]) / length, (ahead[1] - origin[1]) / length] : [1, 0];
      const unmapped = pdfium.FPDFText_HasUnicodeMapError(text, i) === 1;
      letters.push({ text: character, object, corners, cell, origin, along, unmapped });
      // PDFium puts no line break after a hyphen.
      if (isHyphen) letters.push("\n");
    }
  });
  pdfium.FPDFText_ClosePage(text);
  return letters;
}

function isApart(before: Letter, after: Letter): boolean {
  const [a, b] = [boxAround(before.cell), boxAround(after.cell)];
  const gap = (axis: number): number =>
    Math.max(a[axis], b[axis]) - Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]);
  return Math.max(gap(0), gap(1)) > 0.5 * Math.max(a[2], a[3], b[2], b[3]);
}

/** The words that lie on the page, in the order in which it draws them, in the pixels that it is read at. */
export function pageWords(
  pdfium: Pdfium,
  page: number,
  objects: PageObject[],
  width: number,
  height: number,
): ExistingWord[] {
  if (!objects.some(({ kind }) => kind === "text" || kind === "hidden text")) return [];
  const hidden = new Set(objects.filter(({ kind }) => kind === "hidden text").map(({ handle }) => handle));
  const words: ExistingWord[] = [];
  let run: Letter[] = [];
  let line = 0;
  const finish = (): void => {
    const [first] = run;
    if (!first) return;
    const corners = run.flatMap((letter) => letter.corners);
    const [left, top, across, down] = boxAround(corners);
    const [x, y] = [Math.max(0, Math.round(left)), Math.max(0, Math.round(top))];
    const [right, bottom] = [Math.min(width, Math.round(left + across)), Math.min(height, Math.round(top + down))];
    const { origin, along } = first;
    const reach = corners
      .map(([u, v]) => (u - origin[0]) * along[0] + (v - origin[1]) * along[1])
      .sort((a, b) => a - b);
    const at = (distance: number): Point => [
      Math.round(origin[0] + distance * along[0]),
      Math.round(origin[1] + distance * along[1]),
    ];
    if (right >= x && bottom >= y && x < width && y < height) {
      words.push({
        text: run
          .map((letter) => letter.text)
          .join("")
          .replace(/\u00ad$/, "-")
          .normalize("NFC"),
        box: [x, y, Math.max(1, right - x), Math.max(1, bottom - y)],
        baseline: [at(reach[0]), at(Math.max(reach[0] + 1, reach[reach.length - 1]))],
        line,
        hidden: hidden.has(first.object),
        font: pdfium.FPDFTextObj_GetFont(first.object),
        unmapped: run.some((letter) => letter.unmapped),
      });
    }
    run = [];
  };
  for (const letter of lettersOf(pdfium, page, hidden, inverse(pixelsToPage(pdfium, page, width, height)))) {
    if (typeof letter === "string") {
      finish();
      if (letter === "\n") line++;
      continue;
    }
    const last = run.at(-1);
    if (last && last.object !== letter.object) {
      // OCR programs show a word at a time, often with no space and so wide that it touches the next.
      const isOcrWord = hidden.has(last.object) && run.at(-2)?.object === last.object;
      if (isOcrWord || hidden.has(last.object) !== hidden.has(letter.object) || isApart(last, letter)) finish();
    }
    run.push(letter);
  }
  finish();
  return words;
}
