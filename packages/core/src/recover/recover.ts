/**
 * The second reading. The first assumes one size, one ink and one direction for the whole page, which is what makes it
 * fast. Each patch of writing that it leaves is read here with a size, contrast, polarity and direction of its own.
 */
import { inkOf, type Patch } from "../audit/audit.ts";
import { sum } from "../numeric/statistics.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import { areaOf, enclose, overlap, sharedArea } from "../regions/boxes.ts";
import { type Recovery, readPatch, WORTH_READING } from "./read-patch.ts";
import { splice } from "./splice.ts";

/** Characters. A page with fewer has time to seek a title among the ornaments of its largest patches. */
const LITTLE_TEXT = 40;
const MOST_ORNAMENTS = 2;
const WORD_OR_TWO = 8;
/**
 * Patches of a size are given up when so many more have read as nothing than as text: they are in a hand or another
 * script.
 */
const PATIENCE = 4;
/** The same for all of a page's patches. */
const PAGE_PATIENCE = 16;

/**
 * Some are worth a reading at longer odds: long ones, since pale ink looks much like show-through, and letter-high
 * ones in a row of words.
 */
function isPromising({ writing, characters, features }: Patch): boolean {
  const isInRow = features.wordsInRow > 0 && !features.isFaint && features.relativeHeight > 0 && features.byWord === 0;
  return writing >= (isInRow ? WORTH_READING / 8 : WORTH_READING) || writing * characters >= 1.5;
}

function isLineShaped({ left, top, right, bottom, features }: Patch): boolean {
  return (
    right - left > 5 * (bottom - top) && features.relativeHeight > 0.3 && !features.isFaint && features.margin > 0.5
  );
}

/** A sideways line comes in pieces, which read better together. */
function gatherSideways(patches: Patch[]): Patch[] {
  const rest = new Set(patches);
  const gathered: Patch[] = [];
  for (const seed of patches) {
    const width = seed.right - seed.left;
    if (seed.bottom - seed.top < 3 * width || !rest.delete(seed)) continue;
    let block = seed;
    const isNext = (patch: Patch): boolean =>
      patch.right - patch.left < 6 * width &&
      Math.abs(patch.ground - seed.ground) < 30 &&
      overlap(block.left, block.right, patch.left, patch.right) > 0.3 * Math.min(width, patch.right - patch.left) &&
      overlap(block.top, block.bottom, patch.top, patch.bottom) > -width;
    for (let next = [...rest].find(isNext); next; next = [...rest].find(isNext)) {
      block = { ...block, ...enclose([block, next]), characters: block.characters + next.characters };
      rest.delete(next);
    }
    gathered.push(block);
  }
  return [...gathered, ...rest];
}

/**
 * The page's lines, with what can be read of the patches that the firm ones leave.
 * @param provisional Short lines, which give way if their ink proves to be part of something longer.
 */
export async function recover(
  firm: ReadLine[],
  provisional: ReadLine[],
  patches: Patch[],
  recovery: Recovery,
): Promise<ReadLine[]> {
  const { page } = recovery;
  const held = provisional.map((line) => enclose(inkOf(line, page)));
  const isHeld = (patch: Patch): boolean =>
    held.some((box) => sharedArea(box, patch) > 0.35 * Math.max(areaOf(patch), areaOf(box) / 3));
  const promise = ({ writing, characters }: Patch): number => writing * Math.min(10, 2 + characters);
  let wanted = gatherSideways(patches.filter(isPromising))
    .filter((patch) => !isHeld(patch))
    .sort((a, b) => promise(b) - promise(a));
  if (sum(firm.map(({ text }) => text.length)) < LITTLE_TEXT) {
    // A page of pin-printer dots looks like a screen, but its patches have the shape of lines.
    const rows = patches.filter((patch) => patch.writing < WORTH_READING && isLineShaped(patch));
    wanted = wanted.filter((patch) => !rows.includes(patch));
    wanted.push(...rows.map((patch) => ({ ...patch, writing: 2 * WORTH_READING, characters: 0 })));
    const ornaments = patches.filter(
      (patch) =>
        !isPromising(patch) && !isLineShaped(patch) && patch.picture > 0.5 && areaOf(patch) < 0.2 * page.data.length,
    );
    wanted.push(...ornaments.sort((a, b) => b.blocks - a.blocks).slice(0, MOST_ORNAMENTS));
  }
  if (wanted.length === 0) return [...firm, ...provisional];
  const read = firm.flatMap((line) => inkOf(line, page));
  const found: ReadLine[] = [];
  const replaced = new Set<number>();
  const failures = new Map<number, number>();
  let patience = PAGE_PATIENCE;
  for (const patch of wanted) {
    const size = Math.round(Math.log2(patch.bottom - patch.top));
    if ((failures.get(size) ?? 0) >= PATIENCE) continue;
    const more = await readPatch(patch, firm, read, recovery);
    const ink = more.flatMap((line) => inkOf(line, page));
    found.push(...more);
    read.push(...ink);
    for (const [i, box] of held.entries())
      if (ink.some((word) => sharedArea(word, box) > 0.3 * Math.min(areaOf(box), areaOf(word)))) replaced.add(i);
    const isRead = sum(more.map(({ text }) => text.length)) > Math.min(WORD_OR_TWO, 0.4 * patch.characters);
    // A speck says little of the patches of its size.
    const failure = isRead ? -1 : Math.min(1, 0.25 + Math.max(patch.characters / 6, patch.blocks / 200));
    failures.set(size, (failures.get(size) ?? 0) + failure);
    patience -= failure;
    if (patience <= 0) break;
  }
  return splice([...firm, ...provisional.filter((_, i) => !replaced.has(i))], found);
}
