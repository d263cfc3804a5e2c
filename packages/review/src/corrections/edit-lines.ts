/** Turns an edit of lines or cells into the corrections that record it. */
import { centreOf, cornersOf, distanceTo, encloseBoxes } from "@galley/core/blocks";
import type { Box, Cell, Word } from "@galley/core/result";
import type { CorrectedPage } from "./apply.ts";
import { conflict, type LineEdit, refusal, type Seen } from "./edits.ts";
import { type CorrectedLine, holdsCentre, type Zone } from "./place-lines.ts";
import type { Changes, Correction } from "./record.ts";
import { retype, spread } from "./retype.ts";
import { drawnLine, frameOf, joined, partOf, sameBox, textOf, withWords } from "./shapes.ts";
import { wordsInCells } from "./table-rows.ts";

type Made = Changes["corrections"];

const tidy = (text: string): string => text.normalize("NFC").replace(/\s+/g, " ").trim();
const linesOf = ({ zones }: CorrectedPage): CorrectedLine[] => zones.flatMap((zone) => zone.lines);

/** The engine's words that lie under a corrected line. */
export function wordsRead({ read, lines }: Correction, box: Box): Word[] {
  const words = read.flatMap((line) => line.words);
  const isWhole = lines.length === 1 && read.length === 1 && sameBox(read[0].box, box);
  return isWhole ? words : words.filter((word) => holdsCentre(box, word.box));
}

function find(state: CorrectedPage, { box, text }: Seen): CorrectedLine {
  const line = linesOf(state).find((one) => sameBox(one.box, box) && tidy(one.text) === tidy(text));
  if (!line) throw conflict("this line");
  return line;
}

function checkOnPage({ page }: CorrectedPage, [x, y, width, height]: Box): void {
  const isOff = x >= page.width || y >= page.height || x + width <= 0 || y + height <= 0;
  if (isOff || width < 2 || height < 2) throw refusal("a line must be drawn on the page, and cover some of it");
}

/** One correction in which `made` stand for `old`. It takes in the corrections that those lines came from. */
function replace(state: CorrectedPage, key: string, old: CorrectedLine[], made: CorrectedLine[], area?: Box): Made {
  const keys = [...new Set(old.flatMap((line) => line.key ?? []))];
  const earlier = keys.map((one) => state.corrections.get(one) as Correction);
  const all = linesOf(state);
  const group = all.filter((line) => old.includes(line) || keys.includes(line.key ?? ""));
  const lines = old.length
    ? group.flatMap((line) => (line === old[0] ? made : old.includes(line) ? [] : [line]))
    : made;
  const others = area ? all.filter((line) => !group.includes(line)).flatMap((line) => line.words) : [];
  const correction: Correction = {
    sha256: state.sha256,
    read: [...earlier.flatMap((one) => one.read), ...old.filter((line) => !line.key)],
    lines: lines.map(({ key: _, ...line }) => line),
    drawn: [...earlier.flatMap((one) => one.drawn), ...(area ? [area] : [])],
    spared: [
      ...earlier.flatMap((one) => one.spared),
      ...others.map((word) => word.box).filter((box) => area && holdsCentre(area, box)),
    ],
  };
  const isNothing = correction.read.length === 0 && lines.every((line) => line.text === "");
  return { ...Object.fromEntries(keys.map((one) => [one, null])), [keys[0] ?? key]: isNothing ? null : correction };
}

function typed(state: CorrectedPage, line: CorrectedLine, text: string): CorrectedLine {
  const correction = state.corrections.get(line.key ?? "");
  const words = line.words.length || !correction ? line.words : wordsRead(correction, line.box);
  const made = { ...retype({ ...line, words }, text, text === tidy(line.text)), checked: true };
  return correction?.drawn.some((area) => sameBox(area, line.box)) ? spread(made) : made;
}

function split(line: CorrectedLine, at: number): CorrectedLine[] {
  const [first, second] = [line.text.slice(0, at), line.text.slice(at)].map(tidy);
  if (at <= 0 || !first || !second)
    throw refusal("put the caret where the line is to be split, with text on both sides");
  const whole = retype(line, `${first} ${second}`);
  const count = first.split(" ").length;
  const parts = [whole.words.slice(0, count), whole.words.slice(count)].map((words) => partOf(whole, words));
  if (sameBox(parts[0].box, parts[1].box)) throw refusal("the scan has no print for one part: draw a line for it");
  return parts;
}

