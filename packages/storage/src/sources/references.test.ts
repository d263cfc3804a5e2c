import { expect, test } from "vitest";
import { checkPublicLiteral, isPublicAddress, onlyPublic } from "../web/addresses.ts";
import { resolveReference } from "./references.ts";

const PUBLIC = "https://example.org/a/manifest.json#public";

test.each([
  [PUBLIC, "1.jpg", "https://example.org/a/1.jpg#public"],
  [PUBLIC, "/etc/scan.png", "https://example.org/etc/scan.png#public"],
  [PUBLIC, "HTTP://example.net/1.jpg#other", "http://example.net/1.jpg#public"],
  ["http://intranet/m.json", "http://images/1.jpg", "http://images/1.jpg"],
  ["https://example.org/b.zip!/mets.xml", "img/1.tif", "https://example.org/b.zip!/img/1.tif"],
  ["https://example.org/b.zip!/mets.xml", "http://images/1.jpg", "http://images/1.jpg#public"],
  ["/scans/book/mets.xml", "file://./img\\1.tif", "/scans/book/img/1.tif"],
  ["/scans/book/mets.xml", "file:///other/1.tif", "/other/1.tif"],
  ["s3://b/book/mets.xml", "../img/1.tif", "s3://b/img/1.tif"],
])("%s may name %s", (base, href, expected) => {
  expect(resolveReference(base, href)).toBe(expected);
});

test.each([
  [PUBLIC, "file:///scans/1.png"],
  [PUBLIC, " FILE:/scans/1.png"],
  [PUBLIC, "fi\nle:///scans/1.png"],
  [PUBLIC, "s3://bucket/1.png"],
  [PUBLIC, "https://user:secret@example.org/1.png"],
  ["http://intranet/m.json", "s3://bucket/1.png"],
  ["https://example.org/b.zip!/mets.xml", "file:1.png"],
  ["/scans/b.zip!/mets.xml", "../1.png"],
  ["/scans/b.zip!/mets.xml", "/scans/1.png"],
  ["s3://b/mets.xml", "file:///scans/1.png"],
])("%s may not name %j", (base, href) => {
  expect(() => resolveReference(base, href)).toThrow(
    expect.objectContaining({ code: "forbidden", message: expect.not.stringContaining("secret") }),
  );
});

test("only global addresses are public, however they are spelt", () => {
  const inside = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255";
  const inside6 = ":: ::1 ::7f00:1 ::ffff:10.0.0.1 fe80::1 fd00::1 fec0::1 64:ff9b::a00:1 2002:a00:1:: name";
  expect(`${inside} ${inside6}`.split(" ").filter(isPublicAddress)).toEqual([]);
  expect(["8.8.8.8", "172.32.0.1", "::ffff:8.8.8.8", "64:ff9b::808:808", "2606:4700::1"].every(isPublicAddress)).toBe(
    true,
  );
  for (const host of ["2130706433", "0x7f.1", "[::1]", "10.1"])
    expect(() => checkPublicLiteral(new URL(`http://${host}/`))).toThrow("private address");
  const found = (...all: string[]) => all.map((address) => ({ address, family: 4 }));
  expect(onlyPublic("name", found("8.8.8.8"))).toHaveLength(1);
  expect(() => onlyPublic("name", found("8.8.8.8", "10.0.0.1"))).toThrow("private address");
});
