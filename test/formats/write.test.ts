import { outputNames, sourceName } from "@galley/formats";
import { sharp } from "@galley/formats/decode";
import { drawOverlay } from "@galley/formats/overlay";
import { jsonSchema, parseResult } from "@galley/formats/result";
import { describe, expect, test } from "vitest";
import { validateXML } from "xmllint-wasm";
import published from "../../docs/result.schema.json";
import { card } from "./files.ts";
import { AWKWARD_TEXT, awkwardResult, lineOf, pageOf, resultOf } from "./results.ts";
import { elementsOf, write } from "./written.ts";

const SHOWN_TEXT = AWKWARD_TEXT.replace("\0", "␀").replace("\f", "␌");
const SHOWN_NAME = `7 "a" & 'b'; c␁␊.tif`;

test("text has a line per line, a gap between blocks and a form feed between pages", async () => {
  expect(await write("txt")).toEqual([`${SHOWN_TEXT}\na bro-\n\nken word\n\f\f\fturned\n`]);
  expect(await write("txt", resultOf(pageOf([])))).toEqual([""]);
});

describe("the stored JSON", () => {
  test("comes back as it was", async () => expect(parseResult((await write("json"))[0])).toEqual(awkwardResult()));

  test.each([
    ['{"version": 2}', "newer-version", /version 2/],
    ['{"version": 1', "not-a-result", /not valid JSON/],
    ["null", "not-a-result", /its content/],
    [JSON.stringify(resultOf(pageOf([], { width: -1 }))), "not-a-result", /pages\.0\.width/],
  ])("is refused when it is %s", (json, code, message) => {
    expect(() => parseResult(json)).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
  });

  test("has its schema published: `npm run docs:schema` writes it", () => {
    expect(published).toEqual(jsonSchema());
  });
});

test.each(["alto", "page", "hocr"])("%s is well formed, with ids that are unique across sources", async (format) => {
  const files = [...(await write(format)), ...(await write(format, awkwardResult(), {}, "other.tif"))];
  const xml = files.map((contents, i) => ({ fileName: `${i}.xml`, contents }));
  expect((await validateXML({ xml, normalization: "format" })).errors).toEqual([]);
  const ids = files.flatMap((file) =>
    elementsOf(file).flatMap(({ tag, id, ID }) => (/^(Processing|LayoutTag)$/.test(tag) ? [] : (id ?? ID ?? []))),
  );
  expect(ids.length).toBeGreaterThan(30);
  expect(new Set(ids).size).toBe(ids.length);
  for (const id of ids) expect(id).toMatch(/^[a-z]\w*$/);
});

describe("ALTO", () => {
  test("keeps text and names as text, and accounts for every page", async () => {
    const [xml] = await write("alto");
    expect(
      elementsOf(xml, ["String"])
        .map(({ CONTENT }) => CONTENT)
        .slice(0, 8),
    ).toEqual(SHOWN_TEXT.split(" "));
    expect(elementsOf(xml, ["fileName"])[0].text).toBe(SHOWN_NAME);
    expect(elementsOf(xml, ["Page"]).map((page) => page.QUALITY_DETAIL ?? page.PHYSICAL_IMG_NR)).toEqual([
      "1",
      "2",
      "Not read: cut <here> & ␂",
      "4",
    ]);
    expect(elementsOf(xml, ["processingStepSettings"])[0].text).toMatch(/m0de1.*"language":"en".*5ca9/);
  });

  test.each([
    ["bro-", "ken", 0, "broken"],
    ["CON-", "TINUED", 0, "CONTINUED"],
    ["Anglo-", "Saxon", 0, "Anglo-Saxon"],
    ["bro-", "ken", 1, "broken"],
    ["bro-", "Footnote", 1, undefined],
    ["1914-", "18", 0, undefined],
  ])("joins %s and %s of block %i as %s", async (first, second, block, whole) => {
    const [xml] = await write("alto", resultOf(pageOf([lineOf(`a ${first}`, 0, 0), lineOf(second, 0, 30, block)])));
    const joined = [
      { CONTENT: first.slice(0, -1), SUBS_TYPE: "HypPart1", SUBS_CONTENT: whole },
      { tag: "HYP" },
      { CONTENT: second, SUBS_TYPE: "HypPart2", SUBS_CONTENT: whole },
    ];
    expect(elementsOf(xml, ["String", "SP", "HYP"])).toMatchObject([
      { CONTENT: "a", WC: "0.900" },
      { tag: "SP", HPOS: "12", WIDTH: "12" },
      ...(whole ? joined : [{ CONTENT: first }, { CONTENT: second }]),
    ]);
  });

  test("in inch1200 uses each axis's resolution, and never guesses one", async () => {
    const word = async (changes, options) =>
      elementsOf(
        (await write("alto", resultOf(pageOf([lineOf("a", 10, 10)], changes)), { units: "inch1200", ...options }))[0],
        ["String"],
      )[0];
    expect(await word({ dpi: 200, verticalDpi: 100 }, { dpi: 600 })).toMatchObject({
      HPOS: "60",
      VPOS: "120",
      WIDTH: "72",
      HEIGHT: "288",
    });
    expect(await word({ dpi: null }, { dpi: 600 })).toMatchObject({ HPOS: "20" });
    await expect(word({ dpi: null })).rejects.toMatchObject({ code: "no-dpi" });
  });

  test.each([
    [{ profile: "ndnp" }, "v3", "inch1200", "312"],
    [{ profile: "ndnp", altoVersion: "2.0" }, "v2", "inch1200", "312"],
    [{ profile: "solr" }, "v4", "pixel", "20 78 92 78"],
  ])("with %j", async (options, version, units, BASELINE) => {
    const [xml] = await write("alto", resultOf(pageOf([lineOf("a line", 20, 60)])), options);
    expect(elementsOf(xml, ["alto", "MeasurementUnit", "TextLine"])).toMatchObject([
      { xmlns: `http://www.loc.gov/standards/alto/ns-${version}#` },
      { text: units },
      { BASELINE },
    ]);
  });

  test("for eScriptorium has a file per page read, and hyphens left in their words", async () => {
    const files = await write("alto", awkwardResult(), { profile: "escriptorium" });
    expect(files).toHaveLength(3);
    expect(elementsOf(files[0], ["String"]).map(({ CONTENT }) => CONTENT)).toContain("bro-");
    expect(elementsOf(files[0], ["Polygon"])[2].POINTS).toBe("20 60 92 60 92 84 20 84");
  });
});

