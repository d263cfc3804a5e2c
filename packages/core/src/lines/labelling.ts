import type { Regions } from "../regions/boxes.ts";
import type { EnergyTerms } from "./energy.ts";
import type { Graph } from "./graph.ts";

/** A change must gain this much, so that rounding never decides one. */
export const LEAST_GAIN = 1e-6;

/**
 * Which edges are on, the groups that they make, and the energy. A trial is scored from the edges and
 * groups that it touches alone, and stays only if it lowers the energy.
 */
export class Labelling {
  energy = 0;
  readonly on: Uint8Array;
  /** Each region's group, named by its leftmost member. */
  readonly groupOf: Int32Array;
  /** The next member to the right, or -1. */
  private readonly next: Int32Array;
  private readonly groupEnergy: Float64Array;
  private readonly members: Int32Array;
  private readonly part: Int32Array;
  private readonly seen: Int32Array;
  private stamp = 0;
  /** Sets of groups already scored together, since many trials would join the same ones. */
  private readonly triedWith: Int32Array;
  private readonly triedEnergy: Float64Array;
  private readonly version: Int32Array;

  constructor(
    private readonly regions: Regions,
    private readonly graph: Graph,
    private readonly terms: EnergyTerms,
  ) {
    const { count } = regions;
    this.on = new Uint8Array(graph.edgeCount);
    this.groupOf = new Int32Array(count).map((_, i) => i);
    this.version = this.groupOf.slice();
    this.stamp = count;
    this.next = new Int32Array(count).fill(-1);
    this.triedWith = new Int32Array(3 * count).fill(-1);
    [this.members, this.part, this.seen] = [0, 1, 2].map(() => new Int32Array(count));
    [this.groupEnergy, this.triedEnergy] = [0, 1].map(() => new Float64Array(count));
  }

  isGrouped(region: number): boolean {
    return this.next[this.groupOf[region]] >= 0;
  }

  /** The groups of more than one region. */
  groups(): number[] {
    const { groupOf, next } = this;
    const groups: number[] = [];
    for (let i = 0; i < groupOf.length; i++) if (groupOf[i] === i && next[i] >= 0) groups.push(i);
    return groups;
  }

  /** From left to right. Valid until the next trial. */
  membersOf(group: number): Int32Array {
    return this.members.subarray(0, this.merge(group, -1, -1));
  }

  /** Tries switching on two consecutive edges together, or one that is given twice. */
  tryLink(first: number, second: number): void {
    const { on, groupOf, groupEnergy } = this;
    const firstWasOn = on[first];
    const secondWasOn = on[second];
    if (firstWasOn & secondWasOn) return;
    let change = 0;
    if (!on[first]) change += this.flip(first);
    if (!on[second]) change += this.flip(second);

    const a = groupOf[this.graph.from[first]];
    let b = groupOf[this.graph.to[first]];
    let c = groupOf[this.graph.to[second]];
    if (c === a || c === b) c = -1;
    if (b === a) {
      b = c;
      c = -1;
    }
    const joined = b < 0 ? 0 : this.joinedEnergy(a, b, c);
    if (b >= 0) change += joined - groupEnergy[a] - groupEnergy[b] - (c < 0 ? 0 : groupEnergy[c]);
    if (this.keep(change)) {
      if (b >= 0) this.makeGroup(this.members, this.merge(a, b, c), joined);
    } else {
      on[first] = firstWasOn;
      on[second] = secondWasOn;
    }
  }

  /** Tries switching off an edge that is on. */
  tryCut(edge: number): void {
    const { from, to } = this.graph;
    const change = this.flip(edge);
    const isKept = this.reaches(from[edge], to[edge])
      ? this.keep(change)
      : this.tryParts(this.groupOf[from[edge]], change);
    if (!isKept) this.on[edge] = 1;
  }

  /** Tries switching off, together, edges that are on and meet at a region. */
  tryFree(region: number, edges: number[]): void {
    let change = 0;
    for (const edge of edges) change += this.flip(edge);
    if (!this.tryParts(this.groupOf[region], change)) for (const edge of edges) this.on[edge] = 1;
  }

  /** Takes a change into the energy if it is a gain. */
  private keep(change: number): boolean {
    if (change < -LEAST_GAIN) this.energy += change;
    return change < -LEAST_GAIN;
  }

