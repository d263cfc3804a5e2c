/** Renders what the transcribed pages lack: letterheads, typescript, pictures and forms that are filled in by hand. */

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { rescale } from "#core/image/band";
import type { GreyImage } from "#core/image/grey";
import { crop } from "#core/image/view";
import { Face } from "#core/learn/render/face";
import { PageComposer } from "#core/learn/render/page";
import { TILE } from "#core/learn/render/tile";
import type { Random } from "#core/numeric/random";
import { fontFiles } from "../hands/pen-faces.ts";
import type { Phrases } from "../hands/phrases.ts";
import type { TileStore } from "../hands/tiles.ts";
import type { MarkedLine, MarkedPage } from "./page.ts";

const PRINT =
  /^(Courier.Prime|special-elite|FreeMono|Liberation|OldStandard|libre-|unifraktur|texgyre(bonum|pagella|schola|heros|cursor)|lmroman10|EBGaramond12|gnutypewriter)/i;
const [WIDTH, HEIGHT] = [1400, 1800];
const faces = new Map<string, Face>();
let files: string[] | undefined;

function pickFace(random: Random): Face {
  files ??= fontFiles().filter((file) => PRINT.test(basename(file)) && !/math/i.test(file));
  const file = random.pick(files);
  const face = faces.get(file) ?? new Face(readFileSync(file));
  faces.set(file, face);
  return face;
}

/** Darkens the page with the middle rows of a tile, whose baseline starts at `left` and `baseline`. */
export function writeIn(
  page: GreyImage,
  tile: GreyImage,
  scale: number,
  left: number,
  baseline: number,
  lightest = 205,
): void {
  const { data, width } = rescale(tile, scale, TILE.paper);
  for (let y = Math.round(10 * scale); y < 50 * scale; y++) {
    const row = Math.round(baseline - TILE.baseline * scale + y) * page.width + Math.round(left);
    for (let x = Math.round(15 * scale); x < width - 15 * scale; x++)
      page.data[row + x] *= Math.min(1, data[y * width + x] / lightest);
  }
}

const PARTS = ["heading", "heading", "text", "text", "form", "form", "picture"];

/** @param parts What the page is made of, each drawn as often as it is named. There is also "signature". */
export function renderForm(phrases: Phrases, store: TileStore, random: Random, parts = PARTS): MarkedPage {
  const composer = new PageComposer(WIDTH, HEIGHT, random);
  const lines: MarkedLine[] = [];
  const entries: ((page: GreyImage) => void)[] = [];
  const mark = (left: number, right: number, y: number, size: number, kind: MarkedLine["kind"]): void => {
    lines.push({
      middle: [
        [left, y],
        [right, y],
      ],
      size,
      kind,
    });
  };
  for (let top = random.between(40, 120); top < HEIGHT - 260; top += random.between(0, 70)) {
    const part = random.pick(parts);
    if (part === "signature") {
      const { image, printed } = store.pick(random);
      const [scale, left, baseline] = [random.between(1.8, 3.6), random.between(100, 700), top + 120];
      const width = Math.min(image.width, random.integer(110, 190));
      if (printed || width < 90) continue;
      // Enlarging a line thickens its strokes, and a signature is made with the same pen.
      const [tile, lightest] = [crop(image, 0, 0, width, TILE.height), random.between(110, 170)];
      entries.push((page) => writeIn(page, tile, scale, left, baseline, lightest));
      const size = scale * TILE.xHeight;
      mark(left + scale * TILE.margin, left + scale * (width - 15), baseline - size / 2, size, "hand");
      top = baseline + 50;
      continue;
    }
    if (part === "picture") {
      const left = random.between(50, 700);
      const box = { left, top, right: left + random.between(100, 600), bottom: top + random.between(60, 200) };
      composer.halftone(box, random.between(4, 14));
      top = box.bottom;
      continue;
    }
    const xHeight = part === "heading" ? random.integer(7, 26) : random.integer(10, 15);
    const tracking = part === "heading" && random.chance(0.4) ? random.between(0, 0.5) : 0;
    const style = { face: pickFace(random), xHeight, tracking };
    const leading = xHeight * (part === "form" ? random.between(4.2, 6) : random.between(2.4, 5));
    const margin = random.between(50, 250);
    for (let rows = random.integer(1, part === "heading" ? 2 : 7); rows > 0 && top < HEIGHT - 200; rows--) {
      top += leading;
      const baseline = top;
      let x = part === "heading" ? random.between(50, 600) : margin;
      const print = (text: string): void => {
        const fitting = text.slice(0, Math.max(0, (WIDTH - 40 - x) / xHeight / (1.7 + tracking))).trim();
        if (!fitting || [...fitting].some((character) => !style.face.has(character))) return;
        const end = composer.line(fitting, x, baseline, style);
        const core = /\p{Ll}/u.test(fitting) ? xHeight : 1.4 * xHeight;
        mark(x, end, baseline - core / 2, Math.sqrt((core * (end - x)) / fitting.length), "print");
        x = end;
      };
      if (part === "text") print(`${phrases.line(random, 0)} ${phrases.line(random, 0)}`);
      else
        print(
          phrases.line(random, part === "heading" ? 0.6 : 0.15).slice(0, part === "form" ? random.integer(4, 24) : 99),
        );
      if (part === "heading" && random.chance(0.4)) {
        x += random.between(5, 20) * xHeight;
        print(phrases.line(random, 0.6));
      }
      if (part !== "form") continue;
      const { image, printed } = store.pick(random);
      const [scale, left, lift] = [random.between(1, 1.6), x + random.between(-10, 40), random.between(-3, 9)];
      const right = left + scale * image.width;
      if (printed || right > WIDTH - 20) continue;
      const period = random.pick([1, 1, 7, 12]);
      for (let at = x + 5; at < right + 20; at += period)
        composer.rule({ left: at, top: baseline, right: at + 2, bottom: baseline + 1.6 });
      entries.push((page) => writeIn(page, image, scale, left, baseline - lift));
      const size = scale * TILE.xHeight;
      mark(left + scale * TILE.margin, right - scale * TILE.margin, baseline - lift - size / 2, size, "hand");
      x = right + 25;
      if (random.chance(0.5)) print(phrases.line(random, 0));
    }
    top += 25;
    if (random.chance(0.2))
      composer.rule({ left: margin, top, right: WIDTH - margin, bottom: top + random.between(1, 5) });
  }
  const image = composer.finish({
    blur: 1,
    level: random.between(0.25, 0.55),
    hardness: 2,
    grain: random.between(0, 0.2),
    patches: random.between(0, 0.2),
  });
  for (const entry of entries) entry(image);
  return { image, lines, partial: false, heldOut: false };
}