test("PAGE has a reading order, and points that stay on the page", async () => {
  const [first, blank, turned] = await write("page");
  expect(elementsOf(first, ["RegionRefIndexed"]).map(({ regionRef }) => regionRef)).toEqual(
    elementsOf(first, ["TextRegion"]).map(({ id }) => id),
  );
  expect(elementsOf(first, ["Baseline"]).at(-1).points).toBe("0,300 92,300");
  expect(elementsOf(first, ["Unicode"]).map(({ text }) => text)).toContain(`${SHOWN_TEXT}\na bro-`);
  expect(elementsOf(blank, ["Page", "ReadingOrder"])).toMatchObject([{ imageFilename: SHOWN_NAME }]);
  expect(elementsOf(turned, ["Page"])[0]).toMatchObject({ orientation: "-90", imageYResolution: "98" });
});

test("hOCR has the properties that the Internet Archive reads, and no tag that HTML would leave open", async () => {
  const [xml] = await write("hocr");
  expect(elementsOf(xml, ["ocr_page", "ocr_par", "ocr_line", "ocrx_word"]).slice(0, 4)).toMatchObject([
    { title: `image "7 %22a%22 & 'b'%3B c␁␊.tif"; bbox 0 0 600 300; ppageno 0; scan_res 300 300` },
    { lang: "en" },
    { title: expect.stringContaining("; baseline 0.0000 -6") },
    { title: "bbox 20 20 56 44; x_wconf 90; x_fsize 6", text: "<b>" },
  ]);
  expect(xml).not.toMatch(/<(?!meta)[^>]*\/>/);
});

test("IIIF annotates each line on its canvas", async () => {
  const options = { iiifBase: "https://example.org/ocr/", iiifCanvas: "https://example.org/{stem}/c{page}" };
  const [first, blank] = (await write("iiif", awkwardResult(), options, "box 1/a#.tif")).map((body) =>
    JSON.parse(body),
  );
  expect(first).toMatchObject({
    id: "https://example.org/ocr/box%201/a%23.tif.p0001.iiif.json",
    type: "AnnotationPage",
  });
  expect(first.items[0].body.value).toBe(SHOWN_TEXT);
  expect(first.items[1]).toMatchObject({
    motivation: "supplementing",
    target: "https://example.org/box%201/a%23/c1#xywh=20,60,72,24",
  });
  expect(blank.items).toEqual([]);
});

test.each([
  ["b.1/a.tif", "alto", {}, 2, ["b.1/a.tif.alto.xml"]],
  ["a.tif", "page", {}, 2, ["a.tif.p0001.page.xml", "a.tif.p0002.page.xml"]],
  ["b.1/0001.tif", "alto", { profile: "ndnp" }, 1, ["b.1/0001.xml"]],
  ["b.1/scan", "pdf", { profile: "ndnp" }, 1, ["b.1/scan.pdf"]],
  ["0001.tif", "json", { profile: "ndnp" }, 1, ["0001.tif.json"]],
])("%s as %s with %j and %i pages is named %j", (name, format, options, pages, names) => {
  expect(outputNames(name, format, options, pages)).toEqual(names);
});

test("only a stored result has a source's name", () => {
  expect(["a.tif.json", "a.tif.iiif.json", "a.tif.txt"].map(sourceName)).toEqual(["a.tif", undefined, undefined]);
});

test("the overlay draws the trace where the supplied pixels say, whatever size was decoded", async () => {
  const level = (y) => [
    [700, y],
    [1100, y],
  ];
  const trace = {
    regions: [[...level(400), [900, 410]]],
    links: [level(440)],
    directions: [[480, 500, 520, 540].map(level)],
  };
  const png = await drawOverlay(card(), pageOf([lineOf("a", 900, 300)], { width: 1200, height: 600 }), trace);
  const { data, info } = await sharp(png).raw().toBuffer({ resolveWithObject: true });
  const zoom = info.width / 1200;
  const at = (x, y) => data.toString("hex", 3 * zoom * (y * info.width + x)).slice(0, 6);
  const colours = [400, 440, 480, 500, 520, 540].map((y) => at(800, y));
  expect(new Set([...colours, at(800, 580)]).size).toBe(7);
  const label = await sharp(png)
    .extract({ left: 850 * zoom, top: 300 * zoom, width: 48 * zoom, height: 20 })
    .raw()
    .toBuffer();
  expect(label.includes("aa005a", 0, "hex")).toBe(true);
});
