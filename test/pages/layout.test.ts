import { describe, expect, it } from "vitest";
import { PageComposer } from "#core/learn/render/page";
import { body, errorRate, flow, mapPixels, read, textOf } from "./harness.ts";
import { ENGLISH, FRENCH, GERMAN, ITALIAN, italic, roman, SPANISH, typewriter } from "./type-case.ts";

async function expectInOrder(page: PageComposer, image = page.finish(), most = 0.01) {
  const result = await read(image);
  expect(
    errorRate(page.text, result),
    `${result.blocks.map(({ type }) => type)}\n${textOf(result)}`,
  ).toBeLessThanOrEqual(most);
  return result;
}

function twoColumns(gutter: number) {
  const page = new PageComposer(1200, 700);
  flow(page, ENGLISH.slice(0, 2), 60, 600 - gutter / 2, 50);
  flow(page, ENGLISH.slice(2), 600 + gutter / 2, 1140, 50);
  return page;
}

describe("columns", () => {
  it("keeps lines from crossing a gutter no wider than a loose word space", async () => {
    await expectInOrder(twoColumns(17));
  });

  it("follows a gutter that bends", async () => {
    const page = twoColumns(24);
    const flat = page.finish();
    await expectInOrder(
      page,
      mapPixels(flat, (_, x, y) => flat.data[y * flat.width + x + Math.round(16 * Math.sin(y / 170))] ?? 255),
    );
  });

  it("parts columns at a rule, and does not read the rule", async () => {
    const page = twoColumns(16);
    page.rule({ left: 599, right: 601, top: 50, bottom: 650 });
    await expectInOrder(page);
  });

  it("reads a headline before its columns, and the next story after them", async () => {
    const page = new PageComposer(1500, 1100);
    const columns = [60, 535, 1010];
    page.line("Storm damage to the north pier", 750, 90, { face: roman, xHeight: 38 }, true);
    for (const [i, left] of columns.entries()) flow(page, [ENGLISH[i]], left, left + 430, 140);
    page.line("The keeper of the light asks for a second boat", 750, 600, { face: roman, xHeight: 26 }, true);
    for (const [i, left] of columns.entries()) flow(page, [ENGLISH[3 - i]], left, left + 430, 640);
    await expectInOrder(page);
  });

  it("reads two facing pages one after the other, each with its own head and number", async () => {
    const page = new PageComposer(1700, 800);
    for (const [i, left] of [80, 970].entries()) {
      page.line(i ? "THE LIGHT" : "THE HARBOUR", left + 325, 60, body, true);
      flow(page, i ? ENGLISH.slice(1) : ENGLISH.slice(0, 3), left, left + 650, 110);
      page.line(String(46 + i), left + 325, 770, body, true);
    }
    const flat = page.finish();
    await expectInOrder(
      page,
      mapPixels(flat, (grey, x) => grey * (1 - 0.6 * Math.exp(-(((x - 850) / 50) ** 2)))),
    );
  });

  it("reads facing pages apart when neither holds running text", async () => {
    const page = new PageComposer(1400, 700);
    const [verso, recto] = [
      ["By the same author", "The North Pier", "Winter Gales", "The Old Quarry"],
      ["The Harbour", "A history", "With six plates", "London", "1904"],
    ];
    for (const [i, text] of verso.entries()) page.line(text, 350, 210 + 70 * i, body, true);
    for (const [i, text] of recto.entries()) page.line(text, 1050, 120 + 110 * i, body, true);
    await expectInOrder(page);
  });

  it("reads down each column past a quotation that straddles the gutter", async () => {
    const page = new PageComposer(1200, 800);
    for (const [i, left] of [60, 620].entries()) {
      const top = flow(page, [ENGLISH[2 * i]], left, left + 520, 50);
      const narrowed = flow(page, [ENGLISH[2 * i + 1]], left + 170 * i, left + 350 + 170 * i, top);
      flow(page, [ENGLISH[3 - i].slice(0, 110)], left, left + 520, narrowed);
    }
    for (const [i, text] of ["The keeper had been", "obliged to burn candles"].entries())
      page.line(text, 600, 370 + 45 * i, { face: italic, xHeight: 14 }, true);
    await expectInOrder(page);
  });

  it("reads text around a picture, and its caption afterwards", async () => {
    const page = new PageComposer(1000, 800);
    const top = flow(page, [ENGLISH[0]], 70, 930, 50);
    page.halftone({ left: 70, right: 430, top: top + 15, bottom: top + 380 }, 7);
    flow(page, ENGLISH.slice(1, 3), 470, 930, top);
    page.line("The pier after the gale", 250, top + 426, { face: italic, xHeight: 9 }, true);
    await expectInOrder(page);
  });

  it("reads a dense newspaper page column by column", async () => {
    const page = new PageComposer(2300, 1500);
    for (let left = 40, i = 0; left < 2200; left += 372, i++) {
      flow(
        page,
        [0, 1, 2, 3, 4, 5, 6].map((j) => ENGLISH[(i + j) % 4]),
        left,
        left + 354,
        40,
        { ...body, xHeight: 9, leading: 2.3 },
      );
    }
    await expectInOrder(page);
  });
});

