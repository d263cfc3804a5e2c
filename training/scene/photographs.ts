/** A folder of photographs with word boxes, as in the ICDAR 2003 set: NAME.jpg beside NAME.gt.json. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openDocument } from "@galley/formats/decode";
import type { Rect } from "#core/regions/boxes";
import type { Box } from "#core/result";
import type { SceneImage } from "#core/scene/picture";

export interface TrueWord extends Rect {
  text: string;
  /** Each has the word's whole height, and touches its neighbours. */
  cells: Rect[];
}

export interface Example {
  words: TrueWord[];
  /** Photographs that may show one sign share a number. */
  family: number;
  load(): Promise<SceneImage>;
}

export interface Photograph extends Example {
  name: string;
  path: string;
  heldOut: boolean;
}

function rect([x, y, width, height]: Box): Rect {
  return { left: x, top: y, right: x + width, bottom: y + height };
}

/** Two photographs may show one sign when they share half of the shorter text, or three longer words. */
function maySharePlate(a: Set<string>, b: Set<string>): boolean {
  const letters = (words: Iterable<string>): number => [...words].join("").length;
  const shared = [...a].filter((word) => b.has(word));
  const isHalf = letters(shared) >= Math.max(3, Math.min(letters(a), letters(b)) / 2);
  return isHalf || shared.filter((word) => word.length > 4).length >= 3;
}

/** Lists the photographs. Those that may show one sign form a family, and every third family is held out. */
export function listPhotographs(folder: string): Photograph[] {
  const photographs = readdirSync(folder)
    .filter((name) => name.endsWith(".jpg"))
    .sort()
    .map((name): Photograph => {
      const labels: { words: { text: string; box: Box; chars: Box[] }[] } = JSON.parse(
        readFileSync(join(folder, name.replace(/jpg$/, "gt.json")), "utf8"),
      );
      const words = labels.words.map(({ text, box, chars }) => ({ text, ...rect(box), cells: chars.map(rect) }));
      const path = join(folder, name);
      return { name, path, words, family: 0, heldOut: false, load: () => decode(path) };
    });
  const texts = photographs.map(({ words }) => new Set(words.map((word) => word.text.toLowerCase())));
  const unplaced = new Set(photographs.keys());
  let families = 0;
  for (const first of unplaced) {
    const family = new Set([first]);
    for (const member of family) {
      unplaced.delete(member);
      photographs[member].family = families;
      photographs[member].heldOut = families % 3 === 2;
      for (const other of unplaced) if (maySharePlate(texts[member], texts[other])) family.add(other);
    }
    families++;
  }
  return photographs;
}

async function decode(path: string): Promise<SceneImage> {
  return (await (await openDocument(readFileSync(path))).photograph(1)).image;
}
