import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { type Regions, regionsOf } from "../regions/boxes.ts";
import { DirectionFit } from "./direction.ts";
import { buildGraph, type Graph, mayLink, NEIGHBOURS } from "./graph.ts";
import { LEAST_GAIN } from "./labelling.ts";
import { textLike } from "./literal.test-support.ts";
import type { EnergyModel } from "./mixture.ts";
import { lengthKey, searchLines, tripletKey } from "./search.ts";

const shipped: EnergyModel = JSON.parse(readFileSync(new URL("../../../../models/page.json", import.meta.url), "utf8"));
const model = { ...shipped, weights: { heightRatio: 1, centroidAngle: 0.7, distance: 1.2, bands: 0.9 } };
const range = (count: number) => Array.from({ length: count }, (_, i) => i);
const total = (values: number[]) => values.reduce((a, b) => a + b, 0);
const graphOf = (regions: Regions) => buildGraph(regions, 16, () => false);

/** Eq. 14, weighted. */
function cost(term: string, measure: string, value: number) {
  const { means, deviations, threshold } = model.mixtures[measure];
  return model.weights[term] * (Math.min(...means.map((mean, i) => ((value - mean) / deviations[i]) ** 2)) - threshold);
}

function groupsOf({ x, count }: Regions, { from, to }: Graph, on: number[]) {
  let groups = range(count).map((vertex) => [vertex]);
  for (const edge of on) {
    const joined = groups.filter((group) => group.includes(from[edge]) || group.includes(to[edge]));
    groups = [...groups.filter((group) => !joined.includes(group)), joined.flat()];
  }
  return groups.filter((group) => group.length > 1).map((group) => group.sort((a, b) => x[a] - x[b] || a - b));
}

/** Eqs. 3 to 10, 17 and 18. The fit has a literal twin of its own. */
function groupCosts(regions: Regions, members: number[]) {
  const { left, top, bottom } = regions;
  const fit = new DirectionFit(regions, 0);
  fit.fit(members, members.length);
  const { slope, t1, t2, b1, b2 } = fit;
  const tallest = Math.max(...members.map((c) => bottom[c] - top[c]));
  const nearest = (offsets: number[], c: number, y: number) =>
    Math.min(...offsets.map((o) => Math.abs(slope * left[c] + o - y)));
  const distances = members.map((c) =>
    cost("distance", "distance", Math.max(nearest([t1, t2], c, top[c]), nearest([b1, b2], c, bottom[c])) / tallest),
  );
  const bands = Object.entries({ topBand: t2 - t1, middleBand: b1 - t2, bottomBand: b2 - b1 }).map(([band, height]) =>
    cost("bands", band, height / tallest),
  );
  return { distances, bands: b1 > t2 ? Math.max(...bands) : Number.POSITIVE_INFINITY };
}

/** Eq. 12 over the whole graph, from nothing. */
function energyOf(regions: Regions, graph: Graph, on: number[]) {
  const { top, bottom, x, y } = regions;
  const { from, to } = graph;
  const angle = (e: number) => Math.atan2(y[to[e]] - y[from[e]], x[to[e]] - x[from[e]]);
  const groups = groupsOf(regions, graph, on).map((members) => groupCosts(regions, members));
  const terms = {
    heightRatio: total(
      on.map((e) =>
        cost("heightRatio", "heightRatio", Math.log((bottom[from[e]] - top[from[e]]) / (bottom[to[e]] - top[to[e]]))),
      ),
    ),
    centroidAngle: total(
      on.flatMap((e) =>
        on
          .filter((f) => from[f] === to[e])
          .map((f) => cost("centroidAngle", "centroidAngle", Math.abs(angle(e) - angle(f)))),
      ),
    ),
    distance: total(groups.flatMap((group) => group.distances)),
    bands: total(groups.map((group) => group.bands)),
  };
  return { ...terms, total: total(Object.values(terms)) };
}

