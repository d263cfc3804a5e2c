/** The examples for each decision. Later ones are taken from what the earlier decisions make of a page, faults and all. */
import { TEXT_TYPES, typeFeatures, withTypes } from "#core/arrange/block-types";
import { allPieces, findRows, findZones, untypedZones } from "#core/arrange/find-zones";
import { isFloat } from "#core/arrange/floats";
import { findGaps } from "#core/arrange/gaps";
import type { LayoutModel } from "#core/arrange/model";
import { Walk } from "#core/arrange/order";
import { type Piece, type Sheet, sheetOf } from "#core/arrange/pieces";
import type { Row } from "#core/arrange/rows";
import { findStacks } from "#core/arrange/stacks";
import { mayBeTable, tableFeatures } from "#core/arrange/tables/evidence";
import type { Zone } from "#core/arrange/zones";
import type { Random } from "#core/numeric/random";
import { median } from "#core/numeric/statistics";
import type { Examples } from "./boost.ts";
import { type LabelledPage, type TrueBlock, truthFinder } from "./labelled.ts";

/** The most examples of one kind and label that a page gives, so that broadsheets do not drown the rest. */
const PER_PAGE = 120;
/** The few real pages with found lines count for more. */
const WEIGHTS: Record<string, number | undefined> = { "OCR-D-GT-VD-SBB": 3, "hkb-gt": 2 };

export class Lesson {
  readonly sheet: Sheet;
  readonly pieces: Piece[];
  readonly truthOf: (piece: Piece) => number | undefined;
  private readonly weight: number;
  private rows: Row[] = [];
  private zones: Zone[] = [];

  constructor(
    readonly page: LabelledPage,
    private readonly random: Random,
  ) {
    this.sheet = sheetOf(page.lines, page.layout);
    this.pieces = allPieces(page.lines, page.layout, this.sheet);
    this.truthOf = truthFinder(page, this.sheet);
    this.weight = WEIGHTS[page.source] ?? 1;
  }

  /** The true block that holds most of the text. */
  private blockOf(pieces: Piece[]): TrueBlock | undefined {
    const votes = new Map<TrueBlock | undefined, number>();
    for (const piece of pieces) {
      const block = this.page.truth[this.truthOf(piece) ?? -1]?.block;
      votes.set(block, (votes.get(block) ?? 0) + piece.text.length + 1);
    }
    return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
  }

  /** Thins out each kind of example to `PER_PAGE`. */
  private thinned<T>(items: T[], kindOf: (item: T) => unknown): T[] {
    const counts = new Map<unknown, number>();
    for (const item of items) counts.set(kindOf(item), (counts.get(kindOf(item)) ?? 0) + 1);
    return items.filter((item) => this.random.chance(PER_PAGE / (counts.get(kindOf(item)) ?? 1)));
  }

  teachGaps(joined: Examples, cells: Examples): void {
    const labelled = findGaps(this.pieces, this.sheet).flatMap(({ left, right, features }) => {
      const [a, b] = [left, right].map((i) => this.blockOf([this.pieces[i]]));
      const link = a && a === b ? (a.type === "table" ? "cells" : "line") : "apart";
      const isProse = Math.min(features.leftLength, features.rightLength) > 20;
      return a || b ? [{ features, link, kind: link + isProse }] : [];
    });
    for (const { features, link } of this.thinned(labelled, ({ kind }) => kind)) {
      // Gaps in headlines are few, and a wrong one spoils two articles.
      joined.add(features, Number(link !== "apart"), this.weight * (features.size > 1.3 ? 3 : 1));
      if (link !== "apart") cells.add(features, Number(link === "cells"), this.weight);
    }
  }

  teachStacks(stacked: Examples, model: LayoutModel): void {
    this.rows = findRows(this.pieces, this.sheet, model);
    const blocks = this.rows.map((row) => this.blockOf(row.pieces));
    const labelled = findStacks(this.rows, this.sheet).flatMap(({ upper, lower, features }) => {
      const block = blocks[upper];
      const label = Number(!!block && block === blocks[lower]);
      const mayBeBreak = features.indent > 1 || features.room > 1 || features.pitchToUsual > 1.3;
      const isUnknown = this.page.mergesParagraphs && (label ? mayBeBreak && block?.type !== "table" : false);
      const isPlain = Math.abs(features.indent) < 1 && Math.abs(features.overhang) < 1;
      return isUnknown || !(block || blocks[lower]) ? [] : [{ features, label, kind: 2 * label + Number(isPlain) }];
    });
    for (const { features, label } of this.thinned(labelled, ({ kind }) => kind))
      stacked.add(features, label, this.weight);
  }

  teachTables(tables: Examples, model: LayoutModel): void {
    for (const zone of untypedZones(this.rows, this.sheet, model).filter(mayBeTable)) {
      const block = this.blockOf(zone.rows.flatMap((row) => row.pieces));
      if (block) tables.add(tableFeatures(zone, this.sheet), Number(block.type === "table"), this.weight);
    }
  }

  teachTypes(types: Examples, model: LayoutModel): void {
    this.zones = findZones(this.rows, this.sheet, model);
    const labelled = typeFeatures(this.zones, this.sheet).flatMap((features, i) => {
      const zone = this.zones[i];
      const block = this.blockOf(zone.rows.flatMap((row) => row.pieces));
      // Transcribers leave the facing page out.
      const type = block ? block.type : features.edge < 3 ? "sliver" : undefined;
      const label = type && zone.type !== "table" ? TEXT_TYPES.indexOf(type) : -1;
      return label < 0
        ? []
        : [
            {
              features,
              label,
              weight: this.weight * Math.sqrt(Math.min(9, zone.rows.length)) * (type === "footnote" ? 3 : 1),
            },
          ];
    });
    for (const { features, label, weight } of this.thinned(labelled, (one) => one.label))
      types.add(features, label, weight);
  }

  teachOrder(next: Examples, model: LayoutModel): void {
    const { truth } = this.page;
    const ranked = withTypes(this.zones, this.sheet, model).flatMap((zone) => {
      const pieces = zone.rows.flatMap((row) => row.pieces);
      const { type, rank } = this.blockOf(pieces) ?? {};
      const isAside = isFloat(zone) || type === "sliver" || isFloat({ ...zone, type: type ?? "paragraph" });
      const line = median(pieces.flatMap((piece) => this.truthOf(piece) ?? []));
      return isAside || rank === undefined ? [] : [{ zone, place: rank + line / truth.length }];
    });
    const walk = new Walk(
      ranked.sort((a, b) => a.place - b.place).map(({ zone }) => zone),
      this.sheet,
    );
    for (const i of ranked.keys()) {
      const candidates = walk.candidates();
      if (candidates.length > 1 && candidates.includes(i)) {
        const rows = walk.features(candidates);
        // Most steps go straight down a column, and teach little.
        const own = rows[candidates.indexOf(i)];
        const isPlain =
          own.waited === 0 && own.blockers === 0 && own.blockingRule === 0 && own.down < 4 && own.othersGoOn === 0;
        if (!isPlain || this.random.chance(0.3))
          for (const [c, row] of rows.entries()) next.add(row, Number(candidates[c] === i));
      }
      walk.take(i);
    }
  }
}
