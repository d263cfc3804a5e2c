/** Generated lists, tables, forms, letters and title pages. */
import { X } from "./box-sheet.ts";
import { capitalised } from "./compositor.ts";
import type { Setter } from "./page-parts.ts";
import { columnsOf } from "./page-parts.ts";

/** An index, a directory or verse: short lines that are read down their columns. */
export const shortLines: Setter = (c, area) => {
  const { sheet, random, leading } = c;
  const columns = columnsOf(
    area,
    Math.max(2, Math.round((area.right - area.left) / (random.between(24, 45) * X))),
    random.between(2, 8) * X,
  );
  let { top } = area;
  if (random.chance(0.5)) top = c.block("heading", c.title(1, 2), area, top, X * random.between(1, 1.8), 0.5) + 3 * X;
  const bottom = random.chance(0.4) ? top + random.integer(4, 14) * leading * X : area.bottom;
  const kind = random.pick(["index", "index", "verse", "verse", "names", "words"]);
  const entries = c.words.toSorted();
  let at = 0;
  const pages = (): string =>
    Array.from({ length: random.pick([1, 1, 2, 3]) }, () => random.integer(1, 400)).join(", ");
  const stanza = random.pick([4, 6, 8, 40]);
  for (const [i, column] of columns.entries()) {
    const end = i === columns.length - 1 && random.chance(0.3) ? top + random.between(0.4, 1) * (bottom - top) : bottom;
    if (kind === "verse") {
      for (let y = top; y + 2 * leading * X < end; ) y = c.verse(column, y, end, stanza) + leading * X;
      continue;
    }
    sheet.begin("paragraph");
    for (let y = top + leading * X; y < end; y += leading * X) {
      at += random.integer(1, 4);
      const word = capitalised(entries[at % entries.length]);
      const text =
        kind === "index"
          ? `${word}, ${pages()}`
          : kind === "names"
            ? `${word}, ${"JWHA"[at % 4]}. ${random.pick(c.words)}`
            : word;
      if (sheet.lineWidth(text) < column.right - column.left) sheet.line(text, column.left, y);
      else sheet.line(word, column.left, y);
    }
  }
  if (bottom < area.bottom) c.fill({ ...area, top: bottom + 2 * X }, 0);
};

export const tables: Setter = (c, area) => {
  const { random } = c;
  let y = area.top;
  for (let count = random.pick([1, 1, 2, 3]); count > 0; count--) {
    if (random.chance(0.6))
      y = c.fill({ ...area, top: y, bottom: Math.min(area.bottom, y + random.between(3, 16) * X) }, 0);
    else if (random.chance(0.5) || y > area.top)
      y = c.block("heading", c.title(1, 5), area, y + X, X * random.between(1, 1.6), random.pick([0, 0.5]));
    y = c.table(area, y, random.integer(2, 24));
    c.endStory();
  }
  if (random.chance(0.5)) c.fill({ ...area, top: y }, 0);
};

/** Labels and their answers, which are read across. */
export const form: Setter = (c, area) => {
  const { sheet, random } = c;
  let y = c.block("heading", c.title(1, 5), area, area.top, X * random.between(1, 2), 0.5) + 3 * X;
  while (y < area.bottom - 25 * X) {
    if (random.chance(0.25)) y = c.fill({ ...area, top: y, bottom: y + random.between(4, 14) * X }, 0) + X;
    if (random.chance(0.2)) y = c.table(area, y, random.integer(2, 6));
    const fields = columnsOf(area, area.right - area.left > 75 * X ? random.pick([1, 2, 2, 3]) : 1, 3 * X);
    const [pitch, tab] = [random.between(2.5, 6) * X, random.chance(0.6) ? random.between(0.3, 0.5) : 0];
    const [colon, isUnderlined] = [random.pick([":", ":", ""]), random.chance(0.6)];
    const size = X * random.between(0.9, 1.25);
    sheet.begin("paragraph");
    for (let rows = random.integer(1, 8); rows > 0 && y + pitch < area.bottom; rows--) {
      y += pitch;
      for (const { left, right } of fields) {
        const end = sheet.line(c.phrase(1, fields.length > 1 ? 2 : 3) + (isUnderlined ? colon : ":"), left, y);
        const x = Math.max(left + tab * (right - left), end + random.between(1.5, 6) * X);
        if (isUnderlined && right - x > 6 * X) sheet.rule(x - X, y + 0.4 * X, right, 0);
        const answer = random.pick([
          c.phrase(1, 2),
          c.phrase(1, 4),
          `${random.integer(1, 9999)}`,
          `${random.integer(1, 12)}/${random.integer(1, 28)}/84`,
          "",
        ]);
        if (x + sheet.lineWidth(answer, size) < right) sheet.line(answer, x, y - random.pick([0, 0, 0.4]) * X, size);
      }
    }
    y += random.between(3, 7) * X;
  }
};

