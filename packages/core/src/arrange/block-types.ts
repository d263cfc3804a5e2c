/** The evidence on what each block of text is. */
import { mean, median, sum } from "../numeric/statistics.ts";
import { enclose, type Rect } from "../regions/boxes.ts";
import { TEXT_BLOCK_TYPES } from "../result.ts";
import type { Features } from "./forest.ts";
import { heightOf, middleX, sharedX, sharedY, widthOf } from "./frame.ts";
import type { LayoutModel } from "./model.ts";
import type { Sheet } from "./pieces.ts";
import { ruleAcross } from "./rules.ts";
import { ENDING, OPENING } from "./text-shape.ts";
import { horizontalSight, verticalSight } from "./visibility.ts";
import type { Zone, ZoneType } from "./zones.ts";

export const TEXT_TYPES: ZoneType[] = [...TEXT_BLOCK_TYPES, "sliver"];

const FAR = 200;
const NUMERAL = /^[^\p{L}\d]*(\d{1,4}|[IVXLC]{1,7}|[ivxlcj]{1,7})[^\p{L}\d]*$/u;

interface Summary {
  length: number;
  pitch: number;
  letterWidth: number;
  digits: number;
  capitals: number;
}

function summarise({ rows }: Zone): Summary {
  const length = sum(rows.map((row) => row.shape.length));
  const weighed = (share: "digits" | "capitals"): number =>
    sum(rows.map(({ shape }) => shape[share] * shape.length)) / Math.max(1, length);
  return {
    length,
    pitch: median(rows.slice(1).map((row, i) => row.bottom - rows[i].bottom)) || 0,
    letterWidth: sum(rows.map(widthOf)) / Math.max(1, length),
    digits: weighed("digits"),
    capitals: weighed("capitals"),
  };
}

/** For each zone, a value gathered over all the zones that lie in a chain above it, or below. */
function accumulate(order: number[], seen: number[][], own: number[], add: (a: number, b: number) => number): number[] {
  const totals = own.map(() => 0);
  for (const i of order) totals[i] = Math.max(0, ...seen[i].map((j) => add(totals[j], own[j])));
  return totals;
}

