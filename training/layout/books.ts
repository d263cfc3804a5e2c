/** Generated pages of books. */
import type { Rect } from "#core/regions/boxes";
import { X } from "./box-sheet.ts";
import { type Compositor, capitalised } from "./compositor.ts";
import type { Setter } from "./page-parts.ts";
import { columnsOf, picture } from "./page-parts.ts";

function footnotes(c: Compositor, area: Rect, top: number): void {
  const { sheet, random } = c;
  let y = top + random.between(0.7, 3) * X;
  if (random.chance(0.55)) sheet.rule(area.left, y, random.pick([area.right, area.left + 12 * X]), 0);
  const [size, indent] = [X * random.between(0.72, 0.97), random.pick([2, 2, -2, 0]) * X];
  const mark = random.pick([
    (i: number) => "*†‡§"[i % 4],
    (i: number) => `${i + 1}`,
    (i: number) => `${i + 1})`,
    (i: number) => `(${"abcde"[i % 5]})`,
    (i: number) => `${"*".repeat(1 + (i % 2))})`,
    () => "'",
  ]);
  // Notes are set closer than the text, whatever their size.
  c.closeness = Math.min(1, (random.between(0.7, 0.88) * X * c.leading) / (size * Math.min(c.leading, 3)));
  y += random.between(1, 3) * X;
  for (let i = 0; i === 0 || y + 5 * X < area.bottom; i++) {
    const most = Math.min(130, Math.ceil(((area.bottom - y) * (area.right - area.left)) / (14 * X * X)));
    const opening = random.chance(0.2) ? (i === 0 ? c.words[0] : c.phrase(1, 1)) : mark(i);
    y = c.block("footnote", `${opening} ${c.sentence(Math.max(3, most))}`, area, y, size, "justify", indent);
  }
  c.closeness = 1;
}

function marginalia(c: Compositor, area: Rect): void {
  const { random } = c;
  const [gap, width, size] = [
    random.between(0.2, random.pick([1, 3])) * X,
    random.between(7, 13) * X,
    X * random.between(0.55, 1),
  ];
  const isLeft = random.chance(0.5);
  const left = isLeft ? area.left - gap - width : area.right + gap;
  const align = isLeft ? random.pick([0, 1]) : 0;
  const isReference = random.chance(0.45);
  for (
    let y = area.top + random.between(0, 20) * X;
    y < area.bottom - 14 * X;
    y += random.between(2, isReference ? 50 : 30) * X
  ) {
    const text = isReference
      ? `${capitalised(random.pick(c.words).slice(0, 4))}. ${random.integer(1, 40)}.`
      : c.sentence(7);
    const line = Math.round((y - area.top) / (c.leading * X));
    y = c.block(
      "marginalia",
      text,
      { left, right: left + width },
      area.top + line * c.leading * X + 0.7 * c.leading * (X - size) + random.pick([0, 0, random.normal(0.5 * X)]),
      size,
      align,
    );
  }
}

export const bookBody: Setter = (c, area) => {
  const { random } = c;
  const height = area.bottom - area.top;
  const columns = area.right - area.left > 70 * X ? columnsOf(area, 2, random.between(1.5, 5) * X) : [area];
  let top = area.top;
  if (random.chance(0.2)) {
    top += random.pick([0, 15 * X]);
    for (let count = random.integer(1, 2); count > 0; count--)
      top = c.block("heading", c.title(1, 7), area, top, X * random.between(1, 2.4), 0.5) + random.between(1, 5) * X;
    c.endStory();
  }
  const obstacles: Rect[] = [];
  if (random.chance(0.2)) {
    const y = top + random.between(0, 0.4) * height;
    const right = area.left + random.pick([0.45, 1]) * (area.right - area.left);
    obstacles.push(picture(c, { left: area.left, right, top: y, bottom: y + random.between(0.15, 0.35) * height }));
  }
  const notes =
    obstacles.length === 0 && top === area.top && random.chance(0.3)
      ? random.pick([0.04, 0.1, 0.25, 0.5, 0.8]) * height
      : 0;
  const bottom = area.bottom - (notes || (random.chance(0.1) ? random.between(0, 0.6) * (area.bottom - top) : 0));
  if (columns.length === 1 && obstacles.length === 0 && random.chance(0.1)) {
    for (let y = top; y + 4 * X < bottom; )
      y = c.verse({ ...area, left: area.left + 3 * X }, y, bottom) + c.leading * X;
  } else {
    for (const column of columns) c.fill({ ...column, top, bottom }, 0.15, obstacles);
  }
  if (notes) footnotes(c, area, bottom);
  if (columns.length === 1 && random.chance(0.35)) marginalia(c, { ...area, top, bottom });
};

/** A page of a commentary, whose notes may outweigh its text. */
export const annotated: Setter = (c, area) => {
  const bottom = area.top + c.random.between(0.12, 0.75) * (area.bottom - area.top);
  if (c.random.chance(0.75)) c.fill({ ...area, bottom }, 0.1);
  else
    for (let y = area.top; y + 4 * X < bottom; )
      y = c.verse({ ...area, left: area.left + 3 * X }, y, bottom) + c.leading * X;
  footnotes(c, area, bottom);
};

/** Two or three columns that flow around a quotation. */
export const quoted: Setter = (c, area) => {
  const { random } = c;
  const columns = columnsOf(area, area.right - area.left > 105 * X ? 3 : 2, random.between(2, 5) * X);
  const first = random.integer(0, columns.length - 2);
  const reach = random.between(0.28, 0.5) * (columns[0].right - columns[0].left);
  const top = area.top + random.between(0.2, 0.5) * (area.bottom - area.top);
  const box = { left: columns[first].right - reach, right: columns[first + 1].left + reach, top };
  const [text, margin] = [random.pick([c.sentence(20), c.phrase(5, 9)]), random.between(1, 9) * X];
  const bottom =
    c.block("caption", text, box, top + margin, X * random.between(0.95, 1.7), random.pick([0, 0.5, 0.5])) + margin;
  for (const column of columns) c.fill(column, 0.05, [{ ...box, bottom }]);
};
