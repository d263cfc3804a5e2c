import type { Regions } from "../regions/boxes.ts";
import { DirectionFit } from "./direction.ts";
import type { Graph } from "./graph.ts";
import { heightRatio, inclination } from "./measures.ts";
import { cost, type EnergyModel } from "./mixture.ts";

/** The weighted terms of eq. 12 for the parts of one graph. Those of edges and pairs of edges are cached. */
export class EnergyTerms {
  /** Eq. 15, for each edge. */
  readonly edge: Float64Array;
  readonly fit: DirectionFit;
  /** Eqs. 17 and 18 for the last group scored. */
  distance = 0;
  bands = 0;
  /** Eq. 16 for edge e and the k-th edge out of its far end, at 4e + k. */
  private readonly angles: Float64Array;

  constructor(
    regions: Regions,
    private readonly graph: Graph,
    private readonly model: EnergyModel,
    skew: number,
  ) {
    const { edgeCount, from, to, firstOut } = graph;
    const { mixtures, weights } = model;
    const inclinations = new Float64Array(edgeCount);
    this.fit = new DirectionFit(regions, skew);
    this.edge = new Float64Array(edgeCount);
    this.angles = new Float64Array(4 * edgeCount);
    for (let e = 0; e < edgeCount; e++) {
      inclinations[e] = inclination(regions, from[e], to[e]);
      this.edge[e] = weights.heightRatio * cost(mixtures.heightRatio, heightRatio(regions, from[e], to[e]));
    }
    for (let e = 0; e < edgeCount; e++) {
      for (let next = firstOut[to[e]], at = 4 * e; next < firstOut[to[e] + 1]; next++, at++) {
        this.angles[at] =
          weights.centroidAngle * cost(mixtures.centroidAngle, Math.abs(inclinations[e] - inclinations[next]));
      }
    }
  }

  angle(first: number, second: number): number {
    return this.angles[4 * first + second - this.graph.firstOut[this.graph.to[first]]];
  }

  /** Fits T to a group, given from left to right, and scores it. A lone region costs nothing. */
  group(members: ArrayLike<number>, count: number): number {
    if (count < 2) return 0;
    const { fit } = this;
    const { mixtures, weights } = this.model;
    fit.fit(members, count);
    if (fit.middleBand <= 0) return Number.POSITIVE_INFINITY;
    let distance = 0;
    for (let i = 0; i < count; i++) distance += this.misfit(members[i]);
    const top = cost(mixtures.topBand, fit.topBand);
    const middle = cost(mixtures.middleBand, fit.middleBand);
    const bottom = cost(mixtures.bottomBand, fit.bottomBand);
    this.distance = distance;
    this.bands = weights.bands * Math.max(top, middle, bottom);
    return this.distance + this.bands;
  }

  /** One member's share of eq. 17, in the last group scored. */
  misfit(member: number): number {
    return this.model.weights.distance * cost(this.model.mixtures.distance, this.fit.distance(member));
  }
}
