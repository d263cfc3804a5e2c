import type { Box, Line } from "@galley/core/result";
import type { ReadPage } from "@galley/formats/result";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lineOf, pageOf, typedPage } from "../../../../test/formats/results.ts";
import { correctPage, delivered } from "./apply.ts";
import { editBlocks } from "./edit-blocks.ts";
import { editLines, wordsRead } from "./edit-lines.ts";
import { type Edit, isBlockEdit } from "./edits.ts";
import { linePicture } from "./line-picture.ts";
import { replay, type Save } from "./record.ts";
import { retype } from "./retype.ts";

const READ = lineOf("tbe quick brovvn fox", 0, 40);
const [ABOVE, BELOW] = [lineOf("above", 0, 10), lineOf("below", 0, 70)];

/** A page under edits, with no storage. */
function proofOf(page: ReadPage) {
  const saves: Save[] = [];
  const state = (reading = page, sha256 = "5ca9") => correctPage(reading, sha256, replay(undefined, saves).get(1));
  const lines = () => state().zones.flatMap((zone) => zone.lines);
  return {
    state,
    lines,
    line: (text: string) => lines().find((line) => line.text === text) as Line,
    edit(edit: Edit) {
      const id = String(saves.length + 1);
      const changes = isBlockEdit(edit)
        ? { corrections: {}, arrangement: editBlocks(state(), edit) }
        : { corrections: editLines(state(), id, edit) };
      saves.push(JSON.parse(JSON.stringify({ id, page: 1, sequence: saves.length + 1, ...changes })));
    },
    /** Each block as its type and its lines. */
    text(reading = page, sha256 = "5ca9") {
      const { blocks, lines } = delivered(state(reading, sha256));
      const own = (i: number) => lines.filter((line) => line.block === i).map((line) => line.text);
      return blocks.map(({ type }, i) => (type === "paragraph" ? "" : `${type}: `) + own(i).join(" / "));
    },
  };
}

function after(lines: Line[], text = "the quick brown fox", sha256 = "5ca9"): string {
  const first = { version: 1, corrections: [{ id: "", page: 1, sha256: "5ca9", rotation: 0, read: READ, text }] };
  const page = delivered(correctPage(pageOf(lines), sha256, replay(first, []).get(1)));
  return page.lines.map((line) => line.text).join(" / ");
}

/** As another reading would give it: every line a little moved. */
const shifted = (page: ReadPage) =>
  pageOf(page.lines.map(({ text, box, block }) => lineOf(text, box[0] + 2, box[1] + 1, block)));

test.each([
  ["the same", [ABOVE, READ, BELOW]],
  ["shifted", [ABOVE, lineOf("tho qvick brown fax", 3, 42), BELOW]],
  ["split", [ABOVE, lineOf("tbe quick", 0, 40), lineOf("brovvn fox", 120, 40), BELOW]],
  ["lost", [ABOVE, BELOW]],
])("a correction finds its place when the line is %s in a new reading", (_, lines) => {
  expect(after(lines)).toBe("above / the quick brown fox / below");
});

test("a line that has grown keeps its new words, unless they were typed in already", () => {
  const grown = [lineOf("tbe quick brovvn fox jumps", 0, 40)];
  expect(after(grown)).toBe("the quick brown fox / jumps");
  expect(after(grown, "the quick brown fox jumps")).toBe("the quick brown fox jumps");
});

test("a correction keeps to scans that still read the same there", () => {
  expect(after([READ], undefined, "other")).toBe("the quick brown fox");
  expect(after([lineOf("another page entirely", 0, 40)], undefined, "other")).toBe("another page entirely");
});

test("words keep their boxes and their doubts, and a word that is split shares its box in reading direction", () => {
  const boxes = (text: string, line = READ) => retype(line, text).words.map((word) => word.box);
  expect(boxes("the quick brown fox")).toEqual(READ.words.map((word) => word.box));
  expect(boxes("tbe qu ick").slice(1)).toEqual([
    [48, 40, 24, 24],
    [72, 40, 36, 24],
  ]);
  expect(boxes("tbe qu ick", { ...READ, baseline: READ.baseline.toReversed() })[1]).toEqual([84, 40, 24, 24]);
  expect(retype(READ, "the quick brown fox").words.map((word) => word.confidence)).toEqual([1, 0.9, 1, 0.9]);
});