export function typeFeatures(zones: Zone[], sheet: Sheet): Features[] {
  if (zones.length === 0) return [];
  const { size, rules, frame } = sheet;
  const vertical = verticalSight(zones, size / 2);
  const horizontal = horizontalSight(zones, size / 2);
  const summaries = zones.map(summarise);
  const text = enclose(zones);
  const mainIndex = summaries.reduce((best, { length }, i) => (length > summaries[best].length ? i : best), 0);
  const [main, mainSummary] = [zones[mainIndex], summaries[mainIndex]];
  const long = zones.filter((zone) => widthOf(zone) > 0.7 * widthOf(main));
  const body = enclose(long);
  const down = [...zones.keys()].sort((a, b) => zones[a].top + zones[a].bottom - zones[b].top - zones[b].bottom);
  const up = down.toReversed();
  const counts = zones.map((zone) => zone.rows.length);
  const pageRows = sum(counts);
  const rowsAbove = accumulate(down, vertical.before, counts, (a, b) => a + b);
  const rowsBelow = accumulate(up, vertical.after, counts, (a, b) => a + b);
  const textSizes = zones.map((zone, i) => (summaries[i].length > 70 ? zone.size : 0));
  const sizeAbove = accumulate(down, vertical.before, textSizes, Math.max);
  const sizeBelow = accumulate(up, vertical.after, textSizes, Math.max);
  const largestAbove = accumulate(
    down,
    vertical.before,
    zones.map((zone, i) => (summaries[i].length > 25 ? zone.size : 0)),
    Math.max,
  );
  const notesAbove = accumulate(
    down,
    vertical.before,
    zones.map(({ rows }) => +(rows[0].shape.opening === OPENING.note)),
    (a, b) => a + b,
  );
  const pitches = zones.map((zone, i) => (zone.rows.length > 2 ? summaries[i].pitch : 0));
  const pitchAbove = accumulate(down, vertical.before, pitches, Math.max);
  const ruled = zones.map((zone, i) => {
    const above = zones[vertical.before[i][0]];
    const rule = ruleAcross(rules, {
      ...zone,
      top: above ? above.bottom + size / 2 : zone.top - 6 * size,
      bottom: zone.top,
    });
    return rule ? widthOf(rule) / Math.max(widthOf(zone), above ? widthOf(above) : 0) : 0;
  });
  const rulesAbove = accumulate(
    down,
    vertical.before,
    ruled.map((share, i) => +(share > 0 && rowsAbove[i] > 2)),
    (a, b) => a + b,
  );

  return zones.map((zone, i): Features => {
    const { rows } = zone;
    const own = summaries[i];
    const [first, last] = [rows[0], rows[rows.length - 1]];
    const [a, b, l, r] = [vertical.before, vertical.after, horizontal.before, horizontal.after].map(
      (seen) => seen[i][0] ?? -1,
    );
    const [above, below, left, right]: (Zone | undefined)[] = [a, b, l, r].map((j) => zones[j]);
    const column = [above, below].reduce<Rect>(
      (widest, other) => (other && widthOf(other) > widthOf(widest) ? other : widest),
      zone,
    );
    const beside = left && (!right || widthOf(left) > widthOf(right)) ? left : right;
    const pictureGap = (gap: (picture: Rect) => number, shared: typeof sharedX): number =>
      Math.min(
        FAR,
        ...sheet.pictures.filter((p) => shared(p, zone) > 0 && gap(p) > -2 * size).map((p) => gap(p) / size),
      );
    const [pageLeft, pageRight] = [zone.left, zone.right].map((x) => frame.toPage(x, (zone.top + zone.bottom) / 2)[0]);
    const ruleBelow = ruleAcross(rules, {
      ...zone,
      top: zone.bottom,
      bottom: Math.min(below?.top ?? sheet.height, zone.bottom + 8 * size),
    });
    return {
      rows: rows.length,
      length: own.length,
      prose: sheet.prose,
      labels: sheet.labels,
      ruling: sheet.ruling,
      rowLength: own.length / rows.length,
      size: zone.size / size,
      sizeToMain: zone.size / main.size,
      letterWidth: own.letterWidth / mainSummary.letterWidth,
      pitch: own.pitch / (mainSummary.pitch || size),
      pitchToAbove: pitchAbove[i] ? own.pitch / pitchAbove[i] : -1,
      width: widthOf(zone) / size,
      widthToMain: widthOf(zone) / widthOf(main),
      widthToColumn: widthOf(zone) / widthOf(column),
      digits: own.digits,
      capitals: own.capitals,
      letters: first.shape.letters,
      numeral: +(rows.length === 1 && NUMERAL.test(first.pieces.map((piece) => piece.text).join(""))),
      opening: first.shape.opening,
      ending: last.shape.ending,
      runsOn: mean(rows.map(({ shape }) => +(shape.ending === ENDING.hyphen || shape.opening === OPENING.small))),
      flushLeft: mean(rows.map((row) => +(row.left - zone.left < zone.size))),
      flushRight: mean(rows.map((row) => +(zone.right - row.right < zone.size))),
      centred: mean(rows.map((row) => +(Math.abs(middleX(row) - middleX(zone)) < zone.size))),
      indent: (zone.left - column.left) / size,
      shortfall: (column.right - zone.right) / size,
      offCentre: Math.abs(middleX(zone) - middleX(column)) / widthOf(column),
      fromTop: (zone.top - text.top) / size,
      fromBottom: (text.bottom - zone.bottom) / size,
      overBody: (body.top - zone.bottom) / size,
      underBody: (zone.top - body.bottom) / size,
      outsideBody: Math.max(body.left - zone.left, zone.right - body.right) / widthOf(zone),
      level: zone.top / sheet.height,
      edge: Math.min(pageLeft, sheet.width - pageRight) / size,
      pageRows,
      rowsAbove: rowsAbove[i],
      rowsBelow: rowsBelow[i],
      sizeToTextAbove: sizeAbove[i] ? zone.size / sizeAbove[i] : -1,
      sizeToTextBelow: sizeBelow[i] ? zone.size / sizeBelow[i] : -1,
      ruleAbove: ruled[i],
      rulesAbove: rulesAbove[i],
      notesAbove: notesAbove[i],
      sizeToLargestAbove: largestAbove[i] ? zone.size / largestAbove[i] : -1,
      enfolded: [...vertical.before[i], ...vertical.after[i], ...horizontal.before[i], ...horizontal.after[i]].filter(
        (j) => sharedX(zones[j], zone) > 0 && sharedY(zones[j], zone) > size,
      ).length,
      ruleBelow: ruleBelow ? widthOf(ruleBelow) / widthOf(column) : 0,
      gapAbove: above ? (zone.top - above.bottom) / size : FAR,
      gapBelow: below ? (below.top - zone.bottom) / size : FAR,
      sizeToAbove: above ? zone.size / above.size : -1,
      sizeToBelow: below ? zone.size / below.size : -1,
      endingAbove: above ? above.rows[above.rows.length - 1].shape.ending : -1,
      openingAbove: above ? above.rows[0].shape.opening : -1,
      openingBelow: below ? below.rows[0].shape.opening : -1,
      lengthAbove: summaries[a]?.length ?? -1,
      lengthBelow: summaries[b]?.length ?? -1,
      columnsAbove: vertical.before[i].filter((j) => above && sharedY(zones[j], above) > 0).length,
      columnsBelow: vertical.after[i].filter((j) => below && sharedY(zones[j], below) > 0).length,
      tableNear: +(above?.type === "table") + 2 * +(below?.type === "table"),
      sides: +!!left + +!!right,
      gapBeside: beside ? -sharedX(beside, zone) / size : FAR,
      widthToBeside: beside ? widthOf(zone) / widthOf(beside) : -1,
      heightToBeside: beside ? heightOf(zone) / heightOf(beside) : -1,
      sizeToBeside: beside ? zone.size / beside.size : -1,
      figuresBeside: Math.max(summaries[l]?.digits ?? -1, summaries[r]?.digits ?? -1),
      pictureAbove: pictureGap((picture) => zone.top - picture.bottom, sharedX),
      pictureBelow: pictureGap((picture) => picture.top - zone.bottom, sharedX),
      pictureBeside: pictureGap((picture) => -sharedX(picture, zone), sharedY),
    };
  });
}