/** The middle of a cell, which lies inside it on a skewed page too. */
function middleOf({ box: [x, y, width, height] }: Cell): Box {
  return [x + width / 8, y + height / 4, 0.75 * width, height / 2].map(Math.round) as Box;
}

/** A cell's text is the words that stand in it, so editing it changes the lines of its row. */
function editCell(state: CorrectedPage, key: string, seen: Seen, text: string): Made {
  const isIt = (cell: Cell): boolean => sameBox(cell.box, seen.box);
  const zone: Zone | undefined = state.zones.find(({ block }) => block.cells?.some(isIt));
  const cells = zone?.block.cells ?? [];
  const [index, held] = [cells.findIndex(isIt), wordsInCells(cells, zone?.lines ?? [])];
  if (!zone || tidy(textOf(held[index])) !== tidy(seen.text)) throw conflict("this cell");
  const [old, area] = [held[index], middleOf(cells[index])];
  const { words } = retype({ ...drawnLine(state.page, area), words: old }, text, true);
  const holding = (some: Word[]): CorrectedLine[] =>
    zone.lines.filter((line) => line.words.some((w) => some.includes(w)));

  if (old.length === 0) {
    const inRow = (i: number): boolean => cells[i].row === cells[index].row && cells[i].rowSpan === 1;
    const [row] = holding(held.filter((_, i) => inRow(i)).flat());
    const before = held.slice(0, index).flat();
    const line = row ?? drawnLine(state.page, area);
    const at = line.words.findLastIndex((word) => before.includes(word)) + 1;
    const box = encloseBoxes([line.box, area]);
    const outline = sameBox(box, line.box) ? {} : { box, polygon: cornersOf(box) };
    const made = { ...withWords(line, line.words.toSpliced(at, 0, ...words)), ...outline, checked: true };
    return replace(state, key, row ? [row] : [], [made], area);
  }
  const holders = holding(old);
  const nearest = (word: Word): Word => {
    const distances = old.map((other) => distanceTo(other.box, centreOf(word.box)));
    return old[distances.indexOf(Math.min(...distances))];
  };
  const made = holders.map((line) => {
    const own = words.filter((word) => line.words.includes(nearest(word)));
    const at = line.words.findIndex((word) => old.includes(word));
    const rest = line.words.filter((word) => !old.includes(word));
    return { ...withWords(line, rest.toSpliced(at, 0, ...own)), checked: true };
  });
  return replace(state, key, holders, made);
}

/**
 * @param key For the correction, if it is a new one.
 * @throws SourceFailure when what was seen no longer stands, or the edit makes no sense.
 */
export function editLines(state: CorrectedPage, key: string, edit: LineEdit): Made {
  const { page } = state;
  if (edit.kind === "cell") return editCell(state, key, edit.seen, tidy(edit.text));
  if (edit.kind === "add") {
    checkOnPage(state, edit.box);
    if (linesOf(state).some((line) => sameBox(line.box, edit.box))) throw conflict("this line");
    const line = retype(drawnLine(page, edit.box), tidy(edit.text));
    return replace(state, key, [], [{ ...line, checked: true }], edit.box);
  }
  const line = find(state, edit.seen);
  switch (edit.kind) {
    case "type":
      return replace(state, key, [line], [typed(state, line, tidy(edit.text))]);
    case "split":
      return replace(state, key, [line], split(line, edit.at));
    case "join": {
      const next = find(state, edit.next);
      if (next === line) throw refusal("a line cannot be joined to itself");
      return replace(
        state,
        key,
        [line, next],
        [{ ...joined(line, next, page), checked: line.checked && next.checked }],
      );
    }
    case "redraw": {
      checkOnPage(state, edit.box);
      const { box, polygon, baseline, direction } = drawnLine(frameOf(page, line), edit.box);
      return replace(state, key, [line], [spread({ ...line, box, polygon, baseline, direction })], box);
    }
    case "take-back":
      return line.key ? { [line.key]: null } : {};
  }
}
