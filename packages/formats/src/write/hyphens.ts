import type { Line, Word } from "@galley/core/result";

export interface BrokenPart {
  part: 1 | 2;
  whole: string;
}

/** Finds the words that a hyphen breaks across lines, given a page's lines in reading order. */
export function brokenWords(lines: Line[]): Map<Word, BrokenPart> {
  const parts = new Map<Word, BrokenPart>();
  for (const [i, line] of lines.entries()) {
    const first = line.words.at(-1);
    const second = lines[i + 1]?.words[0];
    if (!first || !second || parts.has(first) || !/\p{L}-$/u.test(first.text)) continue;
    // A capital in another block is more likely a heading or a footnote than the rest of the word.
    if (!(lines[i + 1].block === line.block ? /^\p{L}/u : /^\p{Ll}/u).test(second.text)) continue;
    // Anglo-Saxon keeps its hyphen.
    const isCompound = /\p{Ll}-$/u.test(first.text) && /^\p{Lu}/u.test(second.text);
    const whole = (isCompound ? first.text : first.text.slice(0, -1)) + second.text;
    parts.set(first, { part: 1, whole }).set(second, { part: 2, whole });
  }
  return parts;
}
