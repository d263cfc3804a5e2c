/** A page as one list of what can be chosen, and where the doubts are in it. */
import type { Box, Word } from "@galley/core/result";
import { isDoubtful } from "@galley/review/scale";
import type { Field, ShownBlock, ShownPage } from "../server/sheet.ts";
import { fieldId } from "./draft.ts";

/** A line, a cell, or a block that has neither. A line that is not saved yet has no block. */
export interface Item {
  id: string;
  label: string;
  box: Box;
  block?: ShownBlock;
  field?: Field;
  /** A line's, from 1. */
  number?: number;
}

export type Span = [start: number, end: number];

export const bearsText = (block?: ShownBlock): boolean => block?.type !== "picture" && block?.type !== "separator";

export function itemsOf({ blocks }: ShownPage): Item[] {
  let lines = 0;
  return blocks.flatMap((block): Item[] => {
    if (block.fields.length === 0)
      return [{ id: `block ${block.box}`, label: `The ${block.type}`, box: block.box, block }];
    return block.fields.map((field) => {
      const { box, cell } = field;
      const number = cell ? undefined : ++lines;
      const label = cell ? `Row ${cell.row + 1}, column ${cell.column + 1}` : `Line ${number}`;
      return { id: fieldId(box, Boolean(cell)), label, box, block, field, number };
    });
  });
}

/** The words of a text with where they lie, each with the word that was read there if it has not been retyped. */
export function wordsIn(text: string, read: Word[] = []): { span: Span; word?: Word }[] {
  const typed = [...text.matchAll(/\S+/g)];
  const left = [...read];
  return typed.map(({ 0: spelling, index }, i) => {
    const at = typed.length === read.length ? -1 : left.findIndex((word) => word.text === spelling);
    const word = at >= 0 ? left.splice(at, 1)[0] : read[i];
    return { span: [index, index + spelling.length], word: word?.text === spelling ? word : undefined };
  });
}

export function doubtsIn(text: string, field?: Field): Span[] {
  return wordsIn(text, field?.words).flatMap(({ span, word }) => (word && isDoubtful(word) ? [span] : []));
}
