/** What pages of every kind are built from: columns, running heads, pictures and slivers. */
import type { Rect } from "#core/regions/boxes";
import { X } from "./box-sheet.ts";
import type { Compositor } from "./compositor.ts";

export type Setter = (c: Compositor, area: Rect) => void;

export function columnsOf(area: Rect, count: number, gutter: number): Rect[] {
  const width = (area.right - area.left - (count - 1) * gutter) / count;
  return Array.from({ length: count }, (_, i) => {
    const left = area.left + i * (width + gutter);
    return { ...area, left, right: left + width };
  });
}

/** Sets a running head and a page number around a page's body. */
export function furnished(c: Compositor, area: Rect, body: Setter): void {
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
export function picture(c: Compositor, box: Rect): Rect {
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

/** The ends of the facing page's lines, cut by the image's edge. */
export function sliver(c: Compositor, area: Rect, isLeft: boolean, pageWidth: number): void {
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
