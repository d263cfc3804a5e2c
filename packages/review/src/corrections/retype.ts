import type { Box, Line, PageReading, Word } from "@galley/core/result";
import { enclose } from "@galley/formats";
import diff from "fast-diff";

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

/** The line with other text. Each word lies where the characters that it replaces did. */
export function retype(line: Line, text: string, rotation: Rotation): Line {
  const cells = line.words.flatMap((word) => [...cellsOf(word, rotation), undefined]);
  const stretches = align(line.words.map((word) => word.text).join(" "), text);
  const words = [...text.matchAll(/\S+/g)].map(({ 0: word, index }): Word => {
    const [from, to] = [stretches[index][0], stretches[index + word.length - 1][1]];
    const covered = cells.slice(from, to).filter((cell) => cell !== undefined);
    const beside = cells.slice(0, from + 1).findLast(Boolean) ?? line.box;
    return { text: word, box: whole(covered.length ? enclose(covered) : beside), confidence: 1 };
  });
  return { ...line, text, confidence: 1, words };
}
