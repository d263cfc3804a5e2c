import type { PageGroups } from "../lines/group-regions.ts";
import { rectOf } from "../regions/boxes.ts";
import type { PageTrace, Point } from "../result.ts";
import type { ReadLine } from "../verify/verify.ts";
import type { Geometry } from "./geometry.ts";
import { directionOf } from "./report-line.ts";

/** @param lines The pieces of each line of the result. */
export function traceOf(
  { letters, graph, search, scale }: Pick<PageGroups, "letters" | "graph" | "search" | "scale">,
  lines: ReadLine[][],
  geometry: Geometry,
): PageTrace {
  const at = (x: number, y: number): Point => geometry.point(x * scale, y * scale);
  const centroid = (i: number): Point => at(letters.x[i], letters.y[i]);
  const linked = [...search.on.keys()].filter((edge) => search.on[edge]);
  return {
    regions: Array.from({ length: letters.count }, (_, i) => geometry.corners(rectOf(letters, i), scale)),
    links: linked.map((edge) => [centroid(graph.from[edge]), centroid(graph.to[edge])]),
    directions: lines.map((pieces) => {
      const { slope, top, bottom } = directionOf(pieces);
      const [left, right] = [pieces[0].candidate.left, pieces[pieces.length - 1].candidate.right];
      return [...top, ...bottom].map((offset) => [at(left, slope * left + offset), at(right, slope * right + offset)]);
    }),
  };
}
