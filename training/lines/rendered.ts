import { rescale } from "#core/image/band";
import type { GreyImage } from "#core/image/grey";
import { type Impression, impress, type Scan, scan } from "#core/learn/render/degrade";
import { blankSheet, disc, rectangle, type Sheet, stamp } from "#core/learn/render/sheet";
import { printLine, type Wear } from "#core/learn/render/typeset";
import type { Random } from "#core/numeric/random";
import { compose } from "./compose.ts";
import { cutRoughly, type Example, showThrough } from "./example.ts";
import type { FaceLibrary, Genre } from "./faces.ts";
import type { Prose } from "./prose.ts";

/** Pixels. Lines are drawn at about twice the strip's size. */
const X_HEIGHT = 22;
const BASELINE = 48;
const HEIGHT = 72;
const MARGIN = 36;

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

/** Rules, specks and blots: ink that must not be read. */
function soil(sheet: Sheet, random: Random): void {
  const { width } = sheet;
  if (random.chance(0.09)) {
    const from = random.chance(0.5) ? 0 : random.between(0, width / 2);
    const rule = rectangle(random.between(0.3, 1.5) * width, random.between(1.5, 4));
    stamp(sheet, rule, from, BASELINE + random.between(0, 11), random.between(0.6, 1));
  }
  if (random.chance(0.03)) stamp(sheet, rectangle(width, random.between(1.5, 5)), 0, random.between(2, 11));
  for (const x of [random.between(0, MARGIN - 12), width - random.between(0, MARGIN - 10)]) {
    if (random.chance(0.04)) stamp(sheet, rectangle(random.between(1.5, 7), HEIGHT), x, 0);
  }
  const specks = random.chance(0.25) ? (random.next() ** 2 * width) / 16 : 0;
  for (let i = 0; i < specks; i++) {
    stamp(sheet, disc(0.6 + 1.7 * random.next() ** 3), random.between(0, width), random.between(0, HEIGHT));
  }
}

/** Halftone screens, hatching and blots, as found in pictures and along the edges of scans. */
export function scribble(sheet: Sheet, random: Random): void {
  const kind = random.integer(0, 3);
  const pitch = random.between(6, 34);
  const [wave, phase] = [random.between(2, 20), random.between(0, 7)];
  const count =
    kind === 0 ? (sheet.width * (HEIGHT + pitch)) / pitch ** 2 : (random.between(0.3, 3) * sheet.width) / pitch;
  for (let i = 0; i < count; i++) {
    let [x, y] = [random.between(0, sheet.width), random.between(0, HEIGHT)];
    if (kind === 0) {
      const across = Math.ceil(sheet.width / pitch);
      const [column, row] = [i % across, Math.floor(i / across)];
      const radius = 0.35 + 0.25 * Math.sin(column / wave + row / 3 + phase) + random.normal(0.02);
      stamp(
        sheet,
        disc(pitch * Math.max(0.05, radius)),
        (column + (row % 2) / 2) * pitch,
        (row + phase / 7) * pitch - pitch / 2,
      );
    } else if (kind === 1) {
      stamp(sheet, rectangle(random.between(1, pitch), random.between(2, HEIGHT)), x, y - 20);
    } else {
      const nib = disc(random.between(0.8, kind === 2 ? 2.5 : 6));
      for (let steps = random.integer(1, 40), heading = random.between(0, 7); steps > 0; steps--) {
        heading += random.normal(0.4);
        x += 1.5 * Math.cos(heading);
        y += 1.5 * Math.sin(heading);
        stamp(sheet, nib, x, y);
      }
    }
  }
  if (kind === 0 || random.chance(0.7)) return;
  // A printer's ornament, repeated along a border.
  const period = random.integer(12, 50);
  for (let i = 0; i < sheet.ink.length; i++) {
    const isWithin = Math.abs(i / sheet.width - BASELINE + X_HEIGHT / 2) < period / 2;
    sheet.ink[i] = !isWithin ? 0 : sheet.ink[i % sheet.width < period ? i : i - period];
  }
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

export function renderedExample(prose: Prose, faces: FaceLibrary, random: Random, genre?: Genre): Example {
  const style = { ...faces.pick(random, genre), xHeight: X_HEIGHT };
  const length = random.chance(0.15) ? random.integer(1, 8) : random.integer(15, 50);
  const line = compose(prose, style, length, random);
  const sheet = blankSheet(Math.ceil(line.width) + 2 * MARGIN, HEIGHT);
  const typed = style.genre === "typewriter";
  const wear: Wear = { shift: random.between(0, typed ? 1.1 : 0.5), ink: random.between(0, typed ? 0.24 : 0.1) };
  const isText = random.chance(0.97);
  if (isText) printLine(sheet, line, [MARGIN, BASELINE], wear, random);
  else scribble(sheet, random);
  const leading = X_HEIGHT * random.between(1.95, 2.9);
  for (const side of [-1, 1]) {
    const at: [number, number] = [MARGIN + random.normal(80), BASELINE + side * leading];
    if (random.chance(0.55)) printLine(sheet, line, at, wear, random);
  }
  soil(sheet, random);

  const print = impress(sheet, randomImpression(random), random);
  if (random.chance(0.2)) slant(print, random.normal(0.06));
  if (random.chance(0.1)) showThrough(print, random.between(0.08, 0.33), random);
  // Mirrored print is show-through on an empty page, and print upside down must not read as anything either.
  const isMirrored = line.text.length > 12 && random.chance(0.022);
  if (isMirrored) mirror(print, random.pick(["across", "across", "over", "over", "both", "both"] as const));
  // The x-height of the scan: from a 90 dpi fax to a fine master.
  const xHeight = random.chance(0.27) ? random.between(5, 10) : random.chance(0.6) ? random.between(10, 18) : X_HEIGHT;
  const scale = xHeight / X_HEIGHT;
  const image = scale < 1 ? rescale(print, scale) : print;
  const settings = randomScan(random, random.chance(xHeight < 8 ? 0.08 : 0.35));
  scan(image, settings, random);

  // A line of capitals or figures shows no x-height, so line finding can only guess it.
  const guess = /\p{Ll}/u.test(line.text) || random.chance(0.5) ? 1 : random.between(0.85, 1.45);
  const extent = { left: MARGIN * scale, right: (MARGIN + line.width) * scale, baseline: BASELINE * scale };
  // Newspapers set Fraktur narrow, and office machines had narrow pitches.
  const stretch = style.genre === "fraktur" ? 0.95 : typed && random.chance(0.3) ? 0.8 : 1;
  const paper = settings.threshold ? 255 : settings.paper;
  return {
    strip: cutRoughly(image, { ...extent, xHeight: xHeight * guess }, paper, random, stretch),
    text: isText && !isMirrored ? line.text : "",
  };
}
