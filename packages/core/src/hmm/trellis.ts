/**
 * A hidden Markov model laid out over time: a node for each state that is possible at each step, and an arc
 * for each move, weighted by transition times emission. Node 0 is the start and the last node is the end.
 * The algorithms see only this, so they serve a fixed model and one whose states are made as they are reached.
 */
export class Trellis {
  nodeCount = 1;
  arcCount = 0;
  steps = 1;
  /** Step t holds the nodes firstNode[t] to firstNode[t + 1] - 1, and the arcs that enter them likewise. */
  firstNode: Int32Array = new Int32Array(256);
  firstArc: Int32Array = new Int32Array(256);
  from: Int32Array = new Int32Array(256);
  to: Int32Array = new Int32Array(256);
  /** What the builder wants to remember about each arc. */
  label: Int32Array = new Int32Array(256);
  weight: Float64Array = new Float64Array(256);

  /** Empties the trellis and keeps its memory. */
  clear(): this {
    this.nodeCount = this.steps = 1;
    this.arcCount = 0;
    return this;
  }

  beginStep(): void {
    if (this.steps === this.firstNode.length) this.grow();
    this.firstNode[this.steps] = this.nodeCount;
    this.firstArc[this.steps++] = this.arcCount;
  }

  addNode(): number {
    return this.nodeCount++;
  }

  /** An arc from a node of the step before to one of this step. */
  addArc(from: number, to: number, weight: number, label: number): void {
    const arc = this.arcCount++;
    if (arc === this.from.length) this.grow();
    this.from[arc] = from;
    this.to[arc] = to;
    this.label[arc] = label;
    this.weight[arc] = weight;
  }

  endOfNodes(step: number): number {
    return step + 1 < this.steps ? this.firstNode[step + 1] : this.nodeCount;
  }

  endOfArcs(step: number): number {
    return step + 1 < this.steps ? this.firstArc[step + 1] : this.arcCount;
  }

  private grow(): void {
    this.firstNode = doubled(this.firstNode);
    this.firstArc = doubled(this.firstArc);
    this.from = doubled(this.from);
    this.to = doubled(this.to);
    this.label = doubled(this.label);
    this.weight = doubled(this.weight);
  }
}

function doubled<T extends Int32Array | Float64Array>(values: T): T {
  const larger = new (values.constructor as new (length: number) => T)(2 * values.length);
  larger.set(values);
  return larger;
}
