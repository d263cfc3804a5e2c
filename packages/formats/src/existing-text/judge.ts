/** Whether a PDF's own text is to be believed. The evidence is Galley's reading of the same ink. */
import type { Line, Word } from "@galley/core/result";
import type { ExistingWord } from "../decode/scan.ts";
import { bare, isAlike } from "./compare.ts";

/** A word of the PDF's, with the line and the word that were read where it lies. */
export interface Located extends ExistingWord {
  on?: Line;
  rival?: Word;
}

/** Characters that stand for nothing, which is what a font without a map gives. */
const MEANINGLESS = /[\p{Cc}\p{Co}\p{Cn}\p{Cs}\ufffd]/u;
const SURE = 0.9;

export function groupedBy<T, K>(items: T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

function isSoundFont(words: Located[]): boolean {
  const count = (test: (word: Located) => unknown): number => words.filter(test).length;
  const agreed = count(({ text, rival }) => rival && isAlike(text, rival.text));
  // Signs and scripts that Galley does not know are read with little confidence, and so count against nothing.
  const refuted = count(
    ({ text, rival }) => rival && rival.confidence > SURE && rival.text.length > 2 && !isAlike(text, rival.text),
  );
  if (2 * count(({ text, unmapped }) => unmapped || MEANINGLESS.test(text)) > words.length)
    return 2 * agreed > words.length;
  return refuted <= Math.max(agreed, 0.3 * words.length);
}

/** The visible words whose fonts map to what they show. */
export function soundWords(visible: Located[]): Located[] {
  const sound = new Set(
    [...groupedBy(visible, ({ font }) => font)].flatMap(([font, words]) => (isSoundFont(words) ? [font] : [])),
  );
  return visible.filter(({ font, text }) => sound.has(font) && !MEANINGLESS.test(text));
}

/** The items whose words the other list lacks. */
function unmatched<T extends { text: string }>(items: T[], others: { text: string }[]): T[] {
  const left = groupedBy(others, ({ text }) => bare(text));
  return items.filter(({ text }) => bare(text) && !left.get(bare(text))?.pop());
}

/**
 * Whether a hidden layer has at least as many right words as the reading, among those on which they differ. A word
 * in the dictionary counts as right. One of Galley's outside it counts by its confidence, and the layer's words there
 * share what doubt is left. Lines are compared, since a layer's words often stand well off their ink.
 */
export function isLayerBetter(layer: Located[], isKnown: (word: string) => boolean): boolean {
  let lead = 0;
  for (const [line, words] of groupedBy(layer, ({ on }) => on)) {
    const [theirs, ours] = [unmatched(words, line?.words ?? []), unmatched(line?.words ?? [], words)];
    const isListed = ({ text }: { text: string }): boolean => bare(text).length > 2 && isKnown(bare(text));
    const right = ours.map((word) => (isListed(word) ? Math.max(word.confidence, 0.5) : word.confidence));
    const doubt = line ? 1 - right.reduce((sum, chance) => sum + chance, 0) / Math.max(1, right.length) : 1;
    for (const word of theirs) {
      const isWordLike = /^(\p{L}\p{M}*){2,}$|^\p{N}+$/u.test(bare(word.text)) && !/\p{Ll}\p{Lu}/u.test(word.text);
      if (isListed(word)) lead += 1;
      else if (isWordLike && !MEANINGLESS.test(word.text)) lead += doubt / 2;
    }
    // Words that the layer lacks altogether are added to it, and so are no reason to replace it.
    if (theirs.length > 0) for (const chance of right) lead -= chance;
  }
  return lead >= 0;
}