test("any text gives its words, each with a box inside the line", () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom(..."tbequickfox𝔄é"), minLength: 1 }), { minLength: 1 });
  const holds = fc.property(texts, (words) => {
    const line = retype(READ, words.join(" "));
    expect(line.words.map((word) => word.text)).toEqual(words);
    for (const { box } of line.words) expect(box[0] >= 0 && box[2] >= 1 && box[0] + box[2] <= READ.box[2]).toBe(true);
  });
  fc.assert(holds, { seed: 1 });
});

test("an added line joins its column, spares its neighbours, and replaces what a later reading finds there", () => {
  const right = [lineOf("right one", 130, 10, 1), lineOf("right two", 130, 40, 1)];
  const proof = proofOf(pageOf([ABOVE, BELOW, ...right]));
  proof.edit({ kind: "add", box: [0, 18, 110, 50], text: "was missed" });
  proof.edit({ kind: "add", box: [130, 250, 100, 24], text: "far off" });
  const expected = ["above / was missed / below", "right one / right two", "far off"];
  expect(proof.text()).toEqual(expected);
  expect(proof.text(pageOf([ABOVE, lineOf("wos mised", 0, 40), BELOW, ...right]))).toEqual(expected);
  expect(proof.state(pageOf([ABOVE]), "other").stale).toBe(2);
});

test("a page of unread writing takes lines, and its patch is then covered", () => {
  const page = pageOf([], { status: "unread", rotation: 90 });
  page.diagnostics.uncovered = [[10, 10, 20, 200]];
  const proof = proofOf(page);
  proof.edit({ kind: "add", box: [8, 8, 24, 204], text: "Dear Sir" });
  const { status, lines, diagnostics } = delivered(proof.state());
  expect([status, diagnostics.uncovered]).toEqual(["ok", []]);
  expect(lines[0].baseline).toEqual([
    [26, 212],
    [26, 8],
  ]);
  proof.edit({ kind: "type", seen: lines[0], text: "" });
  expect(delivered(proof.state())).toBe(page);
});

test("splits, joins, moves and types outlast a new reading, and can be taken back", () => {
  const page = pageOf([
    lineOf("TITLE left right", 0, 10),
    lineOf("half", 0, 40),
    lineOf("way", 60, 40),
    lineOf("last", 0, 100, 1),
  ]);
  const proof = proofOf(page);
  proof.edit({ kind: "split", seen: page.lines[0], at: 6 });
  proof.edit({ kind: "join", seen: proof.line("half"), next: proof.line("way") });
  proof.edit({ kind: "split-block", line: proof.line("left right").box });
  proof.edit({ kind: "block-type", block: proof.line("TITLE").box, seen: "paragraph", type: "heading" });
  proof.edit({ kind: "move-block", block: proof.line("last").box, to: proof.line("TITLE").box, side: "after" });
  proof.edit({ kind: "move-line", line: proof.line("half way").box, to: proof.line("left right").box, side: "before" });
  proof.edit({ kind: "add", box: [0, 130, 60, 24], text: "added" });
  const expected = ["heading: TITLE", "last / added", "half way / left right"];
  expect([proof.text(), proof.text(shifted(page))]).toEqual([expected, expected]);
  expect(() => proof.edit({ kind: "type", seen: page.lines[0], text: "late" })).toThrow("someone else");

  proof.edit({ kind: "block-type", block: proof.line("last").box, seen: "paragraph", type: "picture" });
  expect(proof.text()[1]).toBe("picture: ");
  proof.edit({ kind: "restore-order" });
  for (const text of ["TITLE", "half way", "added"]) proof.edit({ kind: "take-back", seen: proof.line(text) });
  expect(delivered(proof.state())).toBe(page);
});

test("a cell is edited or filled in its row, and lines can be made a table", () => {
  const page = typedPage();
  // A mark that lies a little over its row's border.
  Object.assign(page.lines.at(-2)?.words.at(-1) ?? {}, { box: [305, 1332, 36, 24] });
  const proof = proofOf(page);
  const cells = () => delivered(proof.state()).blocks.at(-1)?.cells ?? [];
  for (const [i, text] of Object.entries({ 2: "St Mary the Less", 6: "7 3/4", 7: "" }))
    proof.edit({ kind: "cell", seen: cells()[Number(i)], text });
  expect(
    cells()
      .map((cell) => cell.text)
      .slice(2),
  ).toEqual(["St Mary the Less", "−51.2", "=A1", "Holt", "7 3/4", ""]);
  expect(proof.text().at(-1)).toBe("table: Parish Net, gross / St Mary the Less −51.2 =A1 / Holt 7 3/4");

  const plain = proofOf(pageOf([lineOf("Holt     12", 0, 10), lineOf("St Mary   7", 0, 40)]));
  plain.edit({ kind: "block-type", block: plain.lines()[0].box, seen: "paragraph", type: "table" });
  expect(delivered(plain.state()).blocks[0].cells?.map((cell) => cell.text)).toEqual(["Holt", "12", "St Mary", "7"]);
});

