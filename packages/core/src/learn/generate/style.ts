import type { GreyImage } from "../../image/grey.ts";
import type { Random } from "../../numeric/random.ts";
import type { Impression } from "../render/degrade.ts";
import type { Face } from "../render/face.ts";
import type { Colour, Plate } from "./canvas.ts";

/** What pages are generated from. */
export interface Material {
  faces: Face[];
  /** Running text, word by word. Each page takes one of them. */
  texts: string[][];
  /** Faces for scripts that Galley cannot read, each with the letters to make words of. */
  foreign?: { face: Face; letters: string }[];
  /** Pictures with no writing in them. */
  photographs?: GreyImage[];
}

/** The house style of one page. */
export interface Style {
  material: Material;
  random: Random;
  face: Face;
  xHeight: number;
  leading: number;
  ink: Colour;
  paper: Colour;
  impression: Impression;
  /** The next words of the page's text. */
  words: (count: number) => string;
}

/** Plates of one size, to be printed in order at one place. */
export type Element = (style: Style, width: number) => Plate[];
