/** The three decoders as the paper sets them up: one fixed-width font, a grid of cells, one template a character. */

import { decode } from "../../../hmm/decoders.ts";
import type { Random } from "../../../numeric/random.ts";
import { CELL, type Cell, PAPER_ALPHABET } from "../../../recognise/glyphs/cells/cell.ts";
import { cellScorer, templateOf } from "../../../recognise/glyphs/cells/templates.ts";
import { chainOf, countLetterPairs } from "../../../recognise/glyphs/letter-pairs.ts";
import { likelihoods } from "../../../recognise/glyphs/read.ts";
import { DECODERS } from "../../../settings.ts";
import { blankSheet, stamp } from "../../render/sheet.ts";
import { packagedFace, percent, type Table } from "./material.ts";

/** Per cent of the pixels, flipped at random. */
const NOISES = [10, 25, 30, 35, 40];
const [BASELINE, X_HEIGHT] = [18, 11];
const EXAMPLE_LENGTH = 30;

/** The letter pairs come from four fifths of the text, and the examples from the rest. */
export function decoders(text: string, examples: number, random: Random): Table {
  const face = packagedFace("courier-prime");
  const print = (character: string, noise: number): Cell => {
    const sheet = blankSheet(CELL.width, CELL.height);
    stamp(sheet, face.glyph(character, X_HEIGHT), 2, BASELINE);
    return Uint16Array.from(sheet.ink.keys()).filter((pixel) => sheet.ink[pixel] > 0.4 !== random.chance(noise / 100));
  };
  const templates = [...PAPER_ALPHABET].map((character, label) => templateOf(label, [print(character, 0)]));
  const score = cellScorer(templates, PAPER_ALPHABET.length);
  const plain = [...text.replace(/\s+/g, " ")].filter((character) => PAPER_ALPHABET.includes(character)).join("");
  const cut = Math.floor(0.8 * plain.length);
  const chain = chainOf(countLetterPairs(plain.slice(0, cut).split(/(?<=[.!?]) /), PAPER_ALPHABET));
  const rows = NOISES.map((noise) => {
    const right = DECODERS.map(() => 0);
    for (let example = 0; example < examples; example++) {
      const from = random.integer(cut, plain.length - EXAMPLE_LENGTH);
      const line = plain.slice(from, from + EXAMPLE_LENGTH);
      const cells = [...line].map((character) => likelihoods(score(print(character, noise))));
      DECODERS.forEach((decoder, i) => {
        const read = decode(decoder, chain, line.length, (step, state) => cells[step][state]);
        right[i] += read.filter(({ state }, step) => PAPER_ALPHABET[state] === line[step]).length;
      });
    }
    return [noise, ...right.map((count) => percent(count, examples * EXAMPLE_LENGTH))];
  });
  return {
    name: "decoders",
    title: `Characters right (%) by decoder, ${examples} lines of cells`,
    columns: ["pixels flipped, %", ...DECODERS],
    rows,
    plot: true,
  };
}
