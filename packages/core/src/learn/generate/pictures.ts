/** What a generated page may hold that is no text. */
import { rescale } from "../../image/band.ts";
import { type GreyImage, greyImage } from "../../image/grey.ts";
import { crop } from "../../image/view.ts";
import type { Random } from "../../numeric/random.ts";
import { PageComposer } from "../render/page.ts";
import { blankSheet, disc, type Sheet, stamp } from "../render/sheet.ts";
import type { Drawn, Plate } from "./canvas.ts";
import type { Element, Style } from "./style.ts";

function plateOf(print: GreyImage, { ink }: Style, kind: string, role: Drawn["role"] = "picture"): Plate[] {
  const box = { left: 0, top: 0, right: print.width, bottom: print.height };
  return [{ print, ink, drawn: [{ role, kind, text: "", box }] }];
}

function frame({ random }: Style, width: number): PageComposer {
  return new PageComposer(Math.round(width * random.between(0.4, 1)), random.integer(120, 420), random);
}

/** Draws a line of some weight, which may bend. */
export function stroke(sheet: Sheet, at: number[], angle: number, length: number, weight: number, bend = 0): void {
  const pen = disc(weight / 2);
  const step = Math.max(0.7, weight / 3);
  for (let [x, y] = at, gone = 0; gone <= length; gone += step) {
    stamp(sheet, pen, x, y);
    x += step * Math.cos(angle + bend * gone);
    y += step * Math.sin(angle + bend * gone);
  }
}

/** Smooth random tones from 0 to 1, with features of about `size` pixels. */
export function tones(random: Random, size: number): (x: number, y: number) => number {
  const knots = Float32Array.from({ length: 1024 }, () => random.next());
  return (x, y) => {
    const [u, v] = [x / size, y / size];
    const knot = (right: number, down: number): number => knots[((u + right) & 31) + 32 * ((v + down) & 31)];
    const [across, below] = [u % 1, v % 1];
    const upper = knot(0, 0) + across * (knot(1, 0) - knot(0, 0));
    return upper + below * (knot(0, 1) + across * (knot(1, 1) - knot(0, 1)) - upper);
  };
}

const halftone: Element = (style, width) => {
  const page = frame(style, width);
  page.halftone({ left: 0, top: 0, right: page.sheet.width, bottom: page.sheet.height }, style.random.between(3, 12));
  return plateOf(page.finish(style.impression), style, "halftone");
};

/** Continuous tones, or the same as a copier or a dither leaves them. */
const photograph: Element = (style, width) => {
  const { random, material } = style;
  const { width: across, height } = frame(style, width).sheet;
  let print = greyImage(across, height);
  if (material.photographs?.length) {
    const source = random.pick(material.photographs);
    print = crop(rescale(source, 1.02 * Math.max(across / source.width, height / source.height)), 0, 0, across, height);
  } else {
    const layers = [60, 19, 6].map((size) => tones(random, size));
    print.data.forEach((_, i) => {
      const [x, y] = [i % across, Math.floor(i / across)];
      print.data[i] = 150 * layers[0](x, y) + 70 * layers[1](x, y) + 35 * layers[2](x, y);
    });
  }
  const [cut, grain] = [random.between(70, 160), random.pick([0, 20, 90])];
  if (random.chance(0.4))
    print.data.set(print.data.map((grey) => (grey + grain * (random.next() - 0.5) < cut ? 0 : 255)));
  return plateOf(print, style, "photograph");
};

/** Patches of hatching among outlines, as in a woodcut. */
const engraving: Element = (style, width) => {
  const { random } = style;
  const page = frame(style, width);
  const { sheet } = page;
  const weight = random.between(1, 3);
  for (let left = (sheet.width * sheet.height) / random.between(700, 2500); left > 0; left--) {
    const [x, y, angle] = [random.between(0, sheet.width), random.between(0, sheet.height), random.between(0, 6.3)];
    const [length, bend] = [random.between(8, 70), random.normal(0.04)];
    for (let line = random.chance(0.5) ? 1 : random.integer(3, 10); line > 0; line--) {
      const aside = 2.4 * weight * line;
      const from = [x - aside * Math.sin(angle), y + aside * Math.cos(angle)];
      stroke(sheet, from, angle, length * random.between(0.7, 1), weight * random.between(0.7, 1.5), bend);
    }
  }
  return plateOf(page.finish(style.impression), style, "engraving");
};

