/** What the experiments read: glyphs rendered in a few packaged faces, and a short text. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Random } from "../../../numeric/random.ts";
import type { Ink } from "../../../recognise/glyphs/binarise.ts";
import { BAND, PREPARATION, prepareLine } from "../../../recognise/glyphs/prepare.ts";
import { type Features, observer } from "../../../recognise/glyphs/slices/observe.ts";
import { impress, scan } from "../../render/degrade.ts";
import { Face } from "../../render/face.ts";
import { blankSheet, stamp } from "../../render/sheet.ts";

export function packagedFace(family: string, variant = "400-normal"): Face {
  const file = `@fontsource/${family}/files/${family}-latin-${variant}.woff`;
  return new Face(readFileSync(createRequire(import.meta.url).resolve(file)));
}

/** A book face with its italic, a sans and two typewriters, most in two weights. */
export function packagedFaces(): Face[] {
  const families = ["libre-baskerville", "libre-franklin", "courier-prime"];
  return [
    ...families.flatMap((family) => [packagedFace(family), packagedFace(family, "700-normal")]),
    packagedFace("libre-baskerville", "400-italic"),
    packagedFace("special-elite"),
  ];
}

export interface Table {
  /** The stem of its files. */
  name: string;
  title: string;
  columns: string[];
  rows: (string | number)[][];
  /** The first column is a number, and the rest are percentages to plot against it. */
  plot?: boolean;
}

export function percent(right: number, all: number): number {
  return Math.round((1000 * right) / all) / 10;
}

/** One glyph, printed and scanned with its own size, tilt, weight and noise. */
export function renderGlyph(letter: string, face: Face, random: Random): Ink {
  const size = 3 * BAND.xHeight;
  const sheet = blankSheet(size, size);
  const glyph = face.glyph(letter, BAND.xHeight);
  stamp(sheet, glyph, (size - glyph.width) / 2 - glyph.left, 0.7 * size);
  const wear = { grain: random.between(0, 0.15), patches: random.between(0, 0.1) };
  const image = impress(
    sheet,
    { blur: random.integer(1, 3), level: random.between(0.25, 0.5), hardness: 3, ...wear },
    random,
  );
  scan(image, { paper: 230, ink: 40, noise: random.between(0, 12) }, random);
  const [shift, tilt] = [random.normal(0.7), random.normal(0.03)];
  const xHeight = BAND.xHeight * Math.exp(random.normal(0.05));
  const baseline = (x: number): number => 0.7 * size + shift + tilt * (x - size / 2);
  return prepareLine(image, { left: 0, right: size, xHeight, baseline, paper: () => 230 }, PREPARATION);
}

export function mapEach<A, B>(groups: Map<string, A>, change: (value: A) => B): Map<string, B> {
  return new Map([...groups].map(([label, value]) => [label, change(value)]));
}

export function observeAll(glyphs: Map<string, Ink[]>, features: Features): Map<string, number[][]> {
  const observe = observer(features);
  return mapEach(glyphs, (own) => own.map((ink) => observe(ink, { left: 0, right: ink.width })));
}

export const TEXT = `The county record office opened in 1924, in two rooms above the corn exchange. Its first keeper found the rolls of the quarter sessions in a cellar, where the damp had been at them for sixty years. She dried each one by the fire, wrote a number on the back and made a list in pencil. That list is still in use.
Parish books came next. Some vicars gave them up gladly, and others had to be asked again and again. "Why should our dead go to live in the town?" one of them wrote. He changed his mind when the vestry roof fell in.
During the war the whole collection was taken by night to a slate mine in the hills. Nothing was lost, though the labels came off (the paste was made of flour, and the mice liked it). It took three clerks most of a year to put the boxes back in order.
The present building has eleven miles of shelves. It holds maps, wills, leases, letters, school registers, the minutes of the water board and the order books of a firm that made church bells. Visitors may ask for six items at a time. They must leave their coats and bags at the door, and they may not bring in pens.
Most people come to look for their own families. Others want to know who owned a field, where a path once ran, or how high the river rose in the great flood. A few come every week for years and never say what they are looking for.
Newspapers are the hardest thing to keep. The paper turns brown and breaks along the folds, so that a page which is read often is soon not there to be read at all. They were filmed in the sixties, and now the film itself is growing old. The plan is to scan them, and to have a machine read every line, so that anyone can search them from home.
Will the machine get it right? Not always. It takes the long letters of old print for one another, and it is puzzled by stains and by the small type of the shipping news. But it is patient, and it can get through in one night what would take a reader the whole of a working life.
The keeper says that the paper will be kept in any case. There are things in a volume that no picture shows, such as the weight of the boards and the smell of the smoke from the room where it was written. She thinks that someone will want them one day, and that it is not for her to say when.`;
