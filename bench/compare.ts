/**
 * How often `galley compare` is right: npm run bench:compare -- RESULTS EARLIER TRANSCRIBED
 * The three folders have the same paths, with NAME.txt beside any other earlier OCR, and NAME.gt.txt as the truth.
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { comparableForm, countErrors } from "@galley/core/learn";
import { parse } from "csv-parse/sync";

const [results, earlier, transcribed] = process.argv.slice(2);
const out = mkdtempSync(join(tmpdir(), "galley-compare-"));
const textAt = (...path: string[]): string => comparableForm(readFileSync(join(...path), "utf8"));

function verdictsAgainst(other: string): Record<string, string>[] {
  execFileSync(process.execPath, ["apps/cli/bin/galley.js", "compare", results, "--with", other, "--out", out]);
  return parse(readFileSync(join(out, "galley-comparison.csv")), { columns: true, bom: true });
}

/** For each reading that truly has fewer errors, its pages and how many of them the verdict gave to it. */
const tally = { galley: [0, 0], earlier: [0, 0], same: [0, 0] };
for (const { source, better, galley_errors, earlier_errors } of verdictsAgainst(earlier)) {
  const stem = source.replace(/\.\w+$/, "");
  const truth = textAt(transcribed, `${stem}.gt.txt`);
  const [ours, theirs] = [textAt(results, `${source}.txt`), textAt(earlier, `${stem}.txt`)].map(
    (text) => countErrors(truth, text).characterErrors,
  );
  const truly = ours < theirs ? "galley" : ours > theirs ? "earlier" : "same";
  tally[truly][0]++;
  if (better === truly) tally[truly][1]++;
  else
    console.log(
      `${source}: "${better}" on ${galley_errors} against ${earlier_errors}; truly ${ours} against ${theirs}`,
    );
}
for (const [truly, [pages, right]] of Object.entries(tally)) console.log(`truly ${truly}: ${right} of ${pages} right`);

// A judge that always chose Galley would do well above, and fail here.
const keyed = verdictsAgainst(transcribed);
console.log(
  `against the transcriptions: ${keyed.filter(({ better }) => better !== "galley").length} of ${keyed.length} right`,
);
rmSync(out, { recursive: true });
