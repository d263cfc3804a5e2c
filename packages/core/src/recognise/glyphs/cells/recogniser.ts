import type { Models } from "../../../models/load.ts";
import { unpack } from "../../../models/packed.ts";
import type { Decoder } from "../../../settings.ts";
import type { Reread } from "../../reread.ts";
import { chainOf, type LetterPairs } from "../letter-pairs.ts";
import { type Preparation, prepareLine } from "../prepare.ts";
import { asReading, type GlyphReader, readGlyphs } from "../read.ts";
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
