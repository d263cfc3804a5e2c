import { chainOf, type LetterPairs } from "../glyphs/letter-pairs.ts";
import { type Preparation, prepareLine } from "../glyphs/prepare.ts";
import { asReading, type GlyphReader, readGlyphs } from "../glyphs/read.ts";
import type { Models } from "../models/load.ts";
import { unpack } from "../models/packed.ts";
import type { Decoder, Reread } from "../recognisers.ts";
import { cellOf } from "./cell.ts";
import { cellScorer, type Template } from "./templates.ts";

export const CELLS_PART = "cells.bin";

export interface CellsModel {
  alphabet: string;
  preparation: Preparation;
  letterPairs: LetterPairs;
  templates: Template[];
}

function cellsReader({ alphabet, preparation, letterPairs, templates }: CellsModel): GlyphReader {
  const score = cellScorer(templates, alphabet.length);
  return {
    alphabet,
    preparation,
    chain: chainOf(letterPairs),
    pieceCost: 1,
    score: (ink, piece) => score(cellOf(ink, piece)),
  };
}

export function openCells(models: Models, decoder: Decoder): Reread {
  const reader = cellsReader(unpack(models.part(CELLS_PART)));
  return (image, _, reading) =>
    asReading(readGlyphs(prepareLine(image, reading.path, reader.preparation), reader, decoder), reading);
}
