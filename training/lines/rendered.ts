import { sampleBand } from "#core/image/band";
import type { GreyImage } from "#core/image/grey";
import { type Impression, impress, type Scan, scan } from "#core/learn/render/degrade";
import { blankSheet, disc, type Sheet, stamp } from "#core/learn/render/sheet";
import { printLine, type SetLine, type Wear } from "#core/learn/render/typeset";
import type { Random } from "#core/numeric/random";
import { compose, composeForeign } from "./compose.ts";
import { cutRoughly, type Example, showThrough } from "./example.ts";
import type { FaceLibrary, Genre } from "./faces.ts";
import type { Prose } from "./prose.ts";
import { BASELINE, HEIGHT, MARGIN, overlay, scribble, soil, X_HEIGHT } from "./soil.ts";

export function randomImpression(random: Random): Impression {
  const harsh = random.chance(0.4);
  const blur = random.integer(1, harsh ? 4 : 2);
  return {
    blur,
    level: harsh ? random.between(0.17, 0.6 - 0.035 * blur) : random.between(0.28, 0.52),
    hardness: random.between(1.5, 5),
    grain: random.between(0, harsh ? 0.26 : 0.1),
    patches: random.between(0, harsh ? 0.2 : 0.08),
  };
}

export function randomScan(random: Random, bitonal: boolean): Scan {
  const paper = random.between(170, 255);
  const ink = random.between(0, paper - 90);
  const noise = (paper - ink) * random.next() ** 2 * 0.08;
  return { paper, ink, noise, threshold: bitonal ? random.between(0.5, 0.72) : undefined };
}

function slant({ data, width, height }: GreyImage, shear: number): void {
  for (let y = 0; y < height; y++) {
    const shift = Math.round((BASELINE - X_HEIGHT / 2 - y) * shear);
    const row = data.subarray(y * width, (y + 1) * width);
    row.copyWithin(Math.max(0, shift), Math.max(0, -shift));
  }
}

/** Mirrors a print so that its small letters stay between the same rows. */
function mirror({ data, width }: GreyImage, axes: "across" | "over" | "both"): void {
  const rows = 2 * BASELINE - X_HEIGHT;
  const copy = data.slice();
  for (let y = 0; y < HEIGHT; y++) {
    const from = axes === "across" ? y : Math.min(HEIGHT - 1, rows - 1 - y);
    const row = copy.slice(from * width, (from + 1) * width);
    data.set(axes === "over" ? row : row.reverse(), y * width);
  }
}

/** Leaves only the outlines of the letters. */
function hollow({ ink, width }: Sheet, pen: number): void {
  const solid = ink.slice();
  for (let i = pen * width; i < ink.length - pen * width; i++) {
    ink[i] =
      Math.max(solid[i - pen], solid[i + pen], solid[i - pen * width], solid[i + pen * width], solid[i]) - solid[i];
  }
}

/** Prints each letter as the dots of a matrix. */
function printDots(sheet: Sheet, { sorts }: SetLine, random: Random): void {
  const pitch = random.between(2.8, 4.4);
  const dot = disc(pitch * random.between(0.3, 0.6));
  for (const { glyph, x, y } of sorts) {
    for (let row = pitch / 2; row < glyph.height; row += pitch) {
      for (let column = 1; column < glyph.width; column += pitch) {
        const at = Math.floor(glyph.height - row) * glyph.width + Math.floor(column);
        const near = Math.max(glyph.ink[at], glyph.ink[at + glyph.width] ?? 0, glyph.ink[at - glyph.width] ?? 0);
        if (near > 0.5)
          stamp(sheet, dot, MARGIN + x + glyph.left + column, BASELINE + y + glyph.top + glyph.height - row);
      }
    }
  }
}

function resample(image: GreyImage, across: number, down = across): GreyImage {
  const [width, height] = [Math.round(image.width * across), Math.round(image.height * down)];
  return sampleBand(image, { left: 0, stepX: 1 / across, stepY: 1 / down, width, height, top: () => 0 }, 255);
}

/** Sends a print by fax: in black and white, and often with half as many rows as columns. */
function fax(print: GreyImage, random: Random): GreyImage {
  const across = random.between(0.5, 0.75);
  const down = random.chance(0.5) ? across : across * 0.55;
  const sent = resample(print, across, down);
  scan(sent, { paper: 255, ink: 0, noise: random.between(0, 25), threshold: random.between(0.5, 0.75) }, random);
  return resample(sent, 1 / across, 1 / down);
}

