import type { Box, Line, Point } from "@galley/core/result";
import type { Page } from "../result.ts";

export interface Block {
  box: Box;
  lines: Line[];
}

export function enclose(boxes: Box[]): Box {
  return boxes.reduce(([x, y, width, height], [left, top, across, down]) => {
    const corner = [Math.min(x, left), Math.min(y, top)] as const;
    return [...corner, Math.max(x + width, left + across) - corner[0], Math.max(y + height, top + down) - corner[1]];
  });
}

/** A page's paragraphs in reading order. */
export function blocksOf(page: Page): Block[] {
  const runs: Line[][] = [];
  for (const line of page.status === "failed" ? [] : page.lines) {
    const run = runs.at(-1);
    if (run?.[0].block === line.block) run.push(line);
    else runs.push([line]);
  }
  return runs.map((lines) => ({ box: enclose(lines.map((line) => line.box)), lines }));
}

export function cornersOf([x, y, width, height]: Box): Point[] {
  return [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
}
