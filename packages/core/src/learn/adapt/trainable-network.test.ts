import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { greyImage } from "../../image/grey.ts";
import { Random } from "../../numeric/random.ts";
import { layerWithin, TrainableNetwork } from "./trainable-network.ts";

const part = (name: string) => readFileSync(`models/${name}`);
const random = new Random(1);
const strip = greyImage(96, 32);
strip.data.set(strip.data.map((_, i) => (i > 900 && i < 2200 && random.chance(0.3) ? 255 : 0)));

describe.each(["network.onnx", "skimmer.onnx"])("%s", (name) => {
  const open = () =>
    TrainableNetwork.open(
      part(name),
      name === "network.onnx"
        ? {
            values: new Float32Array(Uint8Array.from(part("output-layer.bin")).buffer),
            classes: JSON.parse(part("alphabet.json").toString()).length + 1,
          }
        : layerWithin(part(name)),
    );

  test("every tensor's gradient is what finite differences give", async () => {
    const network = await open();
    const label = 5;
    const cost = async (weights: Float32Array) => {
      const { chances, classes } = await network.forward(strip, weights);
      return chances.reduce((total, chance, at) => total - (at % classes === label ? Math.log(chance) : 0), 0);
    };
    const pass = await network.forward(strip, network.weights);
    const gradient = new Float32Array(network.weights.length);
    await pass.backward(
      pass.chances.map((chance, at) => chance - Number(at % pass.classes === label)),
      gradient,
    );
    for (const { name, start, end } of network.parameters) {
      // A step along the gradient that should change the cost by 0.1.
      const square = gradient.subarray(start, end).reduce((total, value) => total + value ** 2, 0);
      const moved = (way: number) => {
        const weights = network.weights.slice();
        for (let at = start; at < end; at++) weights[at] += (0.05 * way * gradient[at]) / square;
        return cost(weights);
      };
      expect(Math.abs(((await moved(1)) - (await moved(-1))) / 0.1 - 1), name).toBeLessThan(0.1);
    }
  });

  test("changed weights come back from int8 as they were, to within a step", async () => {
    const network = await open();
    const changed = network.weights.map((weight) => weight * random.between(0.8, 1.2));
    const { onnx, layer } = network.quantised(changed);
    const held = name === "skimmer.onnx" ? layerWithin(onnx) : { values: layer, classes: network.classes };
    const { weights, parameters } = await TrainableNetwork.open(onnx, held);
    for (const { name, start, end } of parameters) {
      let [largest, worst] = [0, 0];
      for (let at = start; at < end; at++) {
        largest = Math.max(largest, Math.abs(changed[at]));
        worst = Math.max(worst, Math.abs(weights[at] - changed[at]));
      }
      expect(worst, name).toBeLessThan(largest / 100);
    }
  });
});
