import { most } from "../numeric/branchless.ts";
import { repeat } from "../numeric/repeat.ts";
import type { Regions } from "../regions/boxes.ts";
import { DirectionFit } from "./direction.ts";
import type { Graph } from "./graph.ts";
import { heightRatio, inclination } from "./measures.ts";
import { Cost, type EnergyModel } from "./mixture.ts";

const three = new Int32Array(3);

/** The weighted terms of eq. 12 for the parts of one graph. Those of edges and pairs of edges are cached. */
export class EnergyTerms {
  /** Eq. 15, for each edge. */
  readonly edge: Float64Array;
  readonly fit: DirectionFit;
  /** Eqs. 17 and 18 for the last group scored. */
  distance = Number.NaN;
  bands = Number.NaN;
  /** Eq. 16 for edge e and the k-th edge out of its far end, at 4e + k. */
  private readonly angles: Float64Array;
  private readonly costs: Record<keyof EnergyModel["mixtures"], Cost>;

  constructor(
    private readonly regions: Regions,
    private readonly graph: Graph,
    { mixtures, weights }: EnergyModel,
    skew: number,
  ) {
    const { edgeCount } = graph;
    this.costs = {
      heightRatio: new Cost(mixtures.heightRatio, weights.heightRatio),
      centroidAngle: new Cost(mixtures.centroidAngle, weights.centroidAngle),
      distance: new Cost(mixtures.distance, weights.distance),
      topBand: new Cost(mixtures.topBand, weights.bands),
      middleBand: new Cost(mixtures.middleBand, weights.bands),
      bottomBand: new Cost(mixtures.bottomBand, weights.bands),
    };
    this.fit = new DirectionFit(regions, skew);
    this.edge = new Float64Array(edgeCount);
    this.angles = new Float64Array(4 * edgeCount);
    const inclinations = new Float64Array(edgeCount);
    repeat(edgeCount, (edge) => this.scoreEdge(edge, inclinations));
    repeat(edgeCount, (edge) => this.scoreAngles(edge, inclinations));
  }

  private scoreEdge(edge: number, inclinations: Float64Array): void {
    const { from, to } = this.graph;
    inclinations[edge] = inclination(this.regions, from[edge], to[edge]);
    this.edge[edge] = this.costs.heightRatio.at(heightRatio(this.regions, from[edge], to[edge]));
  }

  private scoreAngles(edge: number, inclinations: Float64Array): void {
    const { to, firstOut } = this.graph;
    for (let next = firstOut[to[edge]], at = 4 * edge; next < firstOut[to[edge] + 1]; next++, at++) {
      this.angles[at] = this.costs.centroidAngle.at(Math.abs(inclinations[edge] - inclinations[next]));
    }
  }

  angle(first: number, second: number): number {
    return this.angles[4 * first + second - this.graph.firstOut[this.graph.to[first]]];
  }

  /** Fits T to a group, given from left to right, and scores it. A lone region costs nothing. */
  group(members: Int32Array, count: number): number {
    if (count < 2) return 0;
    this.fit.fit(members, count);
    return this.score(members, count);
  }

  /** The energy of two consecutive edges that stand alone. */
  triplet(first: number, second: number): number {
    const { from, to } = this.graph;
    three[0] = from[first];
    three[1] = to[first];
    three[2] = to[second];
    this.fit.fitThree(three[0], three[1], three[2]);
    return this.edge[first] + this.edge[second] + this.angle(first, second) + this.score(three, 3);
  }

  private score(members: Int32Array, count: number): number {
    const { fit, costs } = this;
    if (fit.middleBand <= 0) return Number.POSITIVE_INFINITY;
    let distance = 0;
    for (let i = 0; i < count; i++) distance += this.misfit(members[i]);
    const outer = most(costs.topBand.at(fit.topBand), costs.bottomBand.at(fit.bottomBand));
    this.distance = distance;
    this.bands = most(outer, costs.middleBand.at(fit.middleBand));
    return this.distance + this.bands;
  }

  /** One member's share of eq. 17, in the last group scored. */
  misfit(member: number): number {
    return this.costs.distance.at(this.fit.distance(member));
  }
}
