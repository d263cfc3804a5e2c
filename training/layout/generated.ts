/** Pages of the kinds that the real layouts lack, set as boxes. */
import type { Random } from "#core/numeric/random";
import { annotated, bookBody, quoted } from "./books.ts";
import { BoxSheet, X } from "./box-sheet.ts";
import { Compositor } from "./compositor.ts";
import { display, form, letter, looseForm, shortLines, tables } from "./documents.ts";
import type { LabelledPage } from "./labelled.ts";
import type { Setter } from "./page-parts.ts";
import { furnished, sliver } from "./page-parts.ts";
import { periodical } from "./periodicals.ts";

/** Each kind's share of the pages, and the least and greatest width and height of its text in x-heights. */
const KINDS: { name: string; weight: number; set: Setter; width: [number, number]; height: [number, number] }[] = [
  { name: "book", weight: 30, set: bookBody, width: [38, 85], height: [65, 130] },
  { name: "book", weight: 9, set: annotated, width: [38, 70], height: [65, 130] },
  { name: "magazine", weight: 4, set: quoted, width: [70, 130], height: [55, 150] },
  { name: "magazine", weight: 18, set: periodical, width: [70, 140], height: [100, 190] },
  { name: "newspaper", weight: 6, set: periodical, width: [160, 280], height: [150, 330] },
  { name: "short lines", weight: 10, set: shortLines, width: [50, 110], height: [60, 130] },
  { name: "tables", weight: 25, set: tables, width: [50, 170], height: [70, 150] },
  { name: "form", weight: 10, set: looseForm, width: [70, 130], height: [70, 160] },
  { name: "form", weight: 4, set: form, width: [60, 120], height: [70, 140] },
  { name: "letter", weight: 5, set: letter, width: [70, 100], height: [100, 140] },
  { name: "display", weight: 3, set: display, width: [45, 80], height: [70, 120] },
];

/** @param paragraphs Running text in one language. */
export function generatedPage(random: Random, paragraphs: string[]): LabelledPage {
  const kind = random.weighted(KINDS);
  const sheet = new BoxSheet(random, { letter: 0.7, form: 0.4, tables: 0.15, book: 0.08 }[kind.name] ?? 0);
  const c = new Compositor(sheet, paragraphs);
  const [width, height] = [random.between(...kind.width) * X, random.between(...kind.height) * X];
  const isSpread = kind.name !== "newspaper" && width < height && random.chance(0.18);
  const margin = random.between(17, 28) * X;
  const area = { left: margin, right: margin + width, top: 16 * X, bottom: 16 * X + height };
  const areas = [area];
  if (isSpread) areas.push({ ...area, left: area.right + 1.7 * margin, right: area.right + 1.7 * margin + width });
  const pageWidth = areas[areas.length - 1].right + margin;
  const isBare = random.chance(["letter", "display", "form", "tables"].includes(kind.name) ? 0.6 : 0.1);
  const hasBanner = isSpread && kind.name === "magazine" && random.chance(0.4);
  for (const [i, own] of areas.entries()) {
    const set = i > 0 && random.chance(0.25) ? random.pick([display, bookBody]) : kind.set;
    if (hasBanner) set(c, { ...own, bottom: own.bottom - 16 * X });
    else if (isBare) set(c, own);
    else furnished(c, own, set);
  }
  if (hasBanner) {
    // A title that runs across both pages, under their columns.
    const size = X * random.between(2.5, 5);
    sheet.begin("heading");
    sheet.aligned(c.phrase(1, 2), { ...area, right: area.right + 0.5 * margin }, area.bottom - 4 * X, size, 1);
    sheet.line(c.phrase(2, 3), areas[1].left - 0.5 * margin, area.bottom - 4 * X, size);
  }
  if (!isSpread && kind.name === "book" && random.chance(0.12)) sliver(c, area, random.chance(0.5), pageWidth);
  return sheet.finish("generated", kind.name, pageWidth, area.bottom + random.between(10, 25) * X);
}
