/** What happens to a generated page after it is printed. */
import { greyImage } from "../../image/grey.ts";
import { level } from "../../image/view.ts";
import { blur } from "../render/degrade.ts";
import { PageComposer } from "../render/page.ts";
import { blankSheet, disc, type Sheet, stamp } from "../render/sheet.ts";
import type { Canvas, Colour, Drawn } from "./canvas.ts";
import { stroke, tones } from "./pictures.ts";
import type { Style } from "./style.ts";

type Wear = (canvas: Canvas, style: Style) => void;

function darken(canvas: Canvas, sheet: Sheet, ink: Colour, left = 0, top = 0): void {
  const print = greyImage(sheet.width, sheet.height);
  for (let i = 0; i < sheet.ink.length; i++) print.data[i] = 255 - 255 * Math.min(1, sheet.ink[i]);
  canvas.print({ print, ink, drawn: [] }, left, top, false);
}

const grey = (level: number): Colour => [level, level, level];

const showThrough: Wear = (canvas, style) => {
  const { random, face, xHeight, leading } = style;
  const verso = new PageComposer(canvas.width, canvas.height, random);
  const box = { left: 50, top: random.between(40, 300), right: canvas.width - 50, bottom: canvas.height - 50 };
  verso.paragraph(style.words(random.integer(60, 500)), box, { face, xHeight, leading });
  const { ink, width } = verso.sheet;
  for (let row = 0; row < ink.length; row += width) ink.subarray(row, row + width).reverse();
  blur(verso.sheet, random.integer(1, 4));
  darken(canvas, verso.sheet, grey(random.integer(170, 235)));
};

const dust: Wear = (canvas, { random, ink }) => {
  for (let left = Math.exp(random.between(1.5, 6)); left > 0; left--) {
    const sheet = blankSheet(40, 40);
    if (random.chance(0.9)) stamp(sheet, disc(0.5 + 3 * random.next() ** 4), 20, 20);
    else
      stroke(sheet, [20, 20], random.between(0, 6.3), random.between(3, 18), random.between(1, 3), random.normal(0.1));
    darken(canvas, sheet, ink, random.between(0, canvas.width), random.between(0, canvas.height));
  }
};

/** Black and ragged, as where a film or a scanner's lid shows beside the paper. */
const edges: Wear = (canvas, { random }) => {
  const ragged = tones(random, random.between(3, 25));
  const [depth, roughness] = [random.between(4, 22), random.between(2, 22)];
  for (const side of [0, 1, 2, 3].filter(() => random.chance(0.6))) {
    const sheet = side < 2 ? blankSheet(45, canvas.height) : blankSheet(canvas.width, 45);
    sheet.ink.forEach((_, i) => {
      const [x, y] = [i % sheet.width, Math.floor(i / sheet.width)];
      const inward = [x, 44 - x, y, 44 - y][side];
      sheet.ink[i] = Math.max(0, depth + roughness * ragged(x, y) - inward);
    });
    const [left, top] = [side === 1 ? canvas.width - 45 : 0, side === 3 ? canvas.height - 45 : 0];
    darken(canvas, sheet, grey(random.integer(0, 70)), left, top);
  }
};

/** The clouds of specks that a copier leaves, mostly at the margins. */
const toner: Wear = (canvas, { random, ink }) => {
  for (let left = random.integer(1, 4); left > 0; left--) {
    const sheet = blankSheet(random.integer(40, 300), random.integer(30, 130));
    const specks = [0.6, 0.8, 1.2, 1.8].map(disc);
    for (let count = sheet.ink.length * random.between(0.003, 0.05); count > 0; count--) {
      const [x, y] = [sheet.width, sheet.height].map((size) => size * (0.5 + random.normal(0.18)));
      stamp(sheet, random.pick(specks), x, y);
    }
    const [x, y] = [random.between(0, canvas.width), random.pick([0, canvas.height, random.between(0, canvas.height)])];
    darken(canvas, sheet, ink, x - sheet.width / 2, y - sheet.height / 2);
  }
};

/** A worn rule or two around the text, or the shadow of the leaf's edge. */
const frame: Wear = (canvas, { random, ink }) => {
  const { width, height } = canvas;
  const sheet = blankSheet(width, height);
  const [weight, gaps] = [random.between(1, 3), random.between(0, 14)];
  for (const inset of [random.between(8, 28), 36].slice(random.integer(0, 1))) {
    for (const [side, from] of [
      [inset, inset],
      [inset, inset],
      [inset, height - inset],
      [width - inset, inset],
    ].entries()) {
      for (
        let at = 0, length = 0;
        at < (side % 2 ? height : width) - 2 * inset - 40;
        at += length + gaps * random.next() ** 2
      ) {
        length = random.between(4, 60);
        const start =
          side % 2 ? [from[0] + random.normal(0.5), from[1] + at] : [from[0] + at, from[1] + random.normal(0.5)];
        stroke(sheet, start, ((side % 2) * Math.PI) / 2, length, weight * random.between(0.7, 1.4));
      }
    }
  }
  darken(canvas, sheet, ink);
};

const holes: Wear = (canvas, { random }) => {
  const sheet = blankSheet(44, canvas.height);
  const hole = disc(random.between(7, 17));
  for (const share of [0.35, 0.65]) stamp(sheet, hole, 24, share * canvas.height);
  darken(canvas, sheet, grey(random.integer(0, 120)));
};

