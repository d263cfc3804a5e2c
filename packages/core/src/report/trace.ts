import type { PageGroups } from "../lines/group-regions.ts";
import type { TextLine } from "../lines/text-line.ts";
import { rectOf, scaled } from "../regions/boxes.ts";
import type { PageTrace, Point } from "../result.ts";
import type { Geometry } from "./geometry.ts";
import { directionOf } from "./report-line.ts";

/** @param lines The pieces of each line of the result. */
export function traceOf(
  { letters, graph, search, scale }: Pick<PageGroups, "letters" | "graph" | "search" | "scale">,
  lines: TextLine[][],
  geometry: Geometry,
): PageTrace {
  const at = (x: number, y: number): Point => geometry.point(x * scale, y * scale);
  const centroid = (i: number): Point => at(letters.x[i], letters.y[i]);
  const linked = [...search.on.keys()].filter((edge) => search.on[edge]);
  return {
    regions: Array.from({ length: letters.count }, (_, i) => geometry.corners(scaled(rectOf(letters, i), scale))),
    links: linked.map((edge) => [centroid(graph.from[edge]), centroid(graph.to[edge])]),
    directions: lines.map((pieces) => {
      const { slope, top, bottom } = directionOf(pieces);
      const [left, right] = [pieces[0].left, pieces[pieces.length - 1].right];
      return [...top, ...bottom].map((offset) => [
        geometry.point(left, slope * left + offset, pieces[0].turn),
        geometry.point(right, slope * right + offset, pieces[0].turn),
      ]);
    }),
  };
}
