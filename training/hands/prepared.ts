/** What prepare.ts leaves for stream.ts. */
import type { StripGeometry } from "#core/recognise/network/strip";

/** Ascenders and descenders reach much farther in handwriting than in print. */
export const HAND_STRIP: StripGeometry = { height: 48, baseline: 30, xHeight: 12, stretch: 0.9, frameWidth: 4 };

const ACCENTED = "àáâäçèéêëìíîïñòóôöùúûüÿœæ";
export const HAND_ALPHABET: string = [
  " 0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
  ".,;:!?'\"-()/&*%+=$£§°«»¿¡_½",
  `ß${ACCENTED}ÀÄÇÈÉÊÑÖÜ`,
].join("");

export const LANGUAGES = ["en", "fr", "de", "es", "it"] as const;
export type Language = (typeof LANGUAGES)[number];

/** Tiles lie end to end in rows, on sheets of this size. */
export const SHEET = { width: 2560, rows: 24 } as const;

export interface StoredLine {
  row: number;
  left: number;
  width: number;
  text: string;
  writer: string;
  heldOut: boolean;
  printed: boolean;
}

/** `sheets.bin` holds the sheets as WebP files, end to end. */
export interface StoredSheet {
  bytes: number;
  lines: StoredLine[];
}

export type Genre = "joined" | "unjoined" | "print";

/** A letter as the path of a pen, in x-heights from its origin on the baseline; y grows downward. */
export interface PenGlyph {
  /** x, y and the stroke's half width, for each point. */
  points: Float32Array;
  advance: number;
}

export interface PenFace {
  name: string;
  genre: Genre;
  glyphs: Map<string, PenGlyph>;
}