/** Stains and smudges, some dark enough to hide a word. */
const smudges: Wear = (canvas, { random, xHeight }) => {
  for (let left = random.integer(1, 4); left > 0; left--) {
    const [width, height] = [random.between(4, 24), random.between(2, 9)].map((size) => Math.round(size * xHeight));
    const sheet = blankSheet(width, height);
    const mottle = tones(random, random.between(2, 14));
    sheet.ink.forEach((_, i) => {
      const [x, y] = [i % width, Math.floor(i / width)];
      const inside = 1 - Math.hypot((2 * x) / width - 1, (2 * y) / height - 1);
      sheet.ink[i] = Math.max(0, inside) * (1 + 2 * mottle(x, y));
    });
    const [x, y] = [random.between(0, canvas.width - width), random.between(0, canvas.height - height)];
    darken(canvas, sheet, grey(random.integer(80, 200)), x, y);
  }
};

/** A stamp or watermark, aslant. */
const overprint: Wear = (canvas, style) => {
  const { random, material } = style;
  const isStamp = random.chance(0.5);
  const size = Math.round(style.xHeight * (isStamp ? random.between(1.2, 2.2) : random.between(3, 5)));
  const page = new PageComposer(14 * size, 4 * size, random);
  const word = random.pick(["RECEIVED", "COPY", "SPECIMEN", "PAID", "DRAFT"]);
  page.line(word, 7 * size, 2.7 * size, { face: random.pick(material.faces), xHeight: size }, true);
  if (isStamp) for (const top of [0, 4 * size - 3]) page.rule({ left: 0, right: 14 * size, top, bottom: top + 3 });
  const print = level({ image: page.finish(), toSupplied: (x, y) => [x, y] }, random.between(-0.7, 0.7), 255).image;
  const box = { left: 0, top: 0, right: print.width, bottom: print.height };
  const drawn: Drawn[] = [{ role: "overprint", kind: "overprint", text: word, box }];
  const ink: Colour = isStamp
    ? random.pick<Colour>([
        [200, 30, 50],
        [80, 60, 180],
      ])
    : grey(random.integer(140, 220));
  const [x, y] = [canvas.width - print.width, canvas.height - print.height].map((room) => random.between(0, room));
  canvas.print({ print, ink, drawn }, x, y, false);
};

const squares: Wear = (canvas, { random, xHeight }) => {
  const page = new PageComposer(canvas.width, canvas.height, random);
  const pitch = xHeight * random.between(2, 5);
  for (let at = pitch / 2; at < Math.max(canvas.width, canvas.height); at += pitch) {
    page.rule({ left: at, right: at + 1, top: 0, bottom: canvas.height });
    page.rule({ left: 0, right: canvas.width, top: at, bottom: at + 1 });
  }
  darken(canvas, page.sheet, grey(random.integer(110, 210)));
};

/** Each with the share of pages that suffer it. */
export const WEAR: [Wear, number][] = [
  [dust, 0.45],
  [edges, 0.3],
  [toner, 0.2],
  [frame, 0.15],
  [showThrough, 0.15],
  [smudges, 0.15],
  [overprint, 0.1],
  [holes, 0.08],
  [squares, 0.03],
];

/** Covers the leaf with a tone for each pixel, from 0 for none to 1 for full ink. */
function cover(canvas: Canvas, ink: Colour, tone: (x: number, y: number) => number): void {
  const sheet = blankSheet(canvas.width, canvas.height);
  sheet.ink.forEach((_, i) => {
    sheet.ink[i] = Math.max(0, tone(i % canvas.width, Math.floor(i / canvas.width)));
  });
  darken(canvas, sheet, ink);
}

const marbling: Wear = (canvas, { random, ink }) => {
  const [coarse, fine] = [tones(random, random.between(7, 25)), tones(random, random.between(3, 9))];
  const [level, hardness] = [random.between(0.45, 0.75), random.pick([3, 40])];
  cover(canvas, ink, (x, y) => hardness * (0.6 * coarse(x, y) + 0.4 * fine(x + y / 3, y) - level));
};

const speckle: Wear = (canvas, { random, ink }) => {
  const share = Math.exp(random.between(-7, -1.5));
  cover(canvas, ink, () => Number(random.chance(share)));
};

/** The squares that a hard-pressed JPEG makes of paper grain. */
const blocking: Wear = (canvas, { random }) => {
  const squares = Array.from({ length: 4093 }, () => [
    random.chance(0.3) ? random.normal(0.05) : 0,
    random.between(0, 2),
    random.between(0, 2),
  ]);
  cover(canvas, grey(0), (x, y) => {
    const [depth, across, down] = squares[((x >> 3) * 31 + (y >> 3) * 977) % squares.length];
    return 0.1 + depth * Math.cos(across * (x & 7)) * Math.cos(down * (y & 7));
  });
};

const plate: Wear = (canvas, { random, ink }) => {
  const page = new PageComposer(canvas.width, canvas.height, random);
  const box = { left: 60, top: 60, right: canvas.width - 60, bottom: canvas.height - random.between(60, 300) };
  page.halftone(box, random.between(4, 15));
  canvas.print({ print: page.finish(), ink, drawn: [{ role: "picture", kind: "halftone", text: "", box }] }, 0, 0);
};

/** What fills a leaf on which nothing is written. */
export const BARE_LEAVES: Wear[] = [
  showThrough,
  showThrough,
  showThrough,
  marbling,
  marbling,
  speckle,
  blocking,
  plate,
  plate,
];
