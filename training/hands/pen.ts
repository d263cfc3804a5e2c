/** Writes a line in an invented hand: letters from several script faces, bent, joined and drawn with one pen. */

import { type GreyImage, greyImage } from "#core/image/grey";
import { wander } from "#core/learn/render/distort";
import { TILE } from "#core/learn/render/tile";
import type { Random } from "#core/numeric/random";
import { clamp } from "#core/numeric/statistics";
import type { Genre, PenFace, PenGlyph } from "./prepared.ts";

/** Lengths are in x-heights. */
interface Hand {
  /** The face for each character, chosen when it is first written. */
  faceFor: (character: string) => PenFace | undefined;
  width: number;
  tracking: number;
  space: number;
  slant: number;
  ascent: number;
  descent: number;
  /** Scales how much one letter differs from the next. */
  haste: number;
  joining: number;
}

function inventHand(faces: PenFace[], genre: Genre, random: Random): Hand {
  const kin = faces.filter((face) => face.genre === genre);
  const main = random.pick(kin);
  const isPrint = genre === "print";
  const borrowing = isPrint ? 0 : random.pick([0, 0.2, 0.5, 1]);
  const chosen = new Map<string, PenFace | undefined>();
  const choose = (character: string): PenFace | undefined => {
    const lenders = random.chance(0.2) && !isPrint ? faces.filter((face) => face.genre !== "print") : kin;
    const face = random.chance(borrowing) ? random.pick(lenders) : main;
    return [face, main, ...kin].find(({ glyphs }) => glyphs.has(character));
  };
  const faceFor = (character: string): PenFace | undefined => {
    if (!chosen.has(character) || random.chance(0.15)) chosen.set(character, choose(character));
    return chosen.get(character);
  };
  if (isPrint) {
    const tracking = random.chance(0.2) ? random.between(0, 0.4) : 0;
    return {
      faceFor,
      width: 1,
      tracking,
      space: random.between(0.6, 1.3),
      slant: 0,
      ascent: 1,
      descent: 1,
      haste: 0.08,
      joining: 0,
    };
  }
  return {
    faceFor,
    width: Math.exp(0.28 + random.normal(0.2)),
    tracking: random.chance(0.55) ? random.between(0.05, 0.6) : random.between(-0.05, 0.1),
    space: random.between(0.7, 2.8),
    slant: 0.4 + random.normal(0.28),
    ascent: Math.exp(0.22 + random.normal(0.25)),
    descent: Math.exp(0.15 + random.normal(0.28)),
    haste: random.between(0.5, 1.6),
    joining: genre === "joined" ? random.between(0.75, 1) : random.pick([0, 0.5, 0.9]),
  };
}

type Spot = [x: number, y: number];

/** Adds a letter to `path`, and gives the places where a pen would enter and leave it. */
function writeLetter(
  path: number[],
  { points, advance }: PenGlyph,
  pen: Spot,
  size: Spot,
  hand: Hand,
  random: Random,
): [Spot, Spot] {
  const jitter = (deviation: number): number => hand.haste * random.normal(deviation);
  const [lean, tilt, bowX, bowY] = [jitter(0.09), jitter(0.08), jitter(0.08), jitter(0.06)];
  const [ascent, descent] = [hand.ascent * Math.exp(jitter(0.15)), hand.descent * Math.exp(jitter(0.15))];
  const [phaseX, phaseY] = [random.between(0, 7), random.between(0, 7)];
  let entry: Spot = [Number.POSITIVE_INFINITY, 0];
  let exit: Spot = [Number.NEGATIVE_INFINITY, 0];
  for (let i = 0; i < points.length; i += 3) {
    const u = points[i];
    const v = points[i + 1];
    const tall = v < -1 ? -1 + (v + 1) * ascent : v > 0 ? v * descent : v;
    const x = pen[0] + size[0] * u + lean * (tall + 0.5) + bowX * Math.sin(2.6 * v + 2 * u + phaseX);
    const y = pen[1] + size[1] * tall + tilt * (u - advance / 2) + bowY * Math.sin(4 * u + phaseY);
    path.push(x, y, points[i + 2]);
    if (v < -0.95 || v > 0.1) continue;
    if (x < entry[0]) entry = [x, y];
    if (x + 0.2 * y > exit[0] + 0.2 * exit[1]) exit = [x, y];
  }
  return [entry, exit];
}

/** A hairline that sags from one letter to the next. */
function join(path: number[], [x0, y0]: Spot, [x1, y1]: Spot, random: Random): void {
  if (!(x1 > x0) || !Number.isFinite(x1 - x0)) return;
  const sag = Math.min(0.3, 0.5 * (x1 - x0)) * random.between(-0.1, 1);
  const steps = Math.ceil(28 * Math.hypot(x1 - x0, y1 - y0));
  for (let i = 0; i <= steps; i++) {
    const t = i / steps;
    path.push(x0 + t * (x1 - x0), y0 + t * (y1 - y0) + 4 * sag * t * (1 - t) * (1 - t / 2), 0.02);
  }
}

