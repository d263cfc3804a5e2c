/** Rendered signs, for what the photographs hold too little of: pictograms, repeating textures and varied faces. */
import type { Random } from "#core/numeric/random";
import { FaceLibrary } from "../lines/faces.ts";
import { type Paint, Photographer } from "./photographer.ts";
import type { Example } from "./photographs.ts";

/** Whether a point of the square from -1 to 1 is painted. */
type Shape = (u: number, v: number) => boolean;

const ROW = 120;

function pictogram(random: Random): Shape {
  const [a, b] = [random.between(0.15, 0.45), random.between(0.5, 0.8)];
  const points = random.integer(4, 6);
  const arrow: Shape = (u, v) => Math.abs(v) < (u < 0 ? a : 1 - u);
  const cross: Shape = (u, v) => Math.min(Math.abs(u), Math.abs(v)) < a;
  const star: Shape = (u, v) => Math.hypot(u, v) < 0.7 + 0.3 * Math.cos(points * Math.atan2(v, u));
  const triangle: Shape = (u, v) => Math.abs(v) < (1 - u) / 2;
  const person: Shape = (u, v) =>
    Math.hypot(u, v + 0.75) < 0.25 || (v > -0.45 && Math.abs(u) < (v < 0.3 ? a + 0.1 : 0.2));
  const bar: Shape = (u, v) => Math.abs(v) < 0.7 * a && Math.abs(u) < 1;
  const inner = random.pick([arrow, cross, star, triangle, person, bar, bar]);
  const isCut: Shape = (u, v) => Math.max(Math.abs(u), Math.abs(v)) < b && inner(u / b, v / b);
  const disc: Shape = (u, v) => Math.hypot(u, v) < 1 && !isCut(u, v);
  const tile: Shape = (u, v) => !isCut(u, v);
  const shape = random.pick([arrow, arrow, arrow, cross, star, triangle, person, disc, disc, disc, tile]);
  const turn = shape === person ? 0 : random.pick([0, 0, 0, 1, 2, 3, 4, 4, 5, 6, 7]) * (Math.PI / 4);
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  return (x, y) => {
    const [u, v] = [x * cos + y * sin, y * cos - x * sin];
    return Math.max(Math.abs(u), Math.abs(v)) < 1 && shape(u, v);
  };
}

/** Railings, panes, holes, rings, arches or bricks, a little askew. */
function texture(random: Random): (x: number, y: number) => boolean {
  const across = random.between(14, 70);
  const down = across * random.between(0.5, 2.2);
  const [a, lean, stagger] = [random.between(0.5, 0.9), random.normal(0.03), random.pick([0, 0, 0.5])];
  const cell = random.pick<Shape>([
    (u, v) => Math.abs(u) < a - 0.3 && Math.abs(v) < 0.85,
    (u, v) => Math.abs(u) < a && Math.abs(v) < a && Math.min(Math.abs(u), Math.abs(v)) > 0.05,
    (u, v) => Math.hypot(u, v) < a,
    (u, v) => Math.abs(Math.hypot(u, v) - a + 0.1) < 0.15,
    (u, v) => Math.abs(Math.hypot(u, Math.min(0, v)) - a + 0.1) < 0.17 && v < a,
    (u, v) => Math.abs(u) < 0.9 && Math.abs(v) < 0.85,
  ]);
  return (x, y) => {
    const row = 20 + (y + lean * x) / down;
    return cell(2 * ((x / across + stagger * Math.floor(row)) % 1) - 1, 2 * (row % 1) - 1);
  };
}

/** A dark paint and a light one, in either order. */
function contrasting(random: Random): [Paint, Paint] {
  const paint = (low: number, high: number): Paint => [0, 1, 2].map(() => random.between(low, high)) as Paint;
  const pair: [Paint, Paint] = [paint(0, 130), paint(150, 255)];
  return random.chance(0.5) ? pair : [pair[1], pair[0]];
}

function renderSign(vocabulary: string[], faces: FaceLibrary, random: Random): Photographer {
  const [wall, pattern] = contrasting(random);
  const photo = new Photographer(wall);
  if (random.chance(0.5)) photo.paint(pattern, texture(random));
  for (let top = 0; top < photo.height; top += ROW) {
    const { face, genre } = faces.pick(random);
    if (genre === "fraktur" || random.chance(0.15)) continue;
    const [ground, ink] = contrasting(random);
    const xHeight = random.integer(12, 36);
    const [left, baseline] = [random.between(110, 190), top + ROW / 2 + xHeight / 2];
    const fits = (photo.width - 110 - left) / (1.35 * xHeight);
    const text = Array.from({ length: 3 }, () => random.pick(vocabulary)).reduce(
      (line, word) => (line.length + word.length < fits ? `${line} ${word}`.trim() : line),
      "",
    );
    if (text === "") continue;
    photo.plate(ground, random.between(0, 30), top + 10, photo.width - random.between(0, 30), top + ROW - 10);
    const words = photo.letter(text, ink, [left, baseline], { face, xHeight, tracking: random.between(-0.03, 0.15) });
    for (const side of [-1, 1].filter(() => random.chance(0.7))) {
      const [shape, radius] = [pictogram(random), random.between(0.65, 1) * xHeight];
      const edge = side < 0 ? words[0].left : words[words.length - 1].right;
      const [x, y] = [edge + side * (radius + random.between(0.25, 1) * xHeight), baseline - 0.7 * xHeight];
      const box = { left: x - 1.5 * radius, top: y - 1.5 * radius, right: x + 1.5 * radius, bottom: y + 1.5 * radius };
      photo.paint(ink, (u, v) => shape((u - x) / radius, (v - y) / radius), box);
    }
  }
  return photo;
}

/** @param real Their words are the vocabulary. */
export function renderedSigns(count: number, real: Example[], random: Random): Example[] {
  const faces = new FaceLibrary();
  const vocabulary = real
    .flatMap(({ words }) => words.map(({ text }) => text))
    .filter((text) => /^[a-z\d]+$/i.test(text));
  return Array.from({ length: count }, (_, family) => {
    const photo = renderSign(vocabulary, faces, random);
    const image = photo.shoot(random.between(0, 0.5));
    const words = photo.words.map(({ text, glyphs, left, top, right, bottom }) => {
      // As loose as the photographs' labels, and cut between the letters as they are.
      const box = { left: left - 2, top: top - 2, right: right + 1, bottom: bottom + 1 };
      const cuts = [box.left, ...glyphs.slice(1).map((glyph, i) => (glyphs[i].right + glyph.left) / 2), box.right];
      return { text, ...box, cells: glyphs.map((_, i) => ({ ...box, left: cuts[i], right: cuts[i + 1] })) };
    });
    return { words, family, load: async () => image };
  });
}
