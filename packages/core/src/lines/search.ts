import { repeat } from "../numeric/repeat.ts";
import { clamp, groupBy } from "../numeric/statistics.ts";
import type { Regions } from "../regions/boxes.ts";
import type { Diagnostics, Direction, LineEnergy } from "../result.ts";
import { EnergyTerms } from "./energy.ts";
import { type Graph, NEIGHBOURS } from "./graph.ts";
import { Labelling } from "./labelling.ts";
import type { EnergyModel } from "./mixture.ts";

/** Regions that the search left linked. */
export interface Group {
  /** From left to right. */
  members: number[];
  direction: Direction;
  energy: LineEnergy;
}

export interface SearchResult {
  groups: Group[];
  /** 1 for each edge that is on. */
  on: Uint8Array;
  energy: Diagnostics["energy"];
}

/** Trials are ordered by a counting sort, on keys rounded to an eighth of a unit; ties go by edge number. */
const KEYS = 2048;

export function tripletKey(energy: number): number {
  return clamp(KEYS - 1 - Math.floor(-8 * energy + 1e-6), 0, KEYS - 1);
}

export function lengthKey({ x, y }: Regions, a: number, b: number): number {
  return Math.min(KEYS - 1, Math.floor(8 * Math.sqrt((x[b] - x[a]) * (x[b] - x[a]) + (y[b] - y[a]) * (y[b] - y[a]))));
}

/** Pass 1: each pair of consecutive edges that would lower the energy if it stood alone, best first. */
function linkTriplets(graph: Graph, terms: EnergyTerms, labelling: Labelling): void {
  const [firsts, seconds, keys] = [0, 1, 2].map(() => new Int32Array(NEIGHBOURS * graph.edgeCount));
  const { to, firstOut } = graph;
  let count = 0;
  repeat(graph.edgeCount, (first) => {
    for (let second = firstOut[to[first]]; second < firstOut[to[first] + 1]; second++) {
      const energy = terms.triplet(first, second);
      if (energy >= 0) continue;
      firsts[count] = first;
      seconds[count] = second;
      keys[count++] = tripletKey(energy);
    }
  });
  const { items } = groupBy(keys.subarray(0, count), KEYS);
  repeat(items.length, (i) => labelling.tryLink(firsts[items[i]], seconds[items[i]]));
}

/** Pass 2 only extends groups: any two lone regions would fit T exactly. */
function extend({ from, to }: Graph, labelling: Labelling, byLength: Int32Array): void {
  repeat(byLength.length, (i) => {
    const edge = byLength[i];
    if (labelling.isGrouped(from[edge]) || labelling.isGrouped(to[edge])) labelling.tryLink(edge, edge);
  });
}

/** Pass 3: each edge that is on, and then all edges of each region that lies badly on its group's lines. */
function prune(graph: Graph, terms: EnergyTerms, labelling: Labelling, byLength: Int32Array): void {
  const { on } = labelling;
  repeat(byLength.length, (i) => {
    if (on[byLength[i]]) labelling.tryCut(byLength[i]);
  });
  const intruders: number[] = [];
  for (const group of labelling.groups()) {
    const members = labelling.membersOf(group);
    terms.group(members, members.length);
    for (let i = 0; i < members.length; i++) if (terms.misfit(members[i]) > 0) intruders.push(members[i]);
  }
  for (const vertex of Int32Array.from(intruders).sort()) {
    const held = heldEdges(graph, on, vertex);
    if (held.length > 1) labelling.tryFree(vertex, held);
  }
}

function heldEdges({ firstIn, incoming, firstOut }: Graph, on: Uint8Array, vertex: number): number[] {
  const held: number[] = [];
  for (let at = firstIn[vertex]; at < firstIn[vertex + 1]; at++) if (on[incoming[at]]) held.push(incoming[at]);
  for (let edge = firstOut[vertex]; edge < firstOut[vertex + 1]; edge++) if (on[edge]) held.push(edge);
  return held;
}

function describe(listed: Int32Array, { to, firstOut }: Graph, terms: EnergyTerms, on: Uint8Array): Group {
  const members: number[] = [];
  let heightRatio = 0;
  let centroidAngle = 0;
  for (let i = 0; i < listed.length; i++) {
    const member = listed[i];
    members.push(member);
    for (let edge = firstOut[member]; edge < firstOut[member + 1]; edge++) {
      if (!on[edge]) continue;
      heightRatio += terms.edge[edge];
      for (let next = firstOut[to[edge]]; next < firstOut[to[edge] + 1]; next++) {
        if (on[next]) centroidAngle += terms.angle(edge, next);
      }
    }
  }
  const total = heightRatio + centroidAngle + terms.group(listed, listed.length);
  const energy = { total, heightRatio, centroidAngle, distance: terms.distance, bands: terms.bands };
  return { members, direction: terms.fit.direction, energy };
}

/**
 * The three-pass search of Neumann and Matas for the labelling of least energy. It finds a local minimum.
 * @param passes Fewer than three stop it early, to measure what the rest contribute.
 */
export function searchLines(
  regions: Regions,
  graph: Graph,
  model: EnergyModel,
  skew: number,
  passes = 3,
): SearchResult {
  const { edgeCount, from, to } = graph;
  const terms = new EnergyTerms(regions, graph, model, skew);
  const labelling = new Labelling(regions, graph, terms);
  const { on } = labelling;

  linkTriplets(graph, terms, labelling);
  const triplets = labelling.energy;

  const lengths = new Int32Array(edgeCount).map((_, edge) => lengthKey(regions, from[edge], to[edge]));
  const byLength = groupBy(lengths, KEYS).items;
  if (passes > 1) extend(graph, labelling, byLength);
  const extended = labelling.energy;

  if (passes > 2) prune(graph, terms, labelling, byLength);
  const groups = labelling.groups().map((group) => describe(labelling.membersOf(group), graph, terms, on));
  return { groups, on, energy: { triplets, extend: extended, prune: labelling.energy } };
}
