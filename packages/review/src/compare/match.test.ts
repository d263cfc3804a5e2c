import { expect, test } from "vitest";
import { EarlierFiles } from "./match.ts";

test.each([
  [["a/1.tif"], ["a/1.txt", "A/1.XML", "a/1.jpg"], ["A/1.XML"]],
  [["book/images/1.tif"], ["book/alto/1.xml"], ["book/alto/1.xml"]],
  [["issue/0011.jp2"], ["batch/reel/issue/0011.xml", "batch/reel/other/0011.xml"], ["batch/reel/issue/0011.xml"]],
  [["issue/0011.jp2"], ["0011.jp2.hocr"], ["0011.jp2.hocr"]],
  // A name that could mean two pages is given to neither.
  [["a/1.tif", "b/1.tif"], ["1.xml"], [undefined, undefined]],
  [["a/1.tif", "b/1.tif"], ["b/1.xml"], [undefined, "b/1.xml"]],
  [["a/1.tif"], ["b/1.xml"], [undefined]],
  [["1.tif"], ["a/1.xml", "b/1.xml"], [undefined]],
])("%j among %j get %j", (sources, files, expected) => {
  const earlier = new EarlierFiles(files, sources);
  expect(sources.map((source) => earlier.of(source)[0]?.path)).toEqual(expected);
});

test("a page of a document has its own file", () => {
  const earlier = new EarlierFiles(["a.pdf.p0002.page.xml", "b_003.txt", "c/0001.xml"], ["a.pdf", "b.tif", "c.pdf"]);
  const found = [earlier.of("a.pdf", 2), earlier.of("b.tif", 3), earlier.of("c.pdf", 1), earlier.of("a.pdf", 1)];
  expect(found.map((files) => files[0]?.path)).toEqual(["a.pdf.p0002.page.xml", "b_003.txt", "c/0001.xml", undefined]);
});
