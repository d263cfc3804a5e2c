import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Face } from "#core/learn/render/face";
import type { Random } from "#core/numeric/random";
import { PREPARED, readText } from "../prepare/folder.ts";

/** Each genre's share of the rendered lines. Those with none are drawn only when asked for, and `unseen` is for tests. */
const WEIGHTS = {
  book: 27,
  modern: 22,
  sans: 16,
  typewriter: 14,
  pins: 1.5,
  fraktur: 12,
  early: 5,
  display: 4,
  greek: 0,
  foreign: 0,
  unseen: 0,
};
export type Genre = keyof typeof WEIGHTS;
const GENRES = Object.entries(WEIGHTS).map(([genre, weight]) => ({ genre: genre as Genre, weight }));

export interface Family {
  genre: Genre;
  faces: { name: string; slanted: boolean; bold: boolean }[];
}

const range = (first: number, count: number, step = 1): string =>
  String.fromCodePoint(...Array.from({ length: count }, (_, i) => first + step * i));
/** Scripts that are not read: Hebrew, Arabic, Devanagari, Armenian, Georgian, Thai, and Japanese with Chinese characters. */
export const FOREIGN_LETTERS = [
  range(0x5d0, 27),
  range(0x627, 20) + range(0x641, 10),
  range(0x915, 36),
  range(0x561, 38),
  range(0x10d0, 33),
  range(0xe01, 46),
  range(0x3042, 80) + range(0x4e00, 900, 23),
];

/** The faces that training lines are set in. `prepare.ts` gathers them. */
export class FaceLibrary {
  private readonly loaded = new Map<string, Face>();
  private readonly families: Family[] = JSON.parse(readText("faces/index.json"));

  /** A text face that has the `needed` letters if any in the genre has, and another of its family for emphasis. */
  pick(
    random: Random,
    genre = random.weighted(GENRES).genre,
    needed = "",
  ): { genre: Genre; face: Face; emphasis: Face } {
    const slanted = random.chance(genre === "typewriter" ? 0.03 : 0.17);
    const bold = random.chance(0.18);
    const families = this.families.filter((family) => family.genre === genre);
    for (let tries = 0; ; tries++) {
      const { faces } = random.pick(families);
      const wanted = faces.filter((face) => face.slanted === slanted && face.bold === bold);
      const face = this.load(random.pick(wanted.length > 0 ? wanted : faces).name);
      if (tries < 30 && ![...needed].every((letter) => face.has(letter))) continue;
      // Fraktur sets foreign words in roman type.
      const emphasis = genre === "fraktur" ? this.pick(random, "modern").face : this.load(random.pick(faces).name);
      return { genre, face, emphasis };
    }
  }

  /** The first face of each family in a genre. */
  plainFaces(genre: Genre): Face[] {
    return this.families.filter((family) => family.genre === genre).map(({ faces }) => this.load(faces[0].name));
  }

  private load(name: string): Face {
    const face = this.loaded.get(name) ?? new Face(readFileSync(join(PREPARED, "faces", name)));
    this.loaded.set(name, face);
    return face;
  }
}
