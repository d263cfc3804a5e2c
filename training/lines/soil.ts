/** Ink that is not the text's: it must be read through, or read as nothing. */
import { blankSheet, disc, rectangle, type Sheet, stamp } from "#core/learn/render/sheet";
import type { SetLine } from "#core/learn/render/typeset";
import type { Random } from "#core/numeric/random";

/** Pixels. Lines are drawn at about twice the strip's size. */
export const X_HEIGHT = 22;
export const BASELINE = 48;
export const HEIGHT = 72;
export const MARGIN = 36;

/** Rules, specks and blots: ink that must not be read. */
export function soil(sheet: Sheet, random: Random): void {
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
  if (random.chance(0.02)) {
    const from = random.chance(0.5) ? 0 : random.between(0, width / 2);
    const stroke = rectangle(random.between(0.3, 1.5) * width, random.between(1.5, 3.5));
    stamp(sheet, stroke, from, BASELINE - X_HEIGHT * random.between(0.35, 0.75));
  }
  const specks = random.chance(0.25) ? (random.next() ** 2 * width) / (random.chance(0.15) ? 2 : 16) : 0;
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

/** Part of a rubber stamp or watermark: a rule and large letters, at an angle. */
function drawStamp(layer: Sheet, letters: SetLine, random: Random): void {
  const turn = random.between(-0.8, 0.8);
  const [cos, sin, size] = [Math.cos(turn), Math.sin(turn), random.between(1.2, 4)];
  const flat = blankSheet(260, HEIGHT);
  for (const { glyph, x } of letters.sorts)
    if (x < flat.width) for (const shift of [0, 2]) stamp(flat, glyph, x + shift, BASELINE);
  if (random.chance(0.6))
    for (const y of [4, HEIGHT - 10]) stamp(flat, rectangle(flat.width, random.between(1.5, 3)), 0, y);
  const [left, top] = [random.between(0, layer.width), random.between(-20, HEIGHT + 20)];
  for (let i = 0; i < layer.ink.length; i++) {
    const [dx, dy] = [((i % layer.width) - left) / size, (i / layer.width - top) / size];
    const [x, y] = [Math.round(cos * dx + sin * dy + flat.width / 2), Math.round(cos * dy - sin * dx + HEIGHT / 2)];
    if (x >= 0 && x < flat.width && y >= 0 && y < HEIGHT) layer.ink[i] = flat.ink[y * flat.width + x];
  }
}

/** Darkens a print with something grey: squared paper, a stamp, a smudge or a tint of dots. */
export function overlay(print: { data: Uint8Array; width: number }, letters: SetLine, random: Random): void {
  const { data, width } = print;
  const layer = blankSheet(width, HEIGHT);
  const kind = random.pick(["squares", "stamp", "stamp", "smudge", "smudge", "tint"]);
  const [pitch, pen] = [random.between(18, 70), random.between(1, 3)];
  if (kind === "stamp") drawStamp(layer, letters, random);
  if (kind === "squares") {
    for (let x = random.between(0, pitch); x < width; x += pitch) stamp(layer, rectangle(pen, HEIGHT), x, 0);
    for (let y = random.between(0, pitch); y < HEIGHT; y += pitch) stamp(layer, rectangle(width, pen), 0, y);
  }
  if (kind === "smudge" || kind === "tint") {
    const [left, top, reach, screen] = [
      random.between(0, width),
      random.between(0, HEIGHT),
      2.5 * pitch,
      random.between(0.8, 1.6),
    ];
    for (let i = 0; i < layer.ink.length; i++) {
      const [x, y] = [i % width, Math.floor(i / width)];
      layer.ink[i] =
        kind === "tint"
          ? Number(Math.sin(screen * x) * Math.sin(screen * y) > 0.4)
          : Math.min(1, Math.max(0, 1.5 - (1.5 * Math.hypot(x - left, 2 * (y - top))) / reach));
    }
  }
  const strength = random.between(0.2, kind === "smudge" ? 0.7 : 0.9);
  for (let i = 0; i < data.length; i++) data[i] *= 1 - strength * layer.ink[i];
}
