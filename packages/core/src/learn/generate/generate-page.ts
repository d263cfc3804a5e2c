/** Seeded pages of many faces, sizes, colours, grounds and kinds of wear, with a record of all that is on them. */

import { rescale } from "../../image/band.ts";
import { luma } from "../../image/colour.ts";
import { type GreyImage, greyImage } from "../../image/grey.ts";
import { beforeTurn, level, turn, type View } from "../../image/view.ts";
import type { Turn } from "../../lines/text-line.ts";
import { Random } from "../../numeric/random.ts";
import type { Point } from "../../result.ts";
import { scan } from "../render/degrade.ts";
import { Canvas, type Colour, type Drawn, mapRect } from "./canvas.ts";
import { PICTURES } from "./pictures.ts";
import type { Element, Material, Style } from "./style.ts";
import { foreign, TEXT_ELEMENTS } from "./text-elements.ts";
import { BARE_LEAVES, WEAR } from "./wear.ts";

export interface GeneratedPage {
  /** In grey, as the decoders give a page in colour. */
  image: GreyImage;
  /** The turn that stands it upright. */
  rotation: Turn;
  drawn: Drawn[];
}

const MARGIN = 55;
const PAPERS: Colour[] = [
  [255, 255, 255],
  [255, 255, 255],
  [240, 232, 210],
  [220, 200, 160],
  [225, 225, 225],
  [200, 220, 240],
];

function styleOf(material: Material, random: Random): Style {
  const text = random.pick(material.texts);
  let at = random.integer(0, text.length - 1);
  const [wear, black] = [random.next() ** 2, random.integer(0, 70)];
  return {
    material,
    random,
    face: random.pick(material.faces),
    xHeight: Math.round(Math.exp(random.between(Math.log(7), Math.log(25)))),
    leading: random.between(2.2, 3.4),
    ink: [black, black, black],
    paper: random.pick(PAPERS),
    impression: {
      blur: Number(random.chance(0.6)),
      level: 0.42 + random.between(-0.17, 0.1) * wear,
      hardness: random.between(1.2, 3),
      grain: 0.03 + 0.17 * wear,
      patches: 0.02 + 0.16 * wear,
    },
    words: (count) => Array.from({ length: count }, () => text[at++ % text.length]).join(" "),
  };
}

/** Stacks elements in a column, until `most` are set or several in a row have not fitted. */
function fillColumn(
  canvas: Canvas,
  style: Style,
  left: number,
  width: number,
  most: number,
  next: () => Element,
): void {
  const { random, xHeight } = style;
  for (let top = MARGIN, misfits = 0, count = 0; misfits < 2 && count < most; ) {
    const plates = next()(style, width);
    const { print } = plates[0];
    if (top + print.height > canvas.height - MARGIN || print.width > width + 1) {
      misfits++;
      continue;
    }
    const x = left + random.pick([0, 0.5, 1]) * (width - print.width);
    for (const plate of plates) canvas.print(plate, x, top);
    top += print.height + random.between(0.3, 3) * xHeight;
    count++;
  }
}

function compose(style: Style): Canvas {
  const { random, xHeight } = style;
  const canvas = new Canvas(random.integer(800, 1100), random.integer(800, 1300), style.paper);
  const genre = random.weighted([
    { weight: 76, pictures: 0.16, most: 99 },
    { weight: 10, pictures: 0.75, most: 99 },
    { weight: 12, pictures: 0.25, most: random.integer(0, 3) },
    { weight: 3, pictures: 1, most: 3 },
    { weight: 9, pictures: 0, most: 0, isBare: true },
    { weight: 4, pictures: 0.03, most: 99, only: foreign },
  ]);
  const next = (): Element =>
    random.chance(genre.pictures)
      ? random.weighted(PICTURES).element
      : (genre.only ?? random.weighted(TEXT_ELEMENTS).element);
  const inner = canvas.width - 2 * MARGIN;
  const gutter = random.between(2, 5) * xHeight;
  // The second column is as wide as the first, or holds marginal notes.
  const first = inner > 65 * xHeight && random.chance(0.5) ? inner * random.pick([0.5, 0.75]) - gutter / 2 : inner;
  fillColumn(canvas, style, MARGIN, first, genre.most, next);
  if (first < inner) fillColumn(canvas, style, MARGIN + first + gutter, inner - first - gutter, genre.most, next);
  if (genre.isBare) random.pick(BARE_LEAVES)(canvas, style);
  for (const [wear, share] of WEAR) if (random.chance(share)) wear(canvas, style);
  return canvas;
}

function inGrey({ planes: [red, green, blue], width, height }: Canvas): GreyImage {
  const image = greyImage(width, height);
  for (let i = 0; i < image.data.length; i++) image.data[i] = luma(red.data[i], green.data[i], blue.data[i]);
  return image;
}

/** Most scans are clean. Some are bitonal, faded, grainy, negative or as coarse as a fax. */
function scanned(image: GreyImage, { drawn }: Canvas, { random, paper, xHeight }: Style): GreyImage {
  // A threshold or heavy grain would take pale inks with it.
  const isPale = drawn.some(({ kind }) => /coloured|light|tint/.test(kind));
  const noise = random.between(0, 5);
  const threshold = (random.between(0.6, 0.75) * luma(...paper)) / 255;
  const settings = random.weighted([
    { weight: 55, paper: 255, ink: 0, noise },
    { weight: 3, paper: 15, ink: 240, noise },
    { weight: isPale ? 0 : 35, paper: 255, ink: 0, noise, threshold },
    { weight: isPale ? 0 : 7, paper: 255, ink: 130, noise },
    { weight: isPale ? 0 : 8, paper: 190, ink: random.between(40, 100), noise: random.between(8, 18) },
  ]);
  scan(image, settings, random);
  return xHeight >= 10 && random.chance(0.18) ? rescale(image, random.between(6.5, 8.5) / xHeight) : image;
}

export function generatePage(seed: number, material: Material): GeneratedPage {
  const random = new Random(seed);
  const style = styleOf(material, random);
  const canvas = compose(style);
  const slope = random.chance(0.4) ? random.normal(0.015) : 0;
  const flat: View = { image: inGrey(canvas), toSupplied: (x, y) => [x, y] };
  const tilted = (slope === 0 ? flat : level(flat, slope, luma(...style.paper))).image;
  const image = scanned(tilted, canvas, style);
  const zoom = image.width / tilted.width;

  const degrees = random.chance(0.07) ? random.pick([90, 180, 270] as const) : 0;
  const turned = degrees === 0 ? image : turn({ ...flat, image }, degrees).image;
  const cos = 1 / Math.hypot(1, slope);
  const move = (x: number, y: number): Point => {
    const [u, v] = [x - canvas.width / 2, y - canvas.height / 2];
    const [across, down] = [tilted.width / 2 + (u + v * slope) * cos, tilted.height / 2 + (v - u * slope) * cos];
    return beforeTurn(zoom * across, zoom * down, 360 - degrees, turned);
  };
  return {
    image: turned,
    rotation: ((360 - degrees) % 360) as Turn,
    drawn: canvas.drawn.map((item) => ({ ...item, box: mapRect(item.box, move) })),
  };
}