describe("rows", () => {
  it("reads a ruled table row by row", async () => {
    const page = new PageComposer(1000, 420);
    const rows = [
      ["Vessel", "Master", "Cargo", "Tons"],
      ["Margaret", "John Reid", "Salt and timber", "120"],
      ["Good Intent", "Peter Gray", "Coal", "85"],
      ["Endeavour", "Thomas Bell", "Barley", "240"],
      ["Northern Star", "James Wood", "Slate", "96"],
      ["Providence", "David Scott", "Herring", "310"],
    ];
    for (const [i, row] of rows.entries())
      for (const [j, cell] of row.entries()) page.line(cell, 60 + 230 * j, 85 + 50 * i, body);
    for (let i = 0; i <= 6; i++) page.rule({ left: 50, right: 970, top: 50 + 50 * i, bottom: 52 + 50 * i });
    for (let j = 0; j <= 4; j++) page.rule({ left: 50 + 230 * j, right: 52 + 230 * j, top: 50, bottom: 352 });
    await expectInOrder(page);
  });

  it("reads a form's labels with their answers, through the underlines", async () => {
    const page = new PageComposer(900, 400);
    const fields = {
      "Name of applicant:": "Margaret Hughes",
      "Place of birth:": "Liverpool",
      "Occupation:": "Shipping clerk",
      "Date of arrival:": "14 May 1923",
    };
    for (const [i, [label, answer]] of Object.entries(fields).entries()) {
      page.line(label, 60, 90 + 70 * i, body);
      page.line(answer, 380, 90 + 70 * i, { face: typewriter, xHeight: 14 });
      page.rule({ left: 350, right: 820, top: 90 + 70 * i, bottom: 92 + 70 * i });
    }
    await expectInOrder(page, undefined, 0.02);
  });
});

describe("language", () => {
  const WELSH =
    "Cyfarfu y cyngor ddoe i edrych ar gyflwr yr hen bont, a gafodd ei difrodi gan y llifogydd diwethaf. Wedi trafodaeth hir, penderfynwyd y bydd y gwaith yn dechrau yn y gwanwyn.";
  const pageOf = (text: string) => {
    const page = new PageComposer(900, 300);
    flow(page, [text], 60, 840, 40);
    return page;
  };

  it.each(Object.entries({ en: ENGLISH[0], fr: FRENCH, de: GERMAN, es: SPANISH, it: ITALIAN }))(
    "%s is found with no hint",
    async (code, text) => {
      expect((await expectInOrder(pageOf(text))).language).toBe(code);
    },
  );

  it("has no model for another one, unless one is asked for", async () => {
    expect((await expectInOrder(pageOf(WELSH), undefined, 0.02)).language).toBeNull();
    expect((await read(pageOf(WELSH).finish(), { language: "es" })).language).toBe("es");
  });
});

describe("type", () => {
  it("gives the heading, each paragraph, the footnote and the page number a block of their own", async () => {
    const page = new PageComposer(900, 760);
    page.line("Chapter the Second", 450, 90, { face: roman, xHeight: 30 }, true);
    const bottom = flow(page, ENGLISH.slice(0, 2), 90, 810, 130);
    page.rule({ left: 90, right: 250, top: bottom + 30, bottom: bottom + 31 });
    flow(page, [FRENCH], 90, 810, bottom + 40, { ...body, xHeight: 8 });
    page.line("127", 450, 720, body, true);
    const { lines } = await expectInOrder(page);
    const openings = lines.filter((line, i) => line.block !== lines[i - 1]?.block).map((line) => line.words[0].text);
    expect(openings).toEqual(["Chapter", "The", "It", "Le", "127"]);
  });

  it("reads a page that holds only its number", async () => {
    const page = new PageComposer(900, 1200);
    page.line("48", 450, 1120, body, true);
    await expectInOrder(page, undefined, 0);
  });

  it("joins a drop capital to its word", async () => {
    const page = new PageComposer(900, 400);
    page.line("T", 90, 135, { face: roman, xHeight: 55 });
    page.line("he harbour board met on the first Monday of March", 180, 72, body);
    page.line("to consider the state of the north pier, which had", 180, 104, body);
    page.line("suffered greatly in the winter gales of that year.", 180, 136, body);
    flow(page, [ENGLISH[1]], 90, 810, 147);
    const { lines } = await read(page.finish());
    expect(lines[0].text).toBe("The harbour board met on the first Monday of March");
    expect(lines[1].text).toBe("to consider the state of the north pier, which had");
  });

  it("closes up letter-spaced words", async () => {
    const page = new PageComposer(900, 360);
    page.line("Minutes of the meeting", 450, 70, { ...body, tracking: 0.55 }, true);
    flow(page, [ENGLISH[0]], 90, 810, 110);
    expect((await read(page.finish())).lines[0].text).toBe("Minutes of the meeting");
  });

  it("reads a white heading on a black bar", async () => {
    const page = new PageComposer(900, 420);
    page.line("Notice to mariners", 450, 95, { face: roman, xHeight: 22 }, true);
    flow(page, [ENGLISH[0]], 90, 810, 160);
    await expectInOrder(
      page,
      mapPixels(page.finish(), (grey, x, y) => (x > 90 && x < 810 && y > 40 && y < 125 ? 255 - grey : grey)),
    );
  });
});
