/** Scores arranging on labelled pages. */
import { allPieces, findRows, findZones, typedInOrder } from "#core/arrange/find-zones";
import type { LayoutModel } from "#core/arrange/model";
import { sheetOf } from "#core/arrange/pieces";
import type { ZoneType } from "#core/arrange/zones";
import { type LabelledPage, truthFinder } from "./labelled.ts";

/** As in the page scorer, order is judged on lines of at least this many characters. */
const LONG_ENOUGH = 15;
const ASIDE: (ZoneType | undefined)[] = ["marginalia", "caption", "sliver"];

export class Score {
  pairs = 0;
  breaks = 0;
  /** By type: lines that have it, lines that were given it, and lines of both kinds. */
  private readonly types = new Map<string, [wanted: number, given: number, right: number]>();

  /** Gives the page's breaks. */
  add(page: LabelledPage, model: LayoutModel): number {
    const sheet = sheetOf(page.lines, page.layout);
    const zones = findZones(findRows(allPieces(page.lines, page.layout, sheet), sheet, model), sheet, model);
    const truthOf = truthFinder(page, sheet);
    const places = new Map<number, { place: number; type: ZoneType }>();
    for (const { rows, type } of typedInOrder(zones, sheet, model)) {
      for (const piece of rows.flatMap((row) => row.pieces)) {
        const line = piece.line < 0 ? undefined : truthOf(piece);
        if (line !== undefined && !places.has(line)) places.set(line, { place: places.size, type });
      }
    }
    for (const [line, { type }] of places) {
      const wanted = page.truth[line].block.type;
      if (!wanted) continue;
      for (const name of [wanted, type]) if (!this.types.has(name)) this.types.set(name, [0, 0, 0]);
      const [own, given] = [wanted, type].map((name) => this.types.get(name) ?? []);
      own[0]++;
      given[1]++;
      own[2] += Number(wanted === type);
    }

    const rankOf = (line: number): number => page.truth[line].block.rank ?? -1;
    const flow = [...places.keys()].filter((line) => rankOf(line) >= 0 && !ASIDE.includes(page.truth[line].block.type));
    const given = new Map(flow.map((line, place) => [line, place]));
    const wanted = flow.toSorted((a, b) => rankOf(a) - rankOf(b) || a - b);
    const counts = (line: number): boolean =>
      page.truth[line].text.length >= LONG_ENOUGH && page.truth[line].block.type !== "table";
    const pairs = wanted.slice(1).flatMap((line, i) => (counts(line) && counts(wanted[i]) ? [[wanted[i], line]] : []));
    const breaks = pairs.filter(([a, b]) => (given.get(b) ?? 0) - (given.get(a) ?? 0) !== 1).length;
    this.pairs += pairs.length;
    this.breaks += breaks;
    return breaks;
  }

  toString(): string {
    const f1 = [...this.types].filter(([, [wanted]]) => wanted > 0).sort();
    const types = f1.map(
      ([type, [wanted, given, right]]) => `${type} ${((2 * right) / (wanted + given)).toFixed(3)} (${wanted})`,
    );
    return `${(100 - (100 * this.breaks) / this.pairs).toFixed(2)}% of ${this.pairs} pairs together; F1 by line: ${types.join(", ")}`;
  }
}
