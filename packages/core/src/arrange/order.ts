/**
 * Reading order, one step at a time: among the blocks that could come next, a learnt score picks one. Only blocks at
 * the top of what is still unread are candidates, so the time goes in step with the blocks.
 */
import { sum } from "../numeric/statistics.ts";
import type { Rect } from "../regions/boxes.ts";
import type { Features } from "./forest.ts";
import { heightOf, middleX, sharedX, sharedY, widthOf } from "./frame.ts";
import type { LayoutModel } from "./model.ts";
import type { Sheet } from "./pieces.ts";
import { horizontalSight, type Sight, verticalSight } from "./visibility.ts";
import type { Zone, ZoneType } from "./zones.ts";

const MOST_CANDIDATES = 16;
const FAR = 500;
/** Types in the order in which they come on a page. */
const RANKS: ZoneType[] = ["header", "page-number", "heading", "paragraph", "table", "footnote", "footer"];

/** A walk through a page's blocks. Rules take part: one is passed when all that stands on it has been read. */
export class Walk {
  private readonly boxes: Rect[];
  private readonly vertical: Sight;
  private readonly horizontal: Sight;
  private readonly done: Uint8Array;
  private readonly open = new Set<number>();
  /** When each block became a candidate. */
  private readonly opened: Int32Array;
  private steps = 0;
  private current = -1;

  constructor(
    private readonly zones: Zone[],
    private readonly sheet: Sheet,
  ) {
    const { size } = sheet;
    const long = sheet.rules.dividers.filter((rule) => widthOf(rule) > 20 * size);
    const tables = zones.filter((zone) => zone.type === "table");
    const rules = long.filter((rule) => !tables.some((table) => sharedY(table, rule) > 0 && sharedX(table, rule) > 0));
    // Ends that only graze the next column must not make it wait.
    const trimmed = (box: Rect, by: number): Rect => {
      const inset = Math.min(by * size, widthOf(box) / 4);
      return { left: box.left + inset, top: box.top, right: box.right - inset, bottom: box.bottom };
    };
    this.boxes = [...zones.map((zone) => trimmed(zone, 1)), ...rules.map((rule) => trimmed(rule, 3))];
    this.vertical = verticalSight(this.boxes, size / 2);
    this.horizontal = horizontalSight(this.boxes.slice(0, zones.length), size / 2);
    this.done = new Uint8Array(this.boxes.length);
    this.opened = new Int32Array(this.boxes.length);
    for (const [i, above] of this.vertical.before.entries()) if (above.length === 0) this.reach(i);
  }

  /** Opens a block, or looks on past a rule. */
  private reach(i: number): void {
    if (this.done[i]) return;
    if (i < this.zones.length) {
      this.open.add(i);
      this.opened[i] = this.steps;
      return;
    }
    const isPassed = this.vertical.before[i].every((j) => this.done[j]);
    if (!isPassed && this.opened[i] === this.steps + 1) return;
    this.opened[i] = this.steps + 1;
    this.done[i] = Number(isPassed);
    for (const j of this.vertical.after[i]) this.reach(j);
  }

  take(i: number): void {
    this.steps++;
    this.done[i] = 1;
    this.open.delete(i);
    this.current = i;
    for (const j of this.vertical.after[i]) this.reach(j);
  }

  /** The blocks that may come next. There are none when all are read. */
  candidates(): number[] {
    const all = [...this.open];
    if (all.length <= MOST_CANDIDATES) return all;
    const { zones, opened } = this;
    const free = all.filter((i) => this.waitsFor(i).length === 0);
    const first = (list: number[], key: (i: number) => number): number[] =>
      list.toSorted((a, b) => key(a) - key(b)).slice(0, 5);
    const picks = [first(all, (i) => -opened[i]), first(free, (i) => zones[i].left), first(free, (i) => zones[i].top)];
    return [...new Set(picks.flat())];
  }

  private waitsFor(i: number): number[] {
    return this.vertical.before[i].filter((j) => !this.done[j]);
  }

