import { heightAt } from "../lines/baseline.ts";
import type { ReadLine, ReadWord } from "../recognise/read-line.ts";
import { overlap } from "../regions/boxes.ts";

/** In x-heights: the widest space within a line, and within a word. */
const WIDEST_SPACE = 2;
const WIDEST_JOIN = 0.22;

function isPartOf(piece: ReadLine, line: ReadLine): boolean {
  const x = (piece.left + piece.right) / 2;
  return (
    piece.turn === line.turn &&
    overlap(piece.left, piece.right, line.left, line.right) > -WIDEST_SPACE * line.xHeight &&
    Math.abs(heightAt(piece.baseline, x) - heightAt(line.baseline, x)) < 0.5 * line.xHeight &&
    Math.abs(Math.log(piece.xHeight / line.xHeight)) < 0.5
  );
}

function joined(first: ReadWord, second: ReadWord): ReadWord {
  return {
    text: first.text + second.text,
    confidence: first.confidence * second.confidence,
    errors: first.errors + second.errors,
    left: first.left,
    right: second.right,
    ascent: Math.max(first.ascent, second.ascent),
    descent: Math.max(first.descent, second.descent),
  };
}

function merged(line: ReadLine, piece: ReadLine): ReadLine {
  const words: ReadWord[] = [];
  const all = [...line.words, ...piece.words].sort((a, b) => a.left - b.left);
  for (const [i, word] of all.entries()) {
    const isSeam = i > 0 && piece.words.includes(word) !== piece.words.includes(all[i - 1]);
    const isOneWord = isSeam && (word.left - all[i - 1].right < WIDEST_JOIN * line.xHeight || /^[.,]$/.test(word.text));
    words.push(isOneWord ? joined(words.splice(-1)[0], word) : word);
  }
  const [left, right] = [Math.min(line.left, piece.left), Math.max(line.right, piece.right)];
  const longer = piece.right - piece.left > line.right - line.left ? piece : line;
  return { ...longer, initial: line.initial, left, right, words, text: words.map((word) => word.text).join(" ") };
}

/** Adds lines that were read late. Words that were missed within a line, or at its ends, go back to their places. */
export function splice(lines: ReadLine[], pieces: ReadLine[]): ReadLine[] {
  const all = [...lines];
  for (const piece of pieces) {
    const at = all.findIndex((line) => isPartOf(piece, line));
    if (at < 0) all.push(piece);
    else all[at] = merged(all[at], piece);
  }
  return all;
}
