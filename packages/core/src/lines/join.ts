import { Grid } from "../regions/grid.ts";
import { inOrder, type LetterRow } from "./assemble.ts";
import { fitBaseline, fitXHeight, heightAt } from "./baseline.ts";
import type { PageGroups } from "./group-regions.ts";

/** In x-heights: the widest gap or overlap between two pieces of a line, and how far their baselines may differ. */
const WIDEST_GAP = 4;
const STRAY = 0.55;

/**
 * Joins pieces that stand on one baseline. Growing a line goes by its letters' middles and heights, and so
 * stops where small letters give way to figures, or whole letters to broken ones. Longest lines come first.
 */
export function joinAlongBaselines(pieces: LetterRow[], { letters, xHeight, skew, divided }: PageGroups): LetterRow[] {
  const feet = pieces.map(({ baseline, left }) => heightAt(baseline, left));
  const starts = new Grid(
    pieces.map((piece) => piece.left),
    feet,
    pieces.length,
    4 * xHeight,
  );
  const joined = new Uint8Array(pieces.length);
  const following = (line: LetterRow): number => {
    const { left, right, baseline, xHeight: size } = line;
    const foot = heightAt(baseline, right);
    let best = -1;
    for (
      let at =
        starts.search(
          Math.max(left, right - 2 * WIDEST_GAP * size),
          foot - 1.5 * size,
          right + WIDEST_GAP * size,
          foot + 1.5 * size,
        ) - 1;
      at >= 0;
      at--
    ) {
      const i = starts.found[at];
      const next = pieces[i];
      if (joined[i] || next.right <= right || (best >= 0 && next.left >= pieces[best].left)) continue;
      const between = (right + next.left) / 2;
      const smaller = Math.min(size, next.xHeight);
      const agrees =
        Math.abs(heightAt(next.baseline, between) - heightAt(baseline, between)) < STRAY * smaller &&
        Math.max(size, next.xHeight) < 1.6 * smaller;
      // A lone blot in the margin would widen the line for nothing.
      const reach = Math.min(line.members.length, next.members.length) > 1 ? WIDEST_GAP : 1.5;
      const [from, to] = [letters.x[line.members[line.members.length - 1]], letters.x[next.members[0]]];
      if (agrees && next.left - right < reach * smaller && !divided(from, to, foot - size / 2)) best = i;
    }
    return best;
  };

  const lines: LetterRow[] = [];
  for (const first of [...pieces.keys()].sort((a, b) => pieces[a].left - pieces[b].left)) {
    if (joined[first]) continue;
    joined[first] = 1;
    let line = pieces[first];
    for (let next = following(line); next >= 0; next = following(line)) {
      joined[next] = 1;
      const members = inOrder(line.members, pieces[next].members, letters.x);
      const groups = [...line.groups, ...pieces[next].groups].sort((a, b) => b.members.length - a.members.length);
      const baseline = fitBaseline(letters, members, groups, skew);
      line = {
        groups,
        members,
        left: line.left,
        right: pieces[next].right,
        baseline,
        xHeight: fitXHeight(letters, members, baseline, xHeight),
      };
    }
    lines.push(line);
  }
  return lines.sort((a, b) => b.members.length - a.members.length);
}