  features(candidates: number[]): Features[] {
    const { zones, boxes, done, sheet, horizontal } = this;
    const { size } = sheet;
    const from: Zone | undefined = zones[this.current];
    const waits = candidates.map((i) => this.waitsFor(i));
    const free = candidates.filter((_, c) => waits[c].length === 0);
    const last = from?.rows[from.rows.length - 1];
    const page = (box: Rect): number => (sheet.width > sheet.height ? +(middleX(box) > sheet.width / 2) : 0);
    const goesOn = candidates.filter((i) => this.opened[i] === this.steps);

    return candidates.map((i, c): Features => {
      const zone = zones[i];
      const others = free.filter((j) => j !== i).map((j) => zones[j]);
      const onLeft = others.filter((other) => other.right < zone.left + 2 * size);
      const onRight = others.filter((other) => other.left > zone.right - 2 * size);
      const highest = (list: Zone[]): number => Math.max(-FAR, ...list.map((other) => (zone.top - other.top) / size));
      const nearest = onLeft.reduce<Zone | undefined>(
        (best, other) => (best && best.right > other.right ? best : other),
        undefined,
      );
      const blockers = waits[c].filter((j) => j < zones.length);
      const rule = waits[c].find((j) => j >= zones.length);
      const cover = (seen: number[], isDone: number): number =>
        sum(seen.map((j) => (done[j] === isDone ? Math.max(0, sharedY(zones[j], zone)) : 0))) / heightOf(zone);
      const inStep = (seen: number[]): number =>
        Math.min(30, ...seen.map((j) => Math.abs(zones[j].top - zone.top) / size));
      const above = this.vertical.before[i][0];
      const between = from && { left: zone.left, right: zone.right, top: from.bottom, bottom: zone.top };
      return {
        type: RANKS.indexOf(zone.type),
        fromType: from ? RANKS.indexOf(from.type) : -1,
        firstTypeOfOthers: Math.min(9, ...others.map((other) => RANKS.indexOf(other.type))),
        bodyOfOthers: others.filter((other) => other.type === "paragraph" && page(other) <= page(zone)).length,
        rows: zone.rows.length,
        prose: sheet.prose,
        labels: sheet.labels,
        ruling: sheet.ruling,
        fromRows: from?.rows.length ?? 0,
        size: zone.size / size,
        width: widthOf(zone) / size,
        opening: zone.rows[0].shape.opening,
        fromEnding: last?.shape.ending ?? -1,
        sizeRatio: from ? Math.log(zone.size / from.size) : 0,
        widthRatio: from ? Math.log(widthOf(zone) / widthOf(from)) : 0,
        down: from ? (zone.top - from.bottom) / size : FAR,
        topToTop: from ? (zone.top - from.top) / size : FAR,
        across: from ? (zone.left - from.right) / size : -FAR,
        leftToLeft: from ? (zone.left - from.left) / size : -FAR,
        shared: from ? sharedX(zone, from) / Math.min(widthOf(zone), widthOf(from)) : -FAR,
        waited: this.steps - this.opened[i],
        othersGoOn: goesOn.filter((j) => j !== i).length,
        blockers: blockers.length,
        blockedShare: sum(blockers.map((j) => Math.max(0, sharedX(boxes[j], boxes[i])))) / widthOf(boxes[i]),
        blockerRows: sum(blockers.map((j) => zones[j].rows.length)),
        blockerGap: Math.min(FAR, ...blockers.map((j) => (zone.top - zones[j].bottom) / size)),
        blockingRule: rule === undefined ? 0 : widthOf(boxes[rule]) / widthOf(zone),
        gapAbove: above === undefined ? FAR : (zone.top - boxes[above].bottom) / size,
        pictureBetween: +(!!between && sheet.pictures.some((p) => sharedX(p, between) > 0 && sharedY(p, between) > 0)),
        onLeft: onLeft.length,
        onRight: onRight.length,
        higherOnLeft: highest(onLeft),
        higherOnRight: highest(onRight),
        nearestOnLeft: nearest ? (zone.top - nearest.top) / size : -FAR,
        nearestOnLeftBelow: nearest ? (nearest.top - zone.bottom) / size : FAR,
        nearestOnLeftType: nearest ? RANKS.indexOf(nearest.type) : -1,
        nearestOnLeftRows: nearest?.rows.length ?? 0,
        rightEndsAbove: Math.max(-FAR, ...onRight.map((other) => (zone.top - other.bottom) / size)),
        unreadOnLeft: cover(horizontal.before[i], 0),
        readOnLeft: cover(horizontal.before[i], 1),
        unreadOnRight: cover(horizontal.after[i], 0),
        readOnRight: cover(horizontal.after[i], 1),
        inStepOnRight: inStep(horizontal.after[i]),
        besideFrom: +horizontal.before[i].includes(this.current),
        earlierPage: others.filter((other) => page(other) < page(zone)).length,
        columnsBelow: this.vertical.after[i].length,
      };
    });
  }
}

/** Log odds in favour of the text that stands free under the heading just read. */
function leadOf({ fromType, waited, blockers, blockingRule, down, prose }: Features): number {
  const isUnder = waited === 0 && blockers + blockingRule === 0 && down < 8;
  return RANKS[fromType] === "heading" && isUnder && prose > 0.3 ? 10 : 0;
}

export function inReadingOrder(zones: Zone[], sheet: Sheet, model: LayoutModel): Zone[] {
  const walk = new Walk(zones, sheet);
  const order: Zone[] = [];
  for (let candidates = walk.candidates(); candidates.length > 0; candidates = walk.candidates()) {
    const rows = candidates.length > 1 ? walk.features(candidates) : [];
    const scores = rows.length > 0 ? rows.map((row) => model("next").score(Object.values(row)) + leadOf(row)) : [0];
    const best = candidates[scores.indexOf(Math.max(...scores))];
    walk.take(best);
    order.push(zones[best]);
  }
  return order;
}
