/** Pages of the kinds that the real layouts lack, set as boxes. */
import type { Random } from "#core/numeric/random";
import type { Rect } from "#core/regions/boxes";
import { BoxSheet, X } from "./box-sheet.ts";
import { Compositor, capitalised } from "./compositor.ts";
import type { LabelledPage } from "./labelled.ts";

type Setter = (c: Compositor, area: Rect) => void;

function columnsOf(area: Rect, count: number, gutter: number): Rect[] {
  const width = (area.right - area.left - (count - 1) * gutter) / count;
  return Array.from({ length: count }, (_, i) => {
    const left = area.left + i * (width + gutter);
    return { ...area, left, right: left + width };
  });
}

/** Sets a running head and a page number around a page's body. */
function furnished(c: Compositor, area: Rect, body: Setter): void {
  const { sheet, random } = c;
  const number = random.pick([
    `${random.integer(1, 480)}`,
    `${random.integer(1, 99)}`,
    `— ${random.integer(1, 99)} —`,
    "xiv",
    `[${random.integer(1, 99)}]`,
  ]);
  const place = random.pick(["top", "top", "top", "bottom", "bottom", "none"]);
  const hasHead = random.chance(0.65);
  const side = random.pick(hasHead && place === "top" ? [0, 1] : [0, 0.5, 0.5, 1]);
  const size = X * random.between(0.75, 1.1);
  const setNumber = (foot: number): void => {
    sheet.begin("page-number");
    sheet.aligned(number, area, foot, size, side, true);
  };
  const foot = area.top - random.between(1.2, 6) * X;
  if (place === "top" && side === 0) setNumber(foot);
  if (hasHead) {
    sheet.begin("header");
    const text = c.title(1, Math.max(1, Math.min(6, Math.floor((area.right - area.left) / (16 * X)))));
    sheet.aligned(
      text,
      area,
      foot,
      size * random.pick([1, 1, 1, 1.2, 1.7]),
      random.pick([0.5, 0.5, 0.5, side === 0.5 ? 0 : 1 - side]),
      true,
    );
    if (random.chance(0.25)) sheet.rule(area.left, foot + 0.8 * X, area.right, 0);
  }
  if (place === "top" && side > 0) setNumber(foot);
  body(c, area);
  const bottom = area.bottom + random.between(3, 8) * X;
  if (place === "bottom" && side === 0) setNumber(bottom);
  if (random.chance(0.2)) {
    sheet.begin("footer");
    sheet.aligned(c.title(1, 3), area, bottom, 0.8 * X, side === 1 ? 0 : 1);
  }
  if (place === "bottom" && side > 0) setNumber(bottom);
}

/** Puts a picture and perhaps its caption in a box. */
function picture(c: Compositor, box: Rect): Rect {
  const { sheet, random } = c;
  sheet.layout.pictures.push({ ...box, top: box.top + X });
  if (random.chance(0.25)) return { ...box, bottom: box.bottom + X };
  const text = random.pick(["", "", `Fig. ${random.integer(1, 40)}. `]) + c.sentence(random.pick([5, 20]));
  const bottom = c.block(
    "caption",
    text,
    box,
    box.bottom + 0.7 * X,
    X * random.between(0.72, 0.95),
    random.pick([0, 0.5, "justify"]),
  );
  return { ...box, bottom: bottom + random.between(1, 3) * X };
}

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

const bookBody: Setter = (c, area) => {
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
const annotated: Setter = (c, area) => {
  const bottom = area.top + c.random.between(0.12, 0.75) * (area.bottom - area.top);
  if (c.random.chance(0.75)) c.fill({ ...area, bottom }, 0.1);
  else
    for (let y = area.top; y + 4 * X < bottom; )
      y = c.verse({ ...area, left: area.left + 3 * X }, y, bottom) + c.leading * X;
  footnotes(c, area, bottom);
};

/** Two or three columns that flow around a quotation. */
const quoted: Setter = (c, area) => {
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

const periodical: Setter = (c, page) => {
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

/** An index, a directory or verse: short lines that are read down their columns. */
const shortLines: Setter = (c, area) => {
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

const tables: Setter = (c, area) => {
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
const form: Setter = (c, area) => {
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
const looseForm: Setter = (c, area) => {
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
const letter: Setter = (c, area) => {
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
const display: Setter = (c, area) => {
  const { random } = c;
  for (let y = area.top; y < area.bottom - 15 * X; y += random.between(2, 14) * X) {
    const size = X * random.pick([1, 1, 1.3, 2, 3]);
    y = c.block(size > X ? "heading" : "paragraph", size > X ? c.title(1, 4) : c.sentence(16), area, y, size, 0.5);
  }
};

/** The ends of the facing page's lines, cut by the image's edge. */
function sliver(c: Compositor, area: Rect, isLeft: boolean, pageWidth: number): void {
  const { sheet, random, leading } = c;
  const width = random.between(2, 9) * X;
  sheet.begin("sliver");
  for (let y = area.top + random.between(0, 3) * X; y < area.bottom; y += leading * X) {
    const text = c
      .phrase(4, 6)
      .slice(1, Math.ceil(width / (1.1 * X)) + 1)
      .trim();
    if (random.chance(0.7))
      sheet.aligned(
        text,
        { left: random.between(0, X), right: pageWidth - random.between(0, X) },
        y,
        X,
        isLeft ? 0 : 1,
      );
  }
}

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