/** The pen's path, as x, y and half width, and where it ends. Undefined if no face has one of the characters. */
function writeWords(text: string, hand: Hand, random: Random): { path: number[]; end: number } | undefined {
  const path: number[] = [];
  const jitter = (deviation: number): number => hand.haste * random.normal(deviation);
  const pen: Spot = [0, 0];
  let last: Spot | undefined;
  let scale = 1;
  // The raised letters of 21st and Mrs.
  const raised =
    random.chance(0.5) && hand.haste > 0.2 ? /(?<=\d)(st|nd|rd|th|er|e)\b|(?<=\b[MD])(rs?|me)\b/.exec(text) : null;
  for (const [i, character] of [...text].entries()) {
    if (character === " ") {
      pen[0] += hand.space * Math.exp(jitter(0.22));
      pen[1] = jitter(0.08);
      scale = Math.exp(jitter(0.07));
      if (random.chance(1 - 0.05 * hand.joining)) last = undefined;
      continue;
    }
    const glyph = hand.faceFor(character)?.glyphs.get(character);
    if (!glyph) return undefined;
    const isRaised = raised !== null && i >= raised.index && i < raised.index + raised[0].length;
    const own = (isRaised ? 0.65 : 1) * scale;
    // A hurried writer flattens some small letters almost to a thread.
    const flatness =
      /[aceimnorsuvw]/.test(character) && random.chance(0.12 * hand.haste ** 2) ? random.between(0.5, 0.9) : 1;
    const size: Spot = [own * hand.width * Math.exp(jitter(0.12)), own * flatness * Math.exp(jitter(0.1))];
    const [entry, exit] = writeLetter(path, glyph, [pen[0], pen[1] - (isRaised ? 1 : 0)], size, hand, random);
    if (last && /\p{Ll}/u.test(character) && !isRaised && random.chance(hand.joining)) join(path, last, entry, random);
    last = /\p{L}/u.test(character) ? exit : undefined;
    pen[0] += glyph.advance * size[0] + hand.tracking * Math.exp(jitter(0.3));
    pen[1] = 0.8 * pen[1] + jitter(0.035);
    scale *= 1 - 0.012 * hand.haste;
  }
  return { path, end: pen[0] };
}

/** Draws a path whose points are in a tile's pixels. */
function draw(path: number[], width: number, isPrint: boolean, scale: number, random: Random): GreyImage {
  const tile = greyImage(width, TILE.height, TILE.paper);
  const { data } = tile;
  // The nib is a round of its own width, or follows the face's thick and thin.
  const shading = isPrint ? random.between(0.8, 1.2) : random.pick([0, 0.3, 0.6, 0.9]);
  const nib = isPrint ? 0 : Math.max(0.1, 0.7 * Math.exp(random.normal(0.3)) - 0.55 * shading);
  const pressure = wander(width + 2 * TILE.height, random.between(3, 12), random);
  const unevenness = isPrint ? 0.08 : random.between(0.05, 0.3);
  for (let i = 0; i < path.length; i += 3) {
    const x = path[i];
    const y = path[i + 1];
    if (x < 0 || x >= width || y < 0 || y >= TILE.height) continue;
    const press = 1 + unevenness * pressure[(x + 0.7 * y) | 0];
    const radius = Math.min(2.6, (nib + shading * scale * path[i + 2]) * press);
    const depth = 200 * clamp(1.5 * radius, 0.4, 1);
    const reach = Math.max(0.5, radius) + 0.6;
    const [first, last] = [Math.max(0, Math.ceil(x - reach)), Math.min(width - 1, Math.floor(x + reach))];
    for (let row = Math.max(0, Math.ceil(y - reach)); row <= y + reach && row < TILE.height; row++) {
      for (let column = first; column <= last; column++) {
        const cover = (reach - Math.sqrt((column - x) * (column - x) + (row - y) * (row - y))) / 1.2;
        const grey = TILE.paper - depth * Math.min(1, cover);
        if (grey < data[row * width + column]) data[row * width + column] = grey;
      }
    }
  }
  return tile;
}

export function writtenTile(text: string, faces: PenFace[], genre: Genre, random: Random): GreyImage | undefined {
  const hand = inventHand(faces, genre, random);
  const written = writeWords(text, hand, random);
  if (!written) return undefined;
  const { path, end } = written;
  // The size that `measureHand` would find.
  const pitch = text.length > 6 ? end / text.length : 1.5 * hand.width;
  const core = /\p{Ll}/u.test(text) ? 1 : 1.4;
  const scale = TILE.xHeight / Math.sqrt(core * pitch);
  for (let i = 0; i < path.length; i += 3) {
    const down = path[i + 1] + core / 2;
    path[i] = TILE.margin + scale * (path[i] - hand.slant * down);
    path[i + 1] = TILE.baseline - TILE.xHeight / 2 + scale * down;
  }
  return draw(path, Math.ceil(scale * end) + 2 * TILE.margin, genre === "print", scale, random);
}

/** Flourishes, hatching, blots or bare paper: marks that must read as nothing. */
export function scribbledTile(random: Random): GreyImage {
  const width = random.integer(50, 400);
  const path: number[] = [];
  const curl = random.pick([0, 0.01, 0.05, 0.3]);
  for (let strokes = random.integer(0, width / 25); strokes > 0; strokes--) {
    let [x, y, heading] = [random.between(0, width), random.between(0, TILE.height), random.between(0, 7)];
    const [turn, weight] = [random.normal(curl / 8), 0.3 * random.next() ** 3];
    for (let steps = random.integer(1, 300); steps > 0; steps--) {
      heading += turn + random.normal(curl);
      x += 0.5 * Math.cos(heading);
      y += 0.5 * Math.sin(heading);
      path.push(x, y, weight);
    }
  }
  return draw(path, width, false, TILE.xHeight, random);
}