export function renderedExample(prose: Prose, faces: FaceLibrary, random: Random, genre?: Genre): Example {
  const length = random.chance(0.17) ? random.integer(1, 8) : random.integer(15, 50);
  const line =
    length > 5 && random.chance(0.012)
      ? composeForeign(faces, random.pick([18, X_HEIGHT, 26]), length, random)
      : compose(prose, faces, X_HEIGHT, length, random, genre);
  const sheet = blankSheet(Math.ceil(line.width) + 2 * MARGIN, HEIGHT);
  const typed = line.genre === "typewriter";
  const office = typed || line.genre === "sans";
  const wear: Wear = { shift: random.between(0, typed ? 1.1 : 0.5), ink: random.between(0, typed ? 0.24 : 0.1) };
  const isText = random.chance(0.975);
  const isDotted = office && random.chance(0.025);
  const isHollow = !isDotted && line.genre !== "pins" && random.chance(line.genre === "display" ? 0.08 : 0.008);
  if (!isText) scribble(sheet, random);
  else if (isDotted) printDots(sheet, line, random);
  else printLine(sheet, line, [MARGIN, BASELINE], wear, random);
  if (isHollow) hollow(sheet, random.pick([1, 2, 2]));
  const leading = X_HEIGHT * random.between(1.95, 2.9);
  for (const side of [-1, 1]) {
    const at: [number, number] = [MARGIN + random.normal(80), BASELINE + side * leading];
    if (random.chance(0.55)) printLine(sheet, line, at, wear, random);
  }
  soil(sheet, random);

  // Dots and outlines would not survive a weak impression.
  const isFine = isDotted || isHollow || line.genre === "pins";
  const gentle = {
    blur: 1,
    level: random.between(0.15, 0.35),
    hardness: random.between(1.5, 3),
    grain: 0.05,
    patches: 0.05,
  };
  let print = impress(sheet, isFine ? gentle : randomImpression(random), random);
  if (random.chance(0.2)) slant(print, random.normal(0.06));
  if (random.chance(0.1)) showThrough(print, random.between(0.08, 0.33), random);
  // Mirrored print is show-through on an empty page, and print upside down must not read as anything either.
  const isMirrored = (line.text.match(/\p{L}/gu)?.length ?? 0) > 10 && random.chance(0.022);
  if (isMirrored) mirror(print, random.pick(["across", "across", "over", "over", "both", "both"] as const));
  const isOverlaid = random.chance(0.05);
  if (isOverlaid) overlay(print, line, random);
  const isFaxed = !isFine && !isOverlaid && random.chance(office ? 0.2 : 0.04);
  if (isFaxed) print = fax(print, random);
  // The x-height of the scan: from a 90 dpi fax to a fine master.
  const isCoarse = !isHollow && random.chance(isFaxed ? 0.7 : office ? 0.3 : 0.22);
  const xHeight = isCoarse ? random.between(4.8, 10) : random.chance(0.6) ? random.between(10, 18) : X_HEIGHT;
  const scale = xHeight / X_HEIGHT;
  const image = scale < 1 ? resample(print, scale) : print;
  const settings = randomScan(random, !isOverlaid && !isFine && random.chance(xHeight < 8 ? 0.08 : 0.35));
  if (xHeight > 14 && random.chance(0.04)) settings.noise = (settings.paper - settings.ink) * random.between(0.1, 0.3);
  scan(image, settings, random);

  // A line of capitals or figures shows no x-height, so line finding can only guess it.
  const guess = /\p{Ll}/u.test(line.text) || random.chance(0.5) ? 1 : random.between(0.85, 1.45);
  const extent = { left: MARGIN * scale, right: (MARGIN + line.width) * scale, baseline: BASELINE * scale };
  // Newspapers set Fraktur narrow, office machines had narrow pitches, and headlines come in every width.
  const narrowed = line.genre === "fraktur" ? 0.95 : typed && random.chance(0.3) ? 0.8 : 1;
  const stretch = narrowed * (random.chance(0.08) ? random.between(0.7, 1.35) : 1);
  const paper = settings.threshold ? 255 : settings.paper;
  return {
    strip: cutRoughly(image, { ...extent, xHeight: xHeight * guess }, paper, random, stretch),
    text: isText && !isMirrored ? line.text : "",
  };
}
