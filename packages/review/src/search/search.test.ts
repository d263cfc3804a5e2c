import fc from "fast-check";
import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/fixtures.ts";
import { Database } from "../catalogue/database.ts";
import { emptyRow, sortKey } from "../catalogue/row.ts";
import { Selector } from "../catalogue/select.ts";
import { putRow } from "../catalogue/tables.ts";
import { hitFinder } from "./hits.ts";
import { parseQuery } from "./query.ts";

async function indexOf(texts: string[]): Promise<Selector> {
  const database = new Database(await folderWith());
  database.write(() => texts.map((text, i) => putRow(database, emptyRow("a", i + 1, "ok"), false, text)));
  return new Selector(database);
}

const PAGE = `Mr. Whit-
field of ZÜRICH, an Anglo-
Saxon Geſchäfts⸗
führer; l’œuvre, Straße, ﬁne Ἀθῆναι Ёлка
a well‐
known man, Harnpton 1781, a part`;

test.each([
  ["whitfield", "Whit- field"],
  ["Whit-field zurich", "Whit- field|ZÜRICH,"],
  ['"mr whitfield of Zürich"', "Mr. Whit- field of ZÜRICH,"],
  ["geschaftsfuhrer", "Geſchäfts⸗ führer;"],
  ["Anglo-Saxon", "Anglo- Saxon"],
  ["saxon", "Saxon"],
  ["“well known man”", "well‐ known man,"],
  ["known", "known"],
  ["oeuvre strasse fine", "l’œuvre, Straße, ﬁne"],
  ["αθηναι елка", "Ἀθῆναι Ёлка"],
  ["whitf*", "Whit- field"],
  ["field", undefined],
  ["apart", undefined],
  ['"zurich of"', undefined],
  ["whitfield absent", undefined],
  ["Hampton", undefined],
  ['NOT "( * OR broken:', undefined],
])("%s finds %s", async (search, marked) => {
  const [found] = (await indexOf([PAGE])).list({ search }, 0, 10);
  expect(found?.snippet?.flatMap(({ text, isHit }) => (isHit ? text : [])).join("|")).toBe(marked);
});

test("near misses are one letter or one misreading away, in words and in phrases", async () => {
  const pages = await indexOf([PAGE, "Hampden man"]);
  const finds = (search: string) => pages.list({ search, near: true }, 0, 10).map((row) => row.page);
  for (const search of ["Hampton", "Whitefield", "Zuirch", '"Hampton 1787"']) expect(finds(search)).toEqual([1]);
  for (const search of ["Whitehead", "men"]) expect(finds(search)).toEqual([]);
});

test("the index finds the pages that reading each page's text finds", async () => {
  const [word, gap] = [
    fc.constantFrom("ab", "c", "abc", "Äb", "ſc", "cab"),
    fc.constantFrom(" ", " ", ", ", "\n", "-"),
  ];
  const run = fc.array(fc.tuple(word, gap), { maxLength: 4 }).map((parts) => parts.flat().join(""));
  // One word on each page may be broken at the end of a line.
  const page = fc
    .tuple(run, word, fc.constantFrom(" ", "-\n"), word, run)
    .map(([a, b, c, d, e]) => `${a}${b}${c}${d} ${e}`);
  const texts = fc.sample(page, { seed: 1, numRuns: 200 });
  const pages = await indexOf(texts);
  const holds = fc.property(fc.array(word, { minLength: 1, maxLength: 2 }), (words) => {
    const search = `"${words.join(" ")}"`;
    const hitsIn = hitFinder(parseQuery(search));
    const slow = texts.flatMap((text, i) => (hitsIn(text).length ? i + 1 : []));
    expect(pages.list({ search }, 0, -1).map((row) => row.page)).toEqual(slow);
  });
  fc.assert(holds, { seed: 1 });
});

test("names sort as people count, with a folder's files together", () => {
  const names = ["a/2.tif", "a/10.tif", "a b/1.tif", "B.tif", "p1.tif", "p1a.tif", "p02.tif", "p10.tif"];
  expect(names.toReversed().sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))).toEqual(names);
});
