/** What is drawn over the scan, in the supplied image's pixels. */

import type { Box } from "@galley/core/result";
import { uprightPoint } from "@galley/core/result";
import { cornersOf, enclose } from "@galley/formats/blocks";
import { isDoubtful } from "@galley/review/scale";
import type { VNode } from "preact";
import type { ShownLine, ShownPage } from "../server/desk.ts";

export const LAYERS = {
  lines: "Lines",
  doubtful: "Doubtful words",
  uncovered: "Uncovered ink",
  directions: "Direction lines",
};
export type Layers = Record<keyof typeof LAYERS, boolean>;
export const DIRECTIONS = ["ascender", "x-height", "baseline", "descender"];

/** From the supplied image to the page turned upright, as the six numbers of an SVG matrix. */
export function uprighting(page: ShownPage): number[] {
  const [[x, y], across, down] = [uprightPoint([0, 0], page), uprightPoint([1, 0], page), uprightPoint([0, 1], page)];
  return [across[0] - x, across[1] - y, down[0] - x, down[1] - y, x, y];
}

export function uprightBox(page: ShownPage, box: Box): Box {
  return enclose(cornersOf(box).map((corner) => [...uprightPoint(corner, page), 0, 0]));
}

const outline = (box: Box): string => `M${cornersOf(box).join(" ")}z`;

function Directions({ page, lines }: { page: ShownPage; lines: ShownLine[] }): VNode {
  const across = ({ box, direction: { slope, top, bottom } }: ShownLine, which: number): string => {
    const [left, , width] = uprightBox(page, box);
    return `M${left},${slope * left + [...top, ...bottom][which]}l${width},${slope * width}`;
  };
  return (
    <g>
      {DIRECTIONS.map((name, i) => (
        <path key={name} class={`direction ${name}`} d={lines.map((line) => across(line, i)).join("")} />
      ))}
    </g>
  );
}

export function Marks({ page, layers, chosen }: { page: ShownPage; layers: Layers; chosen?: number }): VNode {
  const { lines, diagnostics } = page;
  const doubtful = lines.flatMap((line) => line.words.filter(isDoubtful));
  return (
    <>
      <g transform={`matrix(${uprighting(page)})`} class={layers.lines ? "outlined" : undefined}>
        {layers.doubtful && <path class="doubtful" d={doubtful.map((word) => outline(word.box)).join("")} />}
        {layers.uncovered && <path class="uncovered" d={diagnostics.uncovered.map(outline).join("")} />}
        {lines.map((line, i) => (
          <polygon
            key={i}
            data-line={i}
            class={i === chosen ? "chosen" : line.was === undefined ? undefined : "corrected"}
            points={line.polygon.join(" ")}
          />
        ))}
      </g>
      <Directions page={page} lines={layers.directions ? lines : []} />
    </>
  );
}