/** The three passes, scoring the whole graph for every trial. */
function literalSearch(regions: Regions, graph: Graph) {
  const { from, to } = graph;
  const edges = range(graph.edgeCount);
  const energy = (labelling: number[]) => energyOf(regions, graph, labelling).total;
  let [on, least]: [number[], number] = [[], 0];
  const attempt = (trial: number[]) => {
    const value = trial.length === on.length ? least : energy(trial);
    if (value < least - LEAST_GAIN) [on, least] = [trial, value];
  };
  const touching = (vertex: number) => on.filter((e) => from[e] === vertex || to[e] === vertex);

  const pairs = edges.flatMap((e) =>
    edges.filter((f) => from[f] === to[e]).map((f) => ({ pair: [e, f], alone: energy([e, f]) })),
  );
  const good = pairs.filter(({ alone }) => alone < 0).sort((a, b) => tripletKey(a.alone) - tripletKey(b.alone));
  for (const { pair } of good) attempt([...new Set([...on, ...pair])]);
  const triplets = least;

  edges.sort((e, f) => lengthKey(regions, from[e], to[e]) - lengthKey(regions, from[f], to[f]));
  for (const e of edges) if (touching(from[e]).length + touching(to[e]).length > 0) attempt([...new Set([...on, e])]);
  const extend = least;

  for (const e of edges) attempt(on.filter((f) => f !== e));
  const intruders = groupsOf(regions, graph, on).flatMap((members) =>
    members.filter((_, i) => groupCosts(regions, members).distances[i] > 0),
  );
  for (const vertex of intruders.sort((a, b) => a - b)) {
    const held = touching(vertex);
    if (held.length > 1) attempt(on.filter((e) => !held.includes(e)));
  }
  return { on: on.sort((a, b) => a - b), energy: { triplets, extend, prune: least } };
}

it("links each region to its three nearest permitted neighbours", () => {
  const property = fc.property(textLike, (regions) => {
    const { x, y, count } = regions;
    const { to, firstOut } = graphOf(regions);
    for (const a of range(count)) {
      const away = (b: number) => Math.hypot(x[b] - x[a], y[b] - y[a]);
      const nearest = range(count)
        .filter((b) => mayLink(regions, a, b))
        .sort((b, c) => away(b) - away(c));
      expect([...to.subarray(firstOut[a], firstOut[a + 1])]).toEqual(nearest.slice(0, NEIGHBOURS));
    }
  });
  fc.assert(property, { seed: 2, numRuns: 100 });
});

it("makes the same moves as a search that scores the whole graph, and reports the paper's energies", () => {
  const gains = { extend: 0, prune: 0 };
  const property = fc.property(textLike, (regions) => {
    const graph = graphOf(regions);
    const fast = searchLines(regions, graph, model, 0);
    const slow = literalSearch(regions, graph);
    expect(range(graph.edgeCount).filter((edge) => fast.on[edge])).toEqual(slow.on);
    for (const pass of ["triplets", "extend", "prune"]) expect(fast.energy[pass]).toBeCloseTo(slow.energy[pass], 6);
    expect(fast.groups.map((group) => group.members).sort()).toEqual(groupsOf(regions, graph, slow.on).sort());
    for (const { members, energy } of fast.groups) {
      const own = energyOf(
        regions,
        graph,
        slow.on.filter((edge) => members.includes(graph.from[edge])),
      );
      for (const term of Object.keys(own)) expect(energy[term]).toBeCloseTo(own[term], 6);
    }
    gains.extend += Number(slow.energy.extend < slow.energy.triplets);
    gains.prune += Number(slow.energy.prune < slow.energy.extend);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
  // Otherwise the cases would say nothing of the later passes.
  expect(Math.min(gains.extend, gains.prune)).toBeGreaterThan(2);
});

it("makes no edge across a gutter, and no group of two lone regions or of none", () => {
  const row = (count: number) =>
    regionsOf(range(count).map((i) => ({ left: 14 * i, right: 14 * i + 12, top: 10, bottom: 26 })));
  const groups = (regions: Regions, wall: number) =>
    searchLines(
      regions,
      buildGraph(regions, 16, (left, right) => left < wall && wall < right),
      shipped,
      0,
    ).groups.map((group) => group.members);
  expect(groups(row(8), 55)).toEqual([
    [0, 1, 2, 3],
    [4, 5, 6, 7],
  ]);
  expect(groups(row(2), 500)).toEqual([]);
  expect(groups(row(0), 500)).toEqual([]);
});
