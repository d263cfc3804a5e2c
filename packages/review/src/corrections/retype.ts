import { encloseBoxes } from "@galley/core/blocks";
import type { Box, Line, PageReading, Word } from "@galley/core/result";
import diff from "fast-diff";
import { rotationOf, textOf, withWords } from "./shapes.ts";

type Rotation = PageReading["rotation"];

/** A word's box cut evenly into its characters, in reading direction. */
function cellsOf({ text, box: [x, y, width, height] }: Word, rotation: Rotation): Box[] {
  const { length } = text;
  const cells = Array.from({ length }, (_, i): Box => {
    return rotation % 180 === 0
      ? [x + (width * i) / length, y, width / length, height]
      : [x, y + (height * i) / length, width, height / length];
  });
  return rotation === 90 || rotation === 180 ? cells.reverse() : cells;
}

/** For each character of `text`, the stretch of `read` that it stands for, which is empty if it is wholly new. */
function align(read: string, text: string): [from: number, to: number][] {
  const stretches: [number, number][] = [];
  let [at, replaced] = [0, 0];
  for (const [kind, { length }] of diff(read, text, undefined, true)) {
    if (kind === diff.INSERT) {
      const [start, step] = [at - replaced, replaced / length];
      for (let i = 0; i < length; i++)
        stretches.push([Math.floor(start + i * step), Math.ceil(start + (i + 1) * step)]);
    } else {
      if (kind === diff.EQUAL) for (let i = at; i < at + length; i++) stretches.push([i, i + 1]);
      at += length;
    }
    replaced = kind === diff.DELETE ? length : 0;
  }
  return stretches;
}

function whole([x, y, width, height]: Box): Box {
  const [left, top] = [Math.round(x), Math.round(y)];
  return [left, top, Math.max(1, Math.round(x + width) - left), Math.max(1, Math.round(y + height) - top)];
}

/**
 * The line with other text. Each new word lies where the characters that it replaces did.
 * @param isSure Whether the words that stay as they were are vouched for too. Otherwise they keep their confidence.
 */
export function retype<T extends Line>(line: T, text: string, isSure = false): T {
  const rotation = rotationOf(line);
  const read = line.words.length ? line.words : [{ text, box: line.box, confidence: 1 }];
  const cells = read.flatMap((word) => [...cellsOf(word, rotation), undefined]);
  const owners = read.flatMap((word) => [...Array<Word>(word.text.length).fill(word), undefined]);
  const stretches = align(textOf(read), text);
  const words = [...text.matchAll(/\S+/g)].map(({ 0: word, index }): Word => {
    const [from, to] = [stretches[index][0], stretches[index + word.length - 1][1]];
    const same = owners.slice(from, to).find((owner) => owner?.text === word);
    if (same) return isSure ? { text: word, box: same.box, confidence: 1 } : same;
    const covered = cells.slice(from, to).filter((cell) => cell !== undefined);
    const beside = cells.slice(0, from + 1).findLast(Boolean) ?? line.box;
    return { text: word, box: whole(covered.length ? encloseBoxes(covered) : beside), confidence: 1 };
  });
  return withWords(line, words);
}

/** Shares a line's box among its words by their length, where no reading says where they lie. */
export function spread<T extends Line>(line: T): T {
  const placed = retype<Line>({ ...line, words: [] }, line.text).words;
  return { ...line, words: line.words.map((word, i) => ({ ...word, box: placed[i]?.box ?? line.box })) };
}
