import { type GreyImage, greyImage } from "../../image/grey.ts";
import { beforeTurn, turn } from "../../image/view.ts";
import type { Turn } from "../../lines/text-line.ts";
import { enclose, type Rect } from "../../regions/boxes.ts";
import type { Point } from "../../result.ts";
import type { PrintedLine } from "../render/page.ts";

/** Red, green and blue. */
export type Colour = [number, number, number];

/** Something that was drawn, and what a reader owes it. */
export interface Drawn {
  /**
   * A `word` must be read or reported. `foreign` writing and `music` must be reported and not read, and a `picture`
   * neither. An `overprint`, such as a stamp across the text, may be any of these.
   */
  role: "word" | "foreign" | "music" | "picture" | "overprint";
  /** The kind of element that it is part of, for sorting faults. */
  kind: string;
  text: string;
  box: Rect;
}

/** The box around a box's corners, once they have been moved. */
export function mapRect({ left, top, right, bottom }: Rect, move: (x: number, y: number) => Point): Rect {
  const corners = [move(left, top), move(right, top), move(left, bottom), move(right, bottom)];
  return enclose(corners.map(([x, y]) => ({ left: x, top: y, right: x, bottom: y })));
}

export function wordsOf(lines: PrintedLine[], kind: string): Drawn[] {
  return lines.flatMap(({ text, glyphs }) => {
    let at = 0;
    return (text.match(/\S+/g) ?? []).map((word): Drawn => {
      const count = [...word].length;
      at += count;
      return { role: "word", kind, text: word, box: enclose(glyphs.slice(at - count, at)) };
    });
  });
}

/** A print in one ink, black on white, with what is on it. */
export interface Plate {
  print: GreyImage;
  ink: Colour;
  drawn: Drawn[];
}

export function turnPlate({ print, ink, drawn }: Plate, degrees: Turn): Plate {
  if (degrees === 0) return { print, ink, drawn };
  const { image } = turn({ image: print, toSupplied: (x, y) => [x, y] }, degrees);
  const move = (x: number, y: number): Point => beforeTurn(x, y, 360 - degrees, image);
  return { print: image, ink, drawn: drawn.map((item) => ({ ...item, box: mapRect(item.box, move) })) };
}

/** A page in colour, printed one plate after another. */
export class Canvas {
  readonly planes: GreyImage[];
  readonly drawn: Drawn[] = [];

  constructor(
    readonly width: number,
    readonly height: number,
    paper: Colour,
  ) {
    this.planes = paper.map((level) => greyImage(width, height, level));
  }

  /** @param covers Lays the ink over what is there. Otherwise it only darkens, as a stamp's does. */
  print({ print, ink, drawn }: Plate, left: number, top: number, covers = true): void {
    const [x0, y0] = [Math.round(left), Math.round(top)];
    const [from, to] = [Math.max(0, -x0), Math.min(print.width, this.width - x0)];
    for (const [band, { data }] of this.planes.entries()) {
      for (let y = Math.max(0, -y0); y < Math.min(print.height, this.height - y0); y++) {
        for (let x = from, at = (y0 + y) * this.width + x0 + from; x < to; x++, at++) {
          const light = print.data[y * print.width + x];
          if (light === 255) continue;
          const full = covers ? ink[band] : (ink[band] * data[at]) / 255;
          data[at] = full + ((data[at] - full) * light) / 255;
        }
      }
    }
    for (const item of drawn) this.drawn.push({ ...item, box: mapRect(item.box, (x, y) => [x + x0, y + y0]) });
  }

  fill({ left, top, right, bottom }: Rect, ink: Colour): void {
    this.print({ print: greyImage(Math.round(right - left), Math.round(bottom - top)), ink, drawn: [] }, left, top);
  }
}
