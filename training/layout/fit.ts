import { TEXT_TYPES } from "#core/arrange/block-types";
import type { StoredForest } from "#core/arrange/forest";
import { openLayoutModel } from "#core/arrange/model";
import { Random } from "#core/numeric/random";
import { Booster, Examples } from "./boost.ts";
import type { LabelledPage } from "./labelled.ts";
import { Lesson } from "./lessons.ts";

/** Learns each decision in the order that arranging takes them. */
export function fitLayoutModel(pages: LabelledPage[]): Record<string, StoredForest> {
  const forests: Record<string, StoredForest> = {};
  const model = openLayoutModel(forests);
  const random = new Random(2);
  const lessons = pages.map((page) => new Lesson(page, random));
  const [joined, cells, stacked, tables, types, next] = Array.from({ length: 6 }, () => new Examples());

  for (const lesson of lessons) lesson.teachGaps(joined, cells);
  forests.joined = new Booster(joined).fit(1, { trees: 120, leaves: 32, rate: 0.2 });
  forests.cells = new Booster(cells).fit(1, { trees: 50, leaves: 20, rate: 0.25 });

  for (const lesson of lessons) lesson.teachStacks(stacked, model);
  forests.stacked = new Booster(stacked).fit(1, { trees: 90, leaves: 32, rate: 0.22 });

  for (const lesson of lessons) lesson.teachTables(tables, model);
  forests.table = new Booster(tables).fit(1, { trees: 50, leaves: 10, rate: 0.2 });

  for (const lesson of lessons) lesson.teachTypes(types, model);
  const typing = new Booster(types);
  for (const [label, type] of TEXT_TYPES.entries())
    forests[type] = typing.fit(label, { trees: label < 2 ? 70 : 40, leaves: 16, rate: 0.3 });

  for (const lesson of lessons) lesson.teachOrder(next, model);
  forests.next = new Booster(next).fit(1, { trees: 100, leaves: 28, rate: 0.2 });
  console.log(
    `examples: ${[joined, cells, stacked, tables, types, next].map((examples) => examples.rows.length).join(", ")}`,
  );
  return forests;
}
