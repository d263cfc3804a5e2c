/** Trains the character filter and the six mixtures on rendered pages: `line-finder.ts MODELS`. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { rescale } from "#core/image/band";
import { level, type View } from "#core/image/view";
import { scan } from "#core/learn/render/degrade";
import { PageComposer, type PrintedLine, type TextStyle } from "#core/learn/render/page";
import { blankSheet, stamp } from "#core/learn/render/sheet";
import { type LabelledRegion, trainCharacterFilter } from "#core/learn/train/character-filter";
import { emptySamples, fitMixtures, sampleLine } from "#core/learn/train/mixture";
import type { LineFinder } from "#core/models/load";
import { scoreOf } from "#core/numeric/classifier";
import { Random } from "#core/numeric/random";
import { addRegion, areaOf, emptyRegions, enclose, type Rect, sharedArea } from "#core/regions/boxes";
import { candidatesAtWorkingScale, LOWEST_LETTER } from "#core/regions/find-regions";
import { FaceLibrary } from "./lines/faces.ts";
import { LANGUAGES, Prose } from "./lines/prose.ts";
import { randomImpression, randomScan } from "./lines/rendered.ts";
import { scribble } from "./lines/soil.ts";

const PAGES = 160;
const RECALL = 0.993;
const [WIDTH, HEIGHT, X_HEIGHT] = [1300, 1100, 20];

const [models] = process.argv.slice(2);
const random = new Random(1);
const prose = new Prose();
const faces = new FaceLibrary();

/** Body text, one paragraph in another size, and clutter. */
function randomPage(): { view: View; lines: PrintedLine[]; slope: number; xHeight: number } {
  const page = new PageComposer(WIDTH, HEIGHT, random);
  const { face, genre } = faces.pick(random);
  const typed = genre === "typewriter";
  page.wear = { shift: random.between(0.2, typed ? 1.2 : 0.7), ink: random.between(0, typed ? 0.22 : 0.1) };
  const words = (lines: number, style: TextStyle): string =>
    Array.from({ length: lines }, () => prose.line(random, random.pick(LANGUAGES), 50).join(" "))
      .join(" ")
      .replace(/./gu, (character) => (style.face.has(character) ? character : ""));
  const style = {
    face,
    xHeight: X_HEIGHT,
    leading: random.between(2.1, 3),
    tracking: random.normal(0.04),
    ragged: typed,
  };
  const size = random.pick([0.6, 0.7, 0.8, 1.5, 2, 3, 4, 5, 6]);
  const headline = size > 1 ? faces.pick(random, random.chance(0.5) ? "display" : undefined).face : face;
  const other = { ...style, face: headline, xHeight: Math.round(X_HEIGHT * size) };
  const box = { left: 40, right: WIDTH - 40 };
  page.paragraph(words(6, other), { ...box, top: 20, bottom: 330 }, { ...other, leading: 2.4 });
  page.paragraph(words(14, style), { ...box, top: 340, bottom: 940 }, style);
  const clutter = blankSheet(WIDTH, 72);
  scribble(clutter, random);
  stamp(page.sheet, { ...clutter, left: 0, top: 0 }, 0, 950);
  page.halftone({ left: 40, top: 1030, right: 500, bottom: 1090 }, random.between(5, 14));

  const scale = random.between(0.3, 1);
  const slope = random.normal(0.012);
  const small = rescale(page.finish(randomImpression(random)), scale);
  const view = level({ image: small, toSupplied: (x, y) => [x / scale, y / scale] }, -slope, 255);
  scan(view.image, randomScan(random, scale > 0.55 && random.chance(0.4)), random);
  return { view, lines: page.lines, slope, xHeight: X_HEIGHT * scale };
}

/** The line whose letters a region is, -1 for what is no letter, and undefined for fragments and tangles of two lines. */
function truthOf(box: Rect, lines: PrintedLine[]): number | undefined {
  const touched = lines.map(({ glyphs }) =>
    glyphs.filter(
      (glyph) => /[\p{L}\d]/u.test(glyph.text) && sharedArea(box, glyph) > 0.3 * Math.min(areaOf(glyph), areaOf(box)),
    ),
  );
  const owners = [...touched.keys()].filter((line) => touched[line].length > 0);
  if (owners.length === 0) return -1;
  const { xHeight } = lines[owners[0]];
  const letters = enclose(touched[owners[0]]);
  const isWhole =
    box.bottom - box.top > 0.8 * xHeight &&
    box.top > letters.top - 0.3 * xHeight &&
    box.bottom < letters.bottom + 0.5 * xHeight;
  return owners.length === 1 && isWhole ? owners[0] : undefined;
}

const labelled: LabelledRegion[] = [];
const samples = emptySamples();
for (let i = 0; i < PAGES; i++) {
  const { view, lines, slope, xHeight } = randomPage();
  const { regions, meter, scale } = candidatesAtWorkingScale(view.image, xHeight);
  const letters = emptyRegions(regions.length);
  const members: number[][] = lines.map(() => []);
  for (const region of regions) {
    if (region.bottom - region.top < (LOWEST_LETTER * xHeight) / scale) continue;
    const [left, top] = view.toSupplied(region.left * scale, region.top * scale);
    const [right, bottom] = view.toSupplied(region.right * scale, region.bottom * scale);
    const line = truthOf({ left, top, right, bottom }, lines);
    if (line === undefined) continue;
    meter.measure(region.node, region);
    // A headline has few letters, and losing it matters as much as losing a line of many.
    const copies = line < 0 ? 1 : Math.ceil((lines[line].xHeight / X_HEIGHT) ** 2);
    for (let copy = 0; copy < copies; copy++) labelled.push({ features: [...meter.features], isCharacter: line >= 0 });
    if (line < 0) continue;
    members[line].push(letters.count);
    addRegion(letters, region, meter.x, meter.y);
  }
  for (const line of members)
    sampleLine(
      letters,
      line.sort((a, b) => letters.x[a] - letters.x[b]),
      slope,
      samples,
      random,
    );
}

const filter = trainCharacterFilter(labelled, RECALL, random);
const others = labelled.filter((region) => !region.isCharacter);
const refused = others.filter(({ features }) => scoreOf(filter.units, features) <= filter.threshold);
console.log(
  `${labelled.length - others.length} letters; the filter refuses ${refused.length} of ${others.length} other regions`,
);

const finder: LineFinder = {
  filter,
  mixtures: fitMixtures(samples),
  weights: { heightRatio: 1, centroidAngle: 1, distance: 1, bands: 1 },
};
const rounded = (_: string, value: unknown): unknown =>
  typeof value === "number" ? Number(value.toPrecision(5)) : value;
writeFileSync(join(models, "page.json"), `${JSON.stringify(finder, rounded)}\n`);