  /** Scores the parts that a group has fallen into, after `change` in the terms of its edges, and makes them groups if that gains. */
  private tryParts(group: number, change: number): boolean {
    const { members, seen, part } = this;
    const count = this.merge(group, -1, -1);
    const before = this.stamp;
    const energies: number[] = [];
    let total = change - this.groupEnergy[group];
    for (let i = 0; i < count; i++) {
      if (seen[members[i]] > before) continue;
      this.reaches(members[i], -1);
      const energy = this.terms.group(part, this.listPart(this.stamp, count));
      energies.push(energy);
      total += energy;
    }
    if (!this.keep(total)) return false;
    for (let i = 0; i < energies.length; i++) this.makeGroup(part, this.listPart(before + 1 + i, count), energies[i]);
    return true;
  }

  /** Lists in `part` those of the first `count` members that were seen with a stamp, and gives their count. */
  private listPart(stamp: number, count: number): number {
    const { members, seen, part } = this;
    let length = 0;
    for (let i = 0; i < count; i++) if (seen[members[i]] === stamp) part[length++] = members[i];
    return length;
  }

  /** Switches an edge over, and gives the change in the terms of edges and angles. */
  private flip(edge: number): number {
    const { on, terms } = this;
    const { from, to, firstOut, firstIn, incoming } = this.graph;
    let total = terms.edge[edge];
    for (let next = firstOut[to[edge]]; next < firstOut[to[edge] + 1]; next++) {
      total += on[next] * terms.angle(edge, next);
    }
    for (let at = firstIn[from[edge]]; at < firstIn[from[edge] + 1]; at++) {
      total += on[incoming[at]] * terms.angle(incoming[at], edge);
    }
    on[edge] ^= 1;
    return (2 * on[edge] - 1) * total;
  }

  /** Spreads along the edges that are on, nearest first, marking `seen` with a new stamp until it meets `goal`. */
  private reaches(start: number, goal: number): boolean {
    const { on, seen, part: queue } = this;
    const { from, to, firstOut, firstIn, incoming } = this.graph;
    const stamp = ++this.stamp;
    seen[start] = stamp;
    queue[0] = start;
    for (let head = 0, tail = 1; head < tail; head++) {
      const vertex = queue[head];
      const outgoing = firstOut[vertex + 1] - firstOut[vertex];
      for (let i = firstIn[vertex] - outgoing; i < firstIn[vertex + 1]; i++) {
        const edge = i < firstIn[vertex] ? firstOut[vertex] + firstIn[vertex] - 1 - i : incoming[i];
        const other = from[edge] + to[edge] - vertex;
        if (!on[edge] || seen[other] === stamp) continue;
        if (other === goal) return true;
        seen[other] = stamp;
        queue[tail++] = other;
      }
    }
    return false;
  }

  private joinedEnergy(a: number, b: number, c: number): number {
    const { triedWith, version } = this;
    const third = c < 0 ? -1 : version[c];
    if (triedWith[3 * a] !== version[a] || triedWith[3 * a + 1] !== version[b] || triedWith[3 * a + 2] !== third) {
      triedWith[3 * a] = version[a];
      triedWith[3 * a + 1] = version[b];
      triedWith[3 * a + 2] = third;
      this.triedEnergy[a] = this.terms.group(this.members, this.merge(a, b, c));
    }
    return this.triedEnergy[a];
  }

  /** Lists up to three groups in `members` from left to right, and gives their count. */
  private merge(first: number, second: number, third: number): number {
    const { next, members } = this;
    let a = first;
    let b = second;
    let c = third;
    let count = 0;
    while (a >= 0 || b >= 0 || c >= 0) {
      const member = this.leftmost(this.leftmost(a, b), c);
      members[count++] = member;
      if (member === a) a = next[a];
      else if (member === b) b = next[b];
      else c = next[c];
    }
    return count;
  }

  private leftmost(a: number, b: number): number {
    if (a < 0 || b < 0) return Math.max(a, b);
    const { x } = this.regions;
    return x[a] < x[b] || (x[a] === x[b] && a < b) ? a : b;
  }

  private makeGroup(members: Int32Array, count: number, energy: number): void {
    for (let i = 0; i < count; i++) {
      this.groupOf[members[i]] = members[0];
      this.next[members[i]] = i + 1 < count ? members[i + 1] : -1;
    }
    this.groupEnergy[members[0]] = energy;
    this.version[members[0]] = ++this.stamp;
  }
}
