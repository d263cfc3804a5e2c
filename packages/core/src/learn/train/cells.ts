import type { Random } from "../../numeric/random.ts";
import { cellOf } from "../../recognise/glyphs/cells/cell.ts";
import type { CellsModel } from "../../recognise/glyphs/cells/recogniser.ts";
import { learnTemplates } from "../../recognise/glyphs/cells/templates.ts";
import { countLetterPairs } from "../../recognise/glyphs/letter-pairs.ts";
import { JUNK } from "../../recognise/glyphs/read.ts";
import type { Harvest } from "./harvest.ts";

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
