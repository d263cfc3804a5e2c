/** The CPU time of arranging, on lines found in a sample and on columns of up to 5,000 lines: `npm run bench:layout`. */
import { readFileSync } from "node:fs";
import { openDocument } from "@galley/formats/decode";
import { arrange } from "#core/arrange/arrange";
import type { PageLayout } from "#core/arrange/page-layout";
import { recutLines } from "#core/arrange/recut";
import { loadModels } from "#core/models/load";
import { layoutOf } from "#core/prepare/page-layout";
import { prepare } from "#core/prepare/polarity";
import type { ReadLine } from "#core/recognise/read-line";
import type { Rect } from "#core/regions/boxes";
import { Stopwatch } from "#core/report/stopwatch";
import { transcribe } from "#core/transcribe";

const [scan = "samples/book.png"] = process.argv.slice(2);
const models = await loadModels("models");
const { image } = await (await openDocument(readFileSync(scan))).page(1);
const page = await prepare({ image, toSupplied: (x, y) => [x, y] }, models, new Stopwatch());
const layout = { ...layoutOf(page.groups), skew: 0, lean: 0 };
const { lines, readCutting } = await transcribe(page, layout, models, {});

/** The page's lines and ink, repeated `side` times across and down. */
function tiled(side: number): [ReadLine[], PageLayout] {
  const shifts = Array.from({ length: side * side }, (_, i) => [
    (i % side) * layout.width,
    Math.floor(i / side) * layout.height,
  ]);
  const moved = (boxes: Rect[]): Rect[] =>
    shifts.flatMap(([x, y]) =>
      boxes.map((box) => ({ left: box.left + x, right: box.right + x, top: box.top + y, bottom: box.bottom + y })),
    );
  const all = shifts.flatMap(([x, y]) =>
    lines.map(
      (line): ReadLine => ({
        ...line,
        initial: undefined,
        baseline: line.baseline.map((point) => [point[0] + x, point[1] + y]),
        words: line.words.map((word) => ({ ...word, left: word.left + x, right: word.right + x })),
      }),
    ),
  );
  const size = { width: side * layout.width, height: side * layout.height };
  return [all, { ...layout, ...size, letters: moved(layout.letters), marks: moved(layout.marks) }];
}

async function time(label: string, [own, ownLayout]: [ReadLine[], PageLayout], runs: number): Promise<void> {
  const before = process.cpuUsage();
  for (let run = 0; run < runs; run++) arrange(await recutLines(own, ownLayout, readCutting), ownLayout);
  const { user, system } = process.cpuUsage(before);
  const milliseconds = (user + system) / 1000 / runs;
  console.log(
    `${label}, ${own.length} lines: ${milliseconds.toFixed(1)} ms, ${((1000 * milliseconds) / own.length).toFixed(0)} µs a line`,
  );
}

await time("first page", tiled(1), 1);
await time("next 20 pages", tiled(1), 20);
for (const count of [500, 5000]) await time("tiled", tiled(Math.round(Math.sqrt(count / lines.length))), 2);
