/** Marginal notes, captions and pictures stand outside the flow of the text, and are put in where they break no sentence. */
import type { Rect } from "../regions/boxes.ts";
import { sharedX, sharedY } from "./frame.ts";
import type { Sheet } from "./pieces.ts";
import { ENDING, OPENING } from "./text-shape.ts";
import type { Zone } from "./zones.ts";

/** In x-heights: how far a caption lies from its picture or table, and a picture from the text beside it. */
const NEAR = 8;

export const isFloat = ({ type }: Zone): boolean => type === "marginalia" || type === "caption" || type === "picture";

const distance = (a: Rect, b: Rect): number => Math.hypot(Math.max(0, -sharedX(a, b)), Math.max(0, -sharedY(a, b)));

function nearestOf(zones: Zone[], measure: (zone: Zone) => number): number {
  let best = -1;
  let least = Number.POSITIVE_INFINITY;
  for (const [i, zone] of zones.entries()) {
    const value = measure(zone);
    if (value < least) [best, least] = [i, value];
  }
  return best;
}

function runsOn(zone: Zone, next: Zone | undefined): boolean {
  if (zone.type !== "paragraph" || next?.type !== "paragraph") return false;
  return zone.rows[zone.rows.length - 1].shape.ending <= ENDING.comma || next.rows[0].shape.opening === OPENING.small;
}

/** The index of the block in the flow that a float follows; -1 puts it first. */
function anchorOf(float: Zone, flow: Zone[], size: number): number {
  if (float.type === "marginalia") {
    const start = float.rows[0];
    return nearestOf(
      flow,
      (zone) =>
        distance(zone, start) + (zone.type === "paragraph" ? 0 : NEAR * size) - 5 * Math.min(0, sharedY(zone, start)),
    );
  }
  const nearest = nearestOf(flow, (zone) => distance(zone, float));
  if (float.type === "caption" && flow[nearest]?.type === "table")
    return nearest - Number(flow[nearest].top > float.top);
  const isOver = (zone: Zone): boolean => sharedX(zone, float) > 0 && zone.top < float.top;
  const over = flow[nearestOf(flow, (zone) => (isOver(zone) ? float.top - zone.bottom : Number.POSITIVE_INFINITY))];
  const wraps = (zone: Zone): boolean =>
    sharedY(zone, float) > 0 && (sharedX(zone, float) > 0 || (!!over && sharedX(zone, over) > 0));
  let at = flow.findLastIndex((zone) => isOver(zone) || wraps(zone));
  if (at < 0) at = flow.findIndex((zone) => zone.type !== "header" && zone.type !== "page-number") - 1;
  // What the text flows around waits for the end of that column.
  const isInset = flow.some(wraps);
  const goesDown = (zone: Zone, next?: Zone): boolean =>
    next?.type === "paragraph" && next.top > zone.top && sharedX(zone, next) > 0;
  while (at >= 0 && (runsOn(flow[at], flow[at + 1]) || (isInset && goesDown(flow[at], flow[at + 1])))) at++;
  return Math.max(-1, at);
}

/** The flow with the page's floats and pictures in their places. A picture comes just before its caption. */
export function withFloats(flow: Zone[], floats: Zone[], { pictures, size }: Sheet): Zone[] {
  const groups = floats.toSorted((a, b) => a.top - b.top).map((zone) => [zone]);
  const captions = groups.filter(([zone]) => zone.type === "caption");
  const owners = captions.map(([zone]) => zone);
  for (const box of pictures) {
    const picture: Zone = { ...box, type: "picture", rows: [], size };
    const at = nearestOf(owners, (caption) => distance(caption, box));
    if (at >= 0 && distance(owners[at], box) < NEAR * size) captions[at].unshift(picture);
    else groups.push([picture]);
  }
  const following = [[], ...flow].map((): Zone[] => []);
  for (const group of groups) following[anchorOf(group[group.length - 1], flow, size) + 1].push(...group);
  return [...following[0], ...flow.flatMap((zone, i) => [zone, ...following[i + 1]])];
}
