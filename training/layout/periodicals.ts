/** Generated pages of newspapers and magazines. */
import type { Rect } from "#core/regions/boxes";
import { X } from "./box-sheet.ts";
import type { Compositor } from "./compositor.ts";
import type { Setter } from "./page-parts.ts";
import { columnsOf, picture } from "./page-parts.ts";

/** An article in columns, with its headline, pictures and quotations. */
function story(c: Compositor, columns: Rect[], isRuled: boolean, headlineSize: number): void {
  const { sheet, random } = c;
  const area = { ...columns[0], right: columns[columns.length - 1].right };
  let { top } = area;
  const hasRoom = (): boolean => area.bottom - top > 30 * X;
  if (headlineSize > 0) {
    c.endStory();
    const align = random.pick([0, 0.5, 0.5]);
    const size = Math.min(headlineSize, (area.right - area.left) / 13, (area.bottom - top) / 9);
    const most = Math.max(2, Math.floor((area.right - area.left) / (5 * size)));
    const text = random.chance(0.5) ? c.title(Math.ceil(most / 2), most + 1) : c.titleFilling(area, size);
    top = c.block("heading", text, area, top, size, align) + random.between(0.5, 3) * X;
    for (let decks = random.pick([0, 0, 1, 2]); decks > 0 && hasRoom(); decks--)
      top = c.block("heading", c.title(2, 7), area, top, X * random.between(1, 1.5), align) + random.between(1, 3) * X;
  }
  const obstacles: Rect[] = [];
  const height = area.bottom - top;
  if (height > 50 * X && random.chance(0.5)) {
    const first = random.integer(0, columns.length - 1);
    const last = random.integer(first, Math.max(first, columns.length - 1 - Number(first === 0 && columns.length > 2)));
    const depth = random.between(0.2, 0.45) * height;
    const y = top + random.pick([0, random.between(0.15, 0.35) * height, height - depth - 6 * X]);
    const inset = last > first && random.chance(0.45) ? 0.45 * (columns[0].right - columns[0].left) : 0;
    const box = { left: columns[first].left + inset, right: columns[last].right - inset, top: y, bottom: y + depth };
    const quotation = (): Rect => ({
      ...box,
      bottom: c.block("caption", c.sentence(16), box, y + 2 * X, X * random.between(1, 1.8), 0.5) + 2 * X,
    });
    obstacles.push(inset && random.chance(0.4) ? quotation() : picture(c, box));
  }
  for (const [i, column] of columns.entries()) {
    const isShort = i > 0 && i === columns.length - 1 && random.chance(0.2);
    c.fill({ ...column, top, bottom: area.bottom - (isShort ? random.between(0, 0.9) * height : 0) }, 0.15, obstacles);
    const x = (column.left + (columns[i - 1]?.right ?? 0)) / 2;
    if (isRuled && i > 0 && obstacles.length === 0) sheet.rule(x, top, x, area.bottom);
  }
}

/** Divides the columns among articles, side by side or one over another. */
function articles(c: Compositor, columns: Rect[], isRuled: boolean, usualSize: number, depth = 0): void {
  const { sheet, random } = c;
  const { top, bottom } = columns[0];
  const [isWide, isTall] = [columns.length > 1, bottom - top > 70 * X];
  if (isWide && random.chance(columns.length > 3 && depth > 0 ? 0.7 : depth > 0 ? 0.4 : 0.25)) {
    const at = random.integer(1, columns.length - 1);
    const x = (columns[at - 1].right + columns[at].left) / 2;
    if (isRuled) sheet.rule(x, top + random.pick([0, 0, 6 * X]), x, bottom);
    for (const part of [columns.slice(0, at), columns.slice(at)]) articles(c, part, isRuled, usualSize, depth + 1);
  } else if (isWide && isTall && depth === 0 && random.chance(0.3)) {
    // A serial at the foot of the page runs under all the columns, with its title in the first.
    const y = top + random.between(0.55, 0.8) * (bottom - top);
    story(
      c,
      columns.map((column) => ({ ...column, bottom: y - X })),
      isRuled,
      0,
    );
    sheet.rule(
      columns[0].left,
      y,
      columns[columns.length - 1].right - random.pick([0, 0, 0.5]) * (columns[0].right - columns[0].left),
      0,
    );
    c.endStory();
    for (const [i, column] of columns.entries()) {
      const below = i > 0 ? y + X : c.block("heading", c.title(1, 2), column, y + 2 * X, 1.4 * X, 0.5) + X;
      c.fill({ ...column, top: below }, 0.1);
    }
  } else if (isTall && random.chance(bottom - top > 150 * X ? 0.7 : 0.25)) {
    const y = top + random.between(0.3, 0.7) * (bottom - top);
    articles(
      c,
      columns.map((column) => ({ ...column, bottom: y - X })),
      isRuled,
      usualSize,
      depth + 1,
    );
    const [left, right] = [columns[0].left, columns[columns.length - 1].right];
    // A worn rule is found only in part.
    const worn = (): number => random.pick([0, 0, random.between(0, 0.4)]) * (right - left);
    if (random.chance(0.8)) sheet.rule(left + worn(), y, right - worn(), 0);
    articles(
      c,
      columns.map((column) => ({ ...column, top: y + 1.5 * X })),
      isRuled,
      usualSize,
      depth + 2,
    );
  } else {
    story(
      c,
      columns,
      isRuled,
      depth < 2 && random.chance(0.35) && top < 20 * X
        ? 0
        : random.pick([usualSize, usualSize, X * random.between(1.2, 5)]),
    );
  }
}

export const periodical: Setter = (c, page) => {
  const { sheet, random } = c;
  const area = { ...page };
  if (page.right - page.left > 120 * X && random.chance(0.35)) {
    const size = X * random.between(4, 7);
    sheet.begin("header");
    sheet.aligned(`${c.title(1, 1)} ${c.title(1, 2)}`, page, page.top + 2 * size, size, 0.5, true);
    area.top += 3.5 * size;
    sheet.rule(page.left, area.top - X, page.right, 0);
  }
  const count = Math.max(2, Math.round((area.right - area.left) / (random.between(30, 48) * X)));
  articles(
    c,
    columnsOf(area, count, random.between(1.2, 4.5) * X),
    random.chance(count > 3 ? 0.7 : 0.4),
    X * random.between(1.4, 3),
  );
};
