import type { PageRegions } from "../regions/find-regions.ts";
import { buildGraph, type Divided, type Graph } from "./graph.ts";
import { findGutters, type Gutter } from "./gutters.ts";
import type { EnergyModel } from "./mixture.ts";
import { type SearchResult, searchLines } from "./search.ts";

/** A page's regions after the energy search. */
export interface PageGroups extends PageRegions {
  skew: number;
  gutters: Gutter[];
  /** How far the columns' edges move right for each pixel down. */
  lean: number;
  divided: Divided;
  graph: Graph;
  search: SearchResult;
}

export function groupRegions(page: PageRegions, skew: number, model: EnergyModel): PageGroups {
  const { gutters, lean, divided } = findGutters(page, skew);
  const graph = buildGraph(page.letters, page.xHeight, divided);
  return { ...page, skew, gutters, lean, divided, graph, search: searchLines(page.letters, graph, model, skew) };
}
