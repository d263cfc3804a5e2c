import { Random } from "../../../numeric/random.ts";
import { wordList } from "../../train/slices.ts";
import { charactersBySize, starts, sweep } from "./characters.ts";
import { decoders } from "./decoders.ts";
import { packagedFaces, renderGlyph, type Table, TEXT } from "./material.ts";
import { wordCorrection, wordsBySize } from "./words.ts";

export interface ExperimentOptions {
  /** Rendered glyphs for each letter, at least 10. The paper has about 100. */
  samples?: number;
  seed?: number;
  /** Use a to z. The paper's 26 letters are capitals. */
  smallLetters?: boolean;
}

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
/** The size of HandReco's longer list. */
const DICTIONARY = 151;

/** Repeats the second paper's experiments, and gives each table as it is finished. */
export function* runExperiments({ samples = 100, seed = 1, smallLetters }: ExperimentOptions = {}): Generator<Table> {
  const random = new Random(seed);
  const inCase = (text: string): string => (smallLetters ? text : text.toUpperCase());
  const faces = packagedFaces();
  const glyphs = new Map(
    [...inCase(LETTERS)].map((letter) => [
      letter,
      Array.from({ length: samples }, (_, i) => renderGlyph(letter, faces[i % faces.length], random)),
    ]),
  );
  const dictionary = wordList([TEXT], LETTERS)
    .filter((word) => word.length >= 3)
    .slice(0, DICTIONARY)
    .map(inCase);
  yield starts(glyphs, random);
  yield sweep(glyphs, "literal", random);
  yield sweep(glyphs, "improved", random);
  yield charactersBySize(glyphs, random);
  yield wordsBySize(dictionary, inCase(LETTERS), samples, random);
  yield wordCorrection(glyphs, dictionary, random);
  yield decoders(TEXT, Math.ceil(1.2 * samples), random);
}