test("a correction of part of a row, made before its table was found, leaves the row one line", () => {
  const old = lineOf("Hoit", 5, 1345);
  const proof = proofOf(pageOf([old]));
  proof.edit({ kind: "type", seen: old, text: "Holt St Andrew" });
  expect(proof.text(typedPage()).at(-1)).toMatch(/ \/ Holt St Andrew -$/);
});

test("no series of splits, joins and moves loses or repeats a letter, in this reading or the next", () => {
  const page = pageOf(Array.from({ length: 6 }, (_, i) => lineOf(`a${i} b${i} c${i}`, 0, 30 * i, i >> 1)));
  const letters = (blocks: string[]) => [...blocks.join("").replace(/table:|[ /]/g, "")].sort().join("");
  const steps = fc.array(fc.tuple(fc.nat(6), fc.nat(), fc.nat()), { maxLength: 12 });
  const holds = fc.property(steps, (all) => {
    const proof = proofOf(page);
    for (const [kind, i, j] of all) {
      const [a, b] = [i, j].map((at) => proof.lines()[at % proof.lines().length]);
      const edits: Edit[] = [
        { kind: "split", seen: a, at: j % 8 },
        { kind: "join", seen: a, next: b },
        { kind: "move-line", line: a.box, to: b.box, side: "after" },
        { kind: "move-block", block: a.box, to: b.box, side: "before" },
        { kind: "split-block", line: a.box },
        { kind: "join-blocks", block: a.box, next: b.box },
        { kind: "take-back", seen: a },
      ];
      try {
        proof.edit(edits[kind]);
      } catch (error) {
        expect(["bad-edit", "conflict"]).toContain(error.code);
      }
    }
    const untouched = letters(proofOf(page).text());
    expect([letters(proof.text()), letters(proof.text(shifted(page)))]).toEqual([untouched, untouched]);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});

test.each([
  ["the quick brown fox", 240],
  ["tbe quick brovvn foxes.", 276],
  ["tbe quickbrovvn fox", 240],
  ["tbe quick brovvn fox jumps", "outside its outline"],
  ["A tbe quick brovvn fox", "outside its outline"],
  ["the quick brown fox, and all of the next line", "outside its outline"],
  ["tbe quick", "taken out"],
  ["tbe quick and a good many more words brovvn fox", "too long"],
  ["ALL HAS MOVED UP A LINE", "unlike"],
])("a line retyped as %j has a picture this wide, or none for this reason: %s", (text, expected) => {
  const page = pageOf([READ]);
  const proof = proofOf(page);
  proof.edit({ kind: "type", seen: READ, text });
  const [[line], [correction]] = [proof.lines(), [...proof.state().corrections.values()]];
  expect(linePicture(line, wordsRead(correction, line.box), page)).toEqual(
    typeof expected === "number" ? { box: [0, 40, expected, 24] } : { reason: expect.stringContaining(expected) },
  );
});

test("a line with several doubts left is fit for training once it is confirmed", () => {
  const unsure = { ...READ, words: READ.words.map((word) => ({ ...word, confidence: 0.3 })) };
  const proof = proofOf(pageOf([unsure]));
  const reasons = [1, 2].map(() => {
    proof.edit({ kind: "type", seen: proof.lines()[0], text: "the quick brovvn fox" });
    return linePicture(proof.lines()[0], unsure.words, pageOf([])).reason;
  });
  expect(reasons).toEqual([expect.stringContaining("still in doubt"), undefined]);
});

test("lines that were joined across rows, or a paragraph typed into one box, are not fit for training", () => {
  const page = pageOf([READ, BELOW]);
  const proof = proofOf(page);
  const box: Box = [0, 150, 200, 120];
  proof.edit({ kind: "join", seen: READ, next: BELOW });
  proof.edit({ kind: "add", box, text: "four lines of a letter, all typed into the one patch that held them" });
  expect(proof.lines().map((line) => linePicture(line, [], page).reason)).toEqual([
    expect.stringContaining("more than one printed line"),
    expect.stringContaining("too long"),
  ]);
});
