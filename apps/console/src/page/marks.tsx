/** What is drawn over the scan, in the pixels of the supplied image turned upright. */

import { cornersOf } from "@galley/core/blocks";
import { type Box, uprightPoint } from "@galley/core/result";
import { isDoubtful } from "@galley/review/scale";
import { uprightBox } from "@galley/review/shapes";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Field, ShownPage } from "../server/sheet.ts";
import type { Item } from "./items.ts";

export const LAYERS = {
  lines: "Lines",
  blocks: "Blocks",
  doubtful: "Doubts",
  uncovered: "Uncovered ink",
  directions: "Direction lines",
};
export type Layers = Record<keyof typeof LAYERS, boolean>;
export const DIRECTIONS = ["ascender", "x-height", "baseline", "descender"];

/** From the supplied image to the page turned upright, as the six numbers of an SVG matrix. */
function uprighting(page: ShownPage): number[] {
  const [[x, y], across, down] = [uprightPoint([0, 0], page), uprightPoint([1, 0], page), uprightPoint([0, 1], page)];
  return [across[0] - x, across[1] - y, down[0] - x, down[1] - y, x, y];
}

const outlines = (boxes: Box[]): string => boxes.map((box) => `M${cornersOf(box).join(" ")}z`).join("");

function Directions({ page, fields }: { page: ShownPage; fields: Field[] }): VNode {
  const across = ({ line }: Field, which: number): string => {
    if (!line) return "";
    const [[left, , width], { slope, top, bottom }] = [uprightBox(page, line.box), line.direction];
    return `M${left},${slope * left + [...top, ...bottom][which]}l${width},${slope * width}`;
  };
  return (
    <g>
      {DIRECTIONS.map((name, i) => (
        <path key={name} class={`direction ${name}`} d={fields.map((field) => across(field, i)).join("")} />
      ))}
    </g>
  );
}

interface Props {
  page: ShownPage;
  layers: Layers;
  /** The words that a search found. */
  hits: Box[];
  chosen?: Item;
  /** Lines that are not saved yet, and the box that is being drawn. */
  drawn: Box[];
}

export function Marks({ page, layers, hits, chosen, drawn }: Props): VNode {
  const transform = `matrix(${uprighting(page)})`;
  const still = useMemo(() => {
    const fields = page.blocks.flatMap((block) => block.fields);
    const doubtful = fields.flatMap((field) => field.words.filter(isDoubtful));
    const blocks = page.blocks.filter(({ type }) => type !== "separator");
    const corners = blocks.map(({ box }) => uprightBox(page, box));
    return (
      <>
        <g transform={transform} class={layers.lines ? "outlined" : undefined}>
          {layers.blocks && <path class="blocks" d={blocks.map(({ polygon }) => `M${polygon.join(" ")}z`).join("")} />}
          {layers.doubtful && <path class="doubtful" d={outlines(doubtful.map((word) => word.box))} />}
          {layers.uncovered && <path class="uncovered" d={outlines(page.diagnostics.uncovered)} />}
          {hits.length > 0 && <path class="hit" d={outlines(hits)} />}
          {fields.map(({ polygon, was }, i) => (
            <polygon
              key={i}
              data-line={i}
              class={was === undefined ? undefined : "corrected"}
              points={polygon.join(" ")}
            />
          ))}
        </g>
        {layers.blocks &&
          corners.map(([x, y], i) => (
            <text key={i} x={x} y={y} font-size={Math.max(page.width, page.height) / 70}>
              {i + 1}
            </text>
          ))}
        <Directions page={page} fields={layers.directions ? fields : []} />
      </>
    );
  }, [page, layers, hits]);
  return (
    <>
      {still}
      <g transform={transform}>
        <path class="drawn" d={outlines(drawn)} />
        {chosen && <polygon class="chosen" points={(chosen.field?.polygon ?? cornersOf(chosen.box)).join(" ")} />}
      </g>
    </>
  );
}