/** In x-heights. Text is left out as a sliver only where the image's edge cuts it. */
const CUT_BY_EDGE = 2.5;

/** Types every zone but the tables. */
export function withTypes(zones: Zone[], sheet: Sheet, model: LayoutModel): Zone[] {
  const typed = typeFeatures(zones, sheet).map((features, i): Zone => {
    if (zones[i].type === "table") return zones[i];
    const values = Object.values(features);
    const mayBeSliver = features.edge < CUT_BY_EDGE && features.outsideBody > 0.9 && features.widthToMain < 0.45;
    const scores = TEXT_TYPES.map((type) => (type === "sliver" && !mayBeSliver ? -99 : model(type).score(values)));
    const type = TEXT_TYPES[scores.indexOf(Math.max(...scores))];
    // A few lines with two columns above, beside and below them are in neither column's flow.
    const straddles = features.sides === 2 && Math.min(features.columnsAbove, features.columnsBelow) >= 2;
    const isInset =
      type === "paragraph" && straddles && features.rows <= 8 && features.widthToColumn < 1 && features.prose > 0.3;
    return { ...zones[i], type: isInset ? "caption" : type };
  });
  return typed.some(({ type }) => type === "footnote") ? withNotesCarriedOn(typed, sheet.size) : typed;
}

/** Only a note's first paragraph has its mark. Text of the same size that follows close below is more of the notes. */
function withNotesCarriedOn(zones: Zone[], size: number): Zone[] {
  const { before } = verticalSight(zones, size / 2);
  const result = [...zones];
  for (const i of [...zones.keys()].sort((a, b) => zones[a].top - zones[b].top)) {
    const [zone, above] = [zones[i], result[before[i][0]]];
    const goesOn =
      above?.type === "footnote" && zone.top - above.bottom < 2.2 * zone.size && zone.size < 1.07 * above.size;
    if (zone.type === "paragraph" && goesOn) result[i] = { ...zone, type: "footnote" };
  }
  return result;
}
