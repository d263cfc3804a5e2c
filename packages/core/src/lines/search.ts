import { clamp, groupBy } from "../numeric/statistics.ts";
import type { Regions } from "../regions/boxes.ts";
import type { Diagnostics, Direction, LineEnergy } from "../result.ts";
import { EnergyTerms } from "./energy.ts";
import type { Graph } from "./graph.ts";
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
  return Math.min(KEYS - 1, Math.floor(8 * Math.sqrt((x[b] - x[a]) ** 2 + (y[b] - y[a]) ** 2)));
}

/** Pass 1: each pair of consecutive edges that would lower the energy if it stood alone, best first. */
function linkTriplets(graph: Graph, terms: EnergyTerms, labelling: Labelling): void {
  const { edgeCount, from, to, firstOut } = graph;
  const [firsts, seconds, keys] = [0, 1, 2].map(() => new Int32Array(3 * edgeCount));
  const members = new Int32Array(3);
  let count = 0;
  for (let first = 0; first < edgeCount; first++) {
    for (let second = firstOut[to[first]]; second < firstOut[to[first] + 1]; second++) {
      members[0] = from[first];
      members[1] = to[first];
      members[2] = to[second];
      const energy = terms.edge[first] + terms.edge[second] + terms.angle(first, second) + terms.group(members, 3);
      if (energy >= 0) continue;
      firsts[count] = first;
      seconds[count] = second;
      keys[count++] = tripletKey(energy);
    }
  }
  for (const i of groupBy(keys.subarray(0, count), KEYS).items) labelling.tryLink(firsts[i], seconds[i]);
}

/** Pass 3: each edge that is on, and then all edges of each region that lies badly on its group's lines. */
function prune(regions: Regions, graph: Graph, terms: EnergyTerms, labelling: Labelling, byLength: Int32Array): void {
  const { on, groupOf } = labelling;
  for (const edge of byLength) if (on[edge]) labelling.tryCut([edge]);
  const intruders: number[] = [];
  for (let group = 0; group < regions.count; group++) {
    if (groupOf[group] !== group || !labelling.isGrouped(group)) continue;
    const members = labelling.membersOf(group);
    terms.group(members, members.length);
    for (const member of members) if (terms.misfit(member) > 0) intruders.push(member);
  }
  for (const vertex of intruders.sort((a, b) => a - b)) {
    const edges = [...graph.incoming.subarray(graph.firstIn[vertex], graph.firstIn[vertex + 1])];
    for (let edge = graph.firstOut[vertex]; edge < graph.firstOut[vertex + 1]; edge++) edges.push(edge);
    const held = edges.filter((edge) => on[edge]);
    if (held.length > 1) labelling.tryCut(held);
  }
}

function describe(members: number[], { to, firstOut }: Graph, terms: EnergyTerms, on: Uint8Array): Group {
  let heightRatio = 0;
  let centroidAngle = 0;
  for (const member of members) {
    for (let edge = firstOut[member]; edge < firstOut[member + 1]; edge++) {
      if (!on[edge]) continue;
      heightRatio += terms.edge[edge];
      for (let next = firstOut[to[edge]]; next < firstOut[to[edge] + 1]; next++) {
        if (on[next]) centroidAngle += terms.angle(edge, next);
      }
    }
  }
  const total = heightRatio + centroidAngle + terms.group(members, members.length);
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
  const { on, groupOf } = labelling;

  linkTriplets(graph, terms, labelling);
  const triplets = labelling.energy;

  // Pass 2 only extends groups: any two lone regions would fit T exactly.
  const lengths = new Int32Array(edgeCount);
  for (let edge = 0; edge < edgeCount; edge++) lengths[edge] = lengthKey(regions, from[edge], to[edge]);
  const byLength = groupBy(lengths, KEYS).items;
  for (const edge of passes > 1 ? byLength : []) {
    if (labelling.isGrouped(from[edge]) || labelling.isGrouped(to[edge])) labelling.tryLink(edge);
  }
  const extend = labelling.energy;

  if (passes > 2) prune(regions, graph, terms, labelling, byLength);

  const groups: Group[] = [];
  for (let group = 0; group < regions.count; group++) {
    if (groupOf[group] === group && labelling.isGrouped(group))
      groups.push(describe(labelling.membersOf(group), graph, terms, on));
  }
  return { groups, on, energy: { triplets, extend, prune: labelling.energy } };
}
