import { posix, win32 } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseLocation, pathBelow, safeName } from "./location.ts";

const keys = fc
  .array(fc.constantFrom("..", ".", "/", "/", "\\", "a", " ", "\0"), { maxLength: 10 })
  .map((parts) => `${parts.join("")}.tif`);

test("no key leads out of the output folder, and no two keys share a name", () => {
  const inside = fc.property(keys, keys, (key, other) => {
    const name = safeName(key);
    expect(posix.resolve("/out", name)).toBe(`/out/${name}`);
    expect(win32.resolve("C:\\out", name)).toBe(`C:\\out\\${name.replaceAll("/", "\\")}`);
    expect(safeName(other) === name).toBe(other === key);
  });
  fc.assert(inside, { seed: 1, numRuns: 1000 });
});

test("ordinary names are kept as they are", () => {
  expect(safeName("box 1/a+b %20 #1 é字..tif")).toBe("box 1/a+b %20 #1 é字..tif");
});

test("a prefix is a folder, and a key is taken literally", () => {
  expect(pathBelow("s3://b/scans", "s3://b/scans-2/a.tif")).toBeUndefined();
  expect(pathBelow("s3://b/scans", "s3://b/scans/box/a.tif")).toBe("box/a.tif");
  expect(parseLocation("S3://b/a%20b?#/../c")).toBe("s3://b/a%20b?#/../c");
  expect(() => parseLocation("s3:///key")).toThrow("s3://bucket/prefix");
});
