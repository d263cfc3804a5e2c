import type { Harvest } from "../glyphs/harvest.ts";
import { countLetterPairs } from "../glyphs/letter-pairs.ts";
import { JUNK } from "../glyphs/read.ts";
import type { Random } from "../numeric/random.ts";
import { cellOf } from "./cell.ts";
import type { CellsModel } from "./recogniser.ts";
import { learnTemplates } from "./templates.ts";

const MOST_TEMPLATES = 16;
const MOST_JUNK_TEMPLATES = 100;

/** @param text Lines that give the start, prior and letter-pair probabilities. */
export function trainCells({ samples, preparation }: Harvest, text: string[], random: Random): CellsModel {
  const alphabet = [...samples.keys()].join("");
  const templates = [...samples.values()].flatMap((own, label) => {
    const cells = own.map(({ ink, piece }) => cellOf(ink, piece));
    return learnTemplates(label, cells, label === JUNK ? MOST_JUNK_TEMPLATES : MOST_TEMPLATES, random);
  });
  return { alphabet, preparation, letterPairs: countLetterPairs(text, alphabet), templates };
}