/** A form as typists fill it in: fields of all widths that keep no common line. It is read from the top, row by row. */
export const looseForm: Setter = (c, area) => {
  const { sheet, random } = c;
  const inCapitals = random.chance(0.5);
  const [colons, underlines, typedSize] = [
    random.pick([0.2, 0.7, 1]),
    random.pick([0, 0.5, 1]),
    X * random.between(0.9, 1.4),
  ];
  const lift = random.pick([0, 0.3, 1]) * X;
  let y = c.block("heading", c.title(1, 5), area, area.top, X * random.between(1, 2), 0.5) + 3 * X;
  while (y < area.bottom - 20 * X) {
    if (random.chance(0.12)) y = c.fill({ ...area, top: y, bottom: y + random.between(4, 14) * X }, 0) + X;
    if (random.chance(0.1)) y = c.table(area, y, random.integer(2, 6));
    const bottom = Math.min(area.bottom, y + random.between(5, 35) * X);
    const [isBoxed, isInStep, usualPitch] = [random.chance(0.3), random.chance(0.5), random.between(2.4, 7) * X];
    const items: { text: string; left: number; foot: number; size: number }[] = [];
    for (const [i, { left, right }] of columnsOf(area, random.pick([1, 2, 2, 3]), 3 * X).entries()) {
      const pitch = isInStep ? usualPitch : random.between(2.4, 7) * X;
      const tab = random.chance(0.7) ? random.between(0.3, 0.65) : 0;
      const filled = random.pick([0.2, 0.7, 1]);
      if (isBoxed && i > 0) sheet.rule(left - 1.5 * X, y, 0, bottom);
      for (let foot = y + pitch; foot < bottom; foot += pitch) {
        if (random.chance(0.15)) continue;
        const words = c.phrase(1, right - left > 45 * X ? 4 : 2);
        const label = (inCapitals ? words.toUpperCase() : words) + (random.chance(colons) ? ":" : "");
        const indent = random.chance(0.15) ? random.between(1, 8) * X : 0;
        if (indent + sheet.lineWidth(label) > right - left) continue;
        items.push({ text: label, left: left + indent, foot, size: X });
        const isUnder = isBoxed && pitch > 5 * X;
        const x = isUnder
          ? left + 2 * X
          : Math.max(left + tab * (right - left), left + indent + sheet.lineWidth(label) + random.between(1.5, 6) * X);
        if (random.chance(underlines) && right - x > 6 * X) sheet.rule(x - X, foot + (isUnder ? 3 : 0.4) * X, right, 0);
        for (
          let lines = random.chance(filled) ? random.pick([1, 1, 1, 1, 2, 4]) : 0, l = 0;
          l < lines && foot < bottom;
          l++
        ) {
          const text =
            lines > 1
              ? c.phrase(2, 7)
              : random.pick([
                  c.phrase(1, 2),
                  c.phrase(1, 4),
                  `${random.integer(1, 9999)}`,
                  `$${random.integer(1, 99)},500.00`,
                  "7/4/84",
                  "X",
                ]);
          if (l > 0) foot += 2.5 * typedSize;
          if (x + sheet.lineWidth(text, typedSize) < right)
            items.push({ text, left: x, foot: foot + (isUnder ? 2.5 * X : -lift * random.next()), size: typedSize });
        }
      }
    }
    const levels: (typeof items)[] = [];
    for (const item of items.sort((a, b) => a.foot - b.foot)) {
      if (levels.length > 0 && item.foot - levels[levels.length - 1][0].foot < X) levels[levels.length - 1].push(item);
      else levels.push([item]);
    }
    for (const [i, level] of levels.entries()) {
      // Only rows that are read across, or that follow closely, make one block.
      if (i === 0 || (level[0].foot - levels[i - 1][0].foot > 4 * X && level.length + levels[i - 1].length < 4))
        sheet.begin("paragraph");
      for (const { text, left, foot, size } of level.sort((a, b) => a.left - b.left))
        sheet.line(text, left, foot, size);
    }
    if (isBoxed || random.chance(0.3)) sheet.rule(area.left, bottom + 3 * X, area.right, 0);
    y = bottom + random.between(4, 7) * X;
  }
};

/** A letter, with an address, and a stamp or a second address beside it. */
export const letter: Setter = (c, area) => {
  const { sheet, random, leading } = c;
  const lines = (left: number, top: number, size: number, pitch: number, align: number, capitals = false): number => {
    sheet.begin("paragraph");
    const count = random.integer(2, 5);
    for (let i = 1; i <= count; i++) {
      const text = random.chance(0.25) ? `${random.integer(1, 99)} ${c.phrase(1, 2)}` : c.phrase(1, 3);
      const measure = { left, right: left + 0.35 * (area.right - area.left) };
      if (sheet.lineWidth(text, size) < 1.2 * (measure.right - left))
        sheet.aligned(capitals ? text.toUpperCase() : text, measure, top + i * pitch, size, align);
    }
    return top + (count + 1) * pitch;
  };
  let y = area.top;
  if (random.chance(0.6)) y = c.block("heading", c.title(2, 5), area, y, X * random.between(1.1, 2.2), 0.5) + 4 * X;
  const right = area.left + 0.62 * (area.right - area.left);
  const pitch = Math.min(leading, 3) * X;
  let below = lines(area.left, y, X, pitch, 0);
  const size = X * random.between(0.7, 1.7);
  if (random.chance(0.5))
    below = Math.max(
      below,
      lines(right, y + random.between(-2, 3) * X, size, random.between(2.2, 3.5) * size, 0.5, true),
    );
  else if (random.chance(0.4)) below = Math.max(below, lines(right, y, X, pitch, 0));
  c.endStory();
  y = c.block("paragraph", `${c.phrase(2, 3)},`, area, below + 2 * X, X, 0) + 2 * X;
  y = c.fill({ ...area, top: y, bottom: Math.min(area.bottom - 15 * X, y + random.between(20, 90) * X) }, 0.08);
  lines(right, y, X, pitch, 0);
};

/** A title page or a handbill: centred lines of many sizes. */
export const display: Setter = (c, area) => {
  const { random } = c;
  for (let y = area.top; y < area.bottom - 15 * X; y += random.between(2, 14) * X) {
    const size = X * random.pick([1, 1, 1.3, 2, 3]);
    y = c.block(size > X ? "heading" : "paragraph", size > X ? c.title(1, 4) : c.sentence(16), area, y, size, 0.5);
  }
};
