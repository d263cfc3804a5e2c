import { Forest, type StoredForest } from "./forest.ts";
import stored from "./model.json" with { type: "json" };

/** The learnt decisions of arranging, by name. `training/layout/train.ts` writes model.json. */
export type LayoutModel = (decision: string) => Forest;

export function openLayoutModel(forests: Record<string, StoredForest>): LayoutModel {
  const open = new Map<string, Forest>();
  return (decision) => {
    const forest = open.get(decision) ?? new Forest(forests[decision].nodes);
    open.set(decision, forest);
    return forest;
  };
}

export const layoutModel = openLayoutModel(stored);
