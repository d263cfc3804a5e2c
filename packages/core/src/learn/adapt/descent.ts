/** Adam (Kingma and Ba, 2015), with a running average of the weights in place of a falling rate, so that it can stop at any pass. */
import type { GreyImage } from "../../image/grey.ts";
import { LAYER_WEIGHTS } from "./gradient-graph.ts";
import type { Emissions, TrainableNetwork } from "./trainable-network.ts";

/** Lines for each step. */
const BATCH = 4;
const WARM_UP = 15;
const [MOMENTUM, MEMORY] = [0.85, 0.99];
/** The average forgets in about this share of the steps taken so far. */
const AVERAGED = 0.25;
/** Adam's floor on a gradient's size, as a share of its tensor's. Weights that the lines hardly touch then hardly move. */
const FLOOR = 0.2;
/** New characters must be learnt from little, so the output layer moves faster. */
const LAYER_HASTE = 3;

function rootMeanSquare(values: Float32Array): number {
  return Math.sqrt(values.reduce((total, value) => total + value * value, 0) / values.length);
}

export class Descent {
  /** The weights to use. */
  readonly average: Float32Array;
  private readonly weights: Float32Array;
  private readonly gradient: Float32Array;
  private readonly first: Float32Array;
  private readonly second: Float32Array;
  /** Normalisation is folded into the weights, so each channel has a scale of its own, and its steps are in proportion. */
  private readonly channels: { start: number; end: number; scale: number }[][];
  private lines = 0;

  /** @param rate A step, as a share of the size of a channel's weights. */
  constructor(
    private readonly network: TrainableNetwork,
    private readonly rate: number,
  ) {
    const { weights } = network;
    [this.weights, this.average] = [weights.slice(), weights.slice()];
    [this.gradient, this.first, this.second] = [0, 1, 2].map(() => new Float32Array(weights.length));
    this.channels = network.parameters.map(({ name, dims, start, end }) => {
      const count = dims.length === 4 ? dims[0] : 1;
      const each = (end - start) / count;
      return Array.from({ length: count }, (_, i) => {
        const span = { start: start + i * each, end: start + (i + 1) * each };
        return {
          ...span,
          scale: rootMeanSquare(weights.subarray(span.start, span.end)) * (name === LAYER_WEIGHTS ? LAYER_HASTE : 1),
        };
      });
    });
  }

  /** @param errorsOf The gradient of the line's cost by the output layer's sums, or undefined to pass over the line. */
  async learn(strip: GreyImage, errorsOf: (emissions: Emissions) => Float32Array | undefined): Promise<void> {
    const pass = await this.network.forward(strip, this.weights);
    const errors = errorsOf(pass);
    if (!errors) return;
    await pass.backward(errors, this.gradient);
    if (++this.lines % BATCH === 0) this.step(this.lines / BATCH);
  }

  private step(count: number): void {
    const { weights, average, gradient, first, second } = this;
    const rate = this.rate * Math.min(1, count / WARM_UP);
    const remembered = Math.min(MEMORY, 1 - 1 / count);
    const share = Math.min(1, 1 / (AVERAGED * count));
    for (const channels of this.channels) {
      const [from, to] = [channels[0].start, channels[channels.length - 1].end];
      let total = 0;
      for (let i = from; i < to; i++) {
        second[i] = remembered * second[i] + (1 - remembered) * gradient[i] * gradient[i];
        total += second[i];
      }
      const floor = FLOOR * Math.sqrt(total / (to - from)) + 1e-12;
      for (const { start, end, scale } of channels) {
        for (let i = start; i < end; i++) {
          first[i] = MOMENTUM * first[i] + (1 - MOMENTUM) * gradient[i];
          weights[i] -= (rate * scale * first[i]) / (Math.sqrt(second[i]) + floor);
          average[i] += share * (weights[i] - average[i]);
        }
      }
    }
    gradient.fill(0);
  }
}
