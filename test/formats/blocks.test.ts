import { printedLines } from "@galley/formats/blocks";
import { parseResult } from "@galley/formats/result";
import { writeOutputs } from "@galley/formats/write";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { lineOf, pageOf, resultOf, typedPage } from "./results.ts";
import { elementsOf, write } from "./written.ts";

const typed = resultOf(typedPage());
const paragraph = (...texts) => pageOf(texts.map((text, i) => lineOf(text, 0, 30 * i)));

test("a result of the last release opens as plain paragraphs", async () => {
  const { blocks, ...old } = pageOf([lineOf("one", 0, 0), lineOf("two", 0, 30), lineOf("Three", 0, 90, 1)]);
  const result = parseResult(JSON.stringify(resultOf(old)));
  expect(result.pages[0].lines).toEqual(old.lines);
  expect(result.pages[0].blocks).toMatchObject([
    { type: "paragraph", box: [0, 0, 36, 54] },
    { type: "paragraph", box: [0, 90, 60, 24] },
  ]);
  expect(await write("md", result)).toEqual(["one two\n\nThree\n"]);
  expect(await write("csv", result)).toEqual([]);
});

test("a line whose block is missing is written all the same", async () => {
  expect(await write("txt", resultOf(pageOf([], { lines: [lineOf("stray", 0, 0, 3)] })))).toEqual(["stray\n"]);
});

describe("Markdown", () => {
  test("joins paragraphs past notes, leaves running heads out and draws tables", async () => {
    expect((await write("md", typed))[0].split("\n\n")).toEqual([
      "## Rates and \\<tithes\\>",
      "A well-known rector kept the books himself.",
      "> 1781",
      "> \\* See p. 4",
      "*The church*",
      "| Parish | Net, gross |  |\n| --- | --- | --- |\n| Saint Mary | −51.2 | =A1 |\n| Holt |  | - |\n",
    ]);
  });

  test.each([
    [["Anglo-", "Saxon"], "Anglo-Saxon"],
    [["in 1914-", "18"], "in 1914-18"],
    [["Ein-", "und Ausgang"], "Ein- und Ausgang"],
    [["a sea-", "wall by a sea-wall"], "a sea-wall by a sea-wall"],
    [["self-", "ish"], "selfish"],
    [["1. one", "# two"], "1\\. one \\# two"],
    [["The sun", "Has set,", "The long day", "Is done."], "The sun  \nHas set,  \nThe long day  \nIs done."],
  ])("joins %j", async (lines, text) => {
    expect(await write("md", resultOf(paragraph(...lines)))).toEqual([`${text}\n`]);
  });

  test("keeps a hyphen that the engine found to be true", async () => {
    const page = paragraph("a looking-", "glass");
    page.lines[0].hardHyphen = true;
    expect(await write("md", resultOf(page))).toEqual(["a looking-glass\n"]);
  });

  test("carries a word over a page's end, and says which pages are missing", async () => {
    const pages = [paragraph("a bro-"), paragraph("ken word"), pageOf([], { status: "unread" }), paragraph("end")];
    expect(await write("md", resultOf(...pages))).toEqual(["a broken word\n\n<!-- Page 3 was not read -->\n\nend\n"]);
  });
});

describe("CSV", () => {
  test("has a file for each table", async () => {
    const files = [];
    for await (const file of writeOutputs("a.tif", "csv", resultOf(pageOf([]), typedPage()))) files.push(file);
    expect(files.map(({ name }) => name)).toEqual(["a.tif.p0002.t01.csv"]);
    expect(parse(files[0].body, { bom: true })).toEqual([
      ["Parish", "Net, gross", ""],
      ["Saint Mary", "-51.2", "'=A1"],
      ["Holt", "", "-"],
    ]);
  });

  test.each([
    ["-.5", "-.5"],
    ["+1,204.50", "+1,204.50"],
    ["-2+3", "'-2+3"],
    ["@SUM(A1)", "'@SUM(A1)"],
    ["a;=B2", "a;'=B2"],
  ])("writes %s as %s", async (text, written) => {
    const page = typedPage();
    page.blocks.at(-1).cells[0].text = text;
    expect(parse((await write("csv", resultOf(page)))[0], { bom: true })[0][0]).toBe(written);
  });
});

test("ALTO tags its blocks and lines, and composes a table of its cells", async () => {
  const [xml] = await write("alto", typed);
  const labels = Object.fromEntries(elementsOf(xml, ["LayoutTag", "OtherTag"]).map(({ ID, LABEL }) => [ID, LABEL]));
  const blocks = elementsOf(xml, ["TextBlock", "Illustration", "GraphicalElement", "ComposedBlock"]);
  expect(blocks.flatMap(({ TAGREFS }) => labels[TAGREFS] ?? [])).toEqual(typedPage().blocks.map(({ type }) => type));
  expect(blocks.slice(7, 12).map(({ tag }) => tag)).toEqual([
    "Illustration",
    "TextBlock",
    "TextBlock",
    "GraphicalElement",
    "ComposedBlock",
  ]);
  expect(blocks.slice(12)).toHaveLength(8);
  const [line] = elementsOf(xml, ["TextLine"]);
  expect([line.LANG, ...line.TAGREFS.split(" ").map((id) => labels[id])]).toEqual(["ru", "Cyrl", "hand"]);
});

test("PAGE types its regions, and gives each cell its place and its printed lines", async () => {
  const [xml] = await write("page", typed);
  expect(
    elementsOf(xml, ["TextRegion"])
      .flatMap(({ type }) => type ?? [])
      .join(" "),
  ).toBe("header page-number heading paragraph marginalia footnote paragraph caption footer");
  expect(elementsOf(xml, ["ImageRegion", "SeparatorRegion", "TableRegion"])).toMatchObject([
    {},
    {},
    { rows: "3", columns: "3" },
  ]);
  expect(elementsOf(xml, ["TableCellRole"])[1]).toMatchObject({ rowIndex: "0", columnIndex: "1", colSpan: "2" });
  expect(elementsOf(xml, ["Unicode"]).map(({ text }) => text)).toContain("Saint\nMary");
  expect(elementsOf(xml, ["TextLine"])[0]).toMatchObject({
    primaryLanguage: "Russian",
    primaryScript: "Cyrl - Cyrillic",
    production: "handwritten-cursive",
  });
});

test("hOCR classes its blocks, and keeps every word in an area", async () => {
  const [xml] = await write("hocr", typed);
  const classes = elementsOf(xml).map((element) => element.class);
  expect(classes).toEqual(expect.arrayContaining(["ocr_header", "ocr_pageno", "ocr_title", "ocr_image", "ocr_table"]));
  expect(elementsOf(xml, ["ocr_carea"])).toHaveLength(9 + 8);
  expect(elementsOf(xml, ["ocrx_word"]).map(({ text }) => text)).toEqual(
    typedPage().lines.flatMap(({ words }) => words.map(({ text }) => text)),
  );
  expect(elementsOf(xml, ["ocr_line"])[0]).toMatchObject({
    lang: "ru",
    title: expect.stringContaining("x_script Cyrl; x_writing hand"),
  });
});

test("a cell's second line gets a baseline of its own, for the text layer of a PDF", () => {
  const [first, second] = printedLines(typedPage()).filter(({ text }) => /^(Saint|Mary)$/.test(text));
  expect(second.baseline[0][1] - first.baseline[0][1]).toBeGreaterThanOrEqual(30);
});
