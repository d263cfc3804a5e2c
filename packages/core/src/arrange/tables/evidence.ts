/** The evidence on whether a block whose rows have gaps is a table, and not a list, a form or loosely set text. */
import { mean, median } from "../../numeric/statistics.ts";
import type { Features } from "../forest.ts";
import { heightOf, holdsCentre, widthOf } from "../frame.ts";
import type { Sheet } from "../pieces.ts";
import { bridged, inColumns } from "../stacks.ts";
import { ENDING, OPENING } from "../text-shape.ts";
import type { Zone } from "../zones.ts";

export function mayBeTable({ rows }: Zone): boolean {
  return rows.filter((row) => row.pieces.length > 1).length >= 2 && rows.some((row) => row.cellGaps > 0);
}

export function tableFeatures(zone: Zone, sheet: Sheet): Features {
  const { rows, size } = zone;
  const share = <T>(items: T[], test: (item: T) => boolean): number =>
    items.filter(test).length / Math.max(1, items.length);
  const split = rows.filter((row) => row.pieces.length > 1);
  const whole = rows.filter((row) => row.pieces.length === 1);
  const pieces = rows.flatMap((row) => row.pieces);
  const [firsts, others] = [split.map((row) => row.pieces[0]), split.flatMap((row) => row.pieces.slice(1))];
  const gaps = split.flatMap((row) => row.pieces.slice(1).map((b, i) => ({ a: row.pieces[i], b })));
  const around = { left: zone.left, right: zone.right, top: zone.top - 3 * size, bottom: zone.bottom + 3 * size };
  const across = sheet.rules.horizontalAt.within(around.top, around.bottom).filter((rule) => holdsCentre(around, rule));
  const down = sheet.rules.verticalAt
    .within(zone.top, zone.bottom)
    .filter((rule) => rule.left > zone.left && rule.right < zone.right);
  return {
    rows: rows.length,
    split: split.length / rows.length,
    tabular: share(rows, (row) => row.cellGaps > 0),
    tabularOfSplit: share(split, (row) => row.cellGaps > 0),
    columns: median(split.map((row) => row.pieces.length)),
    gap: median(gaps.map(({ a, b }) => (b.left - a.right) / size)),
    oneLine: share(gaps, ({ a, b }) => a.line >= 0 && a.line === b.line),
    inColumns: mean(split.slice(1).map((row, i) => inColumns(row, split[i]))),
    bridged: mean(rows.slice(1).map((row, i) => Math.max(bridged(row, rows[i]), bridged(rows[i], row)))),
    figures: share(others, ({ shape }) => shape.digits > 0.5),
    unread: share(pieces, ({ line }) => line < 0),
    firstFigures: share(firsts, ({ shape }) => shape.digits > 0.3 || shape.length < 4),
    firstLength: median(firsts.map(({ shape }) => shape.length)),
    otherLength: median(others.map(({ shape }) => shape.length)),
    colons: share(pieces, ({ shape }) => shape.ending === ENDING.colon),
    hyphens: share(rows, ({ shape }) => shape.ending === ENDING.hyphen),
    small: share(pieces, ({ shape }) => shape.opening === OPENING.small && shape.length > 3),
    wholeWidth: median(whole.map(widthOf)) / widthOf(zone) || 0,
    widest: median(split.map((row) => Math.max(...row.pieces.map(widthOf)))) / widthOf(zone),
    pitch: heightOf(zone) / rows.length / size,
    rulesAcross: across.filter((rule) => widthOf(rule) > 0.7 * widthOf(zone)).length / rows.length,
    underlines: across.filter((rule) => widthOf(rule) <= 0.7 * widthOf(zone)).length / rows.length,
    rulesDown: down.length,
  };
}