/** A few long strokes: a plan or a graph. */
const drawing: Element = (style, width) => {
  const { random } = style;
  const page = frame(style, width);
  const { sheet } = page;
  for (let left = random.integer(4, 25); left > 0; left--) {
    const from = [random.between(0, sheet.width), random.between(0, sheet.height)];
    const angle = random.chance(0.5) ? (random.integer(0, 3) * Math.PI) / 2 : random.between(0, 6.3);
    stroke(
      sheet,
      from,
      angle,
      random.between(60, 400),
      random.between(1.2, 3),
      random.chance(0.4) ? random.normal(0.02) : 0,
    );
  }
  return plateOf(page.finish(style.impression), style, "drawing");
};

/** One printer's flower, over and over. */
const ornament: Element = (style, width) => {
  const { random, xHeight } = style;
  const size = Math.round(xHeight * random.between(1.2, 5));
  const flower = blankSheet(size, size);
  const [petals, weight, bend] = [random.integer(3, 8), size * random.between(0.05, 0.3), random.normal(4 / size)];
  for (let i = 0; i < petals; i++)
    stroke(flower, [size / 2, size / 2], (6.283 * i) / petals - 1.571, 0.48 * size - weight / 2, weight, bend);
  const [rows, pitch] = [random.pick([1, 1, 2, 4]), Math.round(size * random.between(0.9, 1.4))];
  const count = Math.max(5, Math.floor((width * random.between(0.3, 1)) / pitch));
  const page = new PageComposer(Math.min(Math.round(width), count * pitch), rows * pitch + 4, random);
  for (let i = 0; i < rows * count; i++)
    stamp(page.sheet, { ...flower, left: 0, top: 0 }, (i % count) * pitch, Math.floor(i / count) * pitch);
  return plateOf(page.finish(style.impression), style, "ornament");
};

/** A fan or wreath of heavy strokes, as on a title page. */
const emblem: Element = (style, width) => {
  const { random } = style;
  const page = frame(style, width);
  const { sheet } = page;
  const radius = Math.min(sheet.width / 2, sheet.height) - 6;
  const [rays, inner, twist] = [random.integer(7, 20), radius * random.between(0, 0.7), random.normal(0.3)];
  const weight = Math.min(30, (random.between(0.2, 0.9) * (inner + radius)) / rays);
  for (let i = 0; i < rays; i++) {
    const angle = Math.PI * (1 + (i + 0.5) / rays);
    const from = [sheet.width / 2 + inner * Math.cos(angle), sheet.height - weight + inner * Math.sin(angle)];
    stroke(sheet, from, angle + twist, radius - inner - weight, weight);
  }
  return plateOf(page.finish(style.impression), style, "emblem");
};

const music: Element = (style, width) => {
  const { random } = style;
  const [space, staves] = [style.xHeight * random.between(0.7, 1.4), random.integer(1, 3)];
  const page = new PageComposer(Math.round(width), Math.round(12 * space * staves), random);
  const head = disc(0.55 * space);
  for (let top = 4 * space; top < 12 * space * staves; top += 12 * space) {
    for (let y = top; y < top + 4.5 * space; y += space) page.rule({ left: 0, right: width, top: y, bottom: y + 1.5 });
    for (let x = 2 * space, beam = 0; x < width - 4 * space; x += space * random.between(2, 3.5)) {
      const y = top + (space * random.integer(0, 9)) / 2;
      const beamed = beam > 0;
      beam = beamed ? beam * Number(random.chance(0.6)) : (y - 3.3 * space) * Number(random.chance(0.4));
      const tip = Math.min(y - 2 * space, beam || y - 3.3 * space);
      stamp(page.sheet, head, x, y);
      page.rule({ left: x + 0.45 * space, right: x + 0.45 * space + 1.5, top: tip, bottom: y });
      if (beam > 0) page.rule({ left: x + 0.45 * space, right: x + 3.5 * space, top: tip, bottom: tip + 0.4 * space });
    }
  }
  return plateOf(page.finish(style.impression), style, "music", "music");
};

export const PICTURES: { element: Element; weight: number }[] = [
  { element: photograph, weight: 2 },
  { element: ornament, weight: 1.5 },
  { element: engraving, weight: 1.2 },
  { element: emblem, weight: 0.7 },
  { element: halftone, weight: 0.8 },
  { element: drawing, weight: 0.7 },
  { element: music, weight: 0.6 },
];
