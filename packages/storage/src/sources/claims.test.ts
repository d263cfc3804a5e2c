import { Random } from "@galley/core/numeric";
import { expect, test } from "vitest";
import { Claims } from "./claims.ts";

test("the compact table answers as a Map does, while it grows", () => {
  const random = new Random(1);
  const claims = new Claims();
  const owners = new Map<string, string>();
  const [fast, slow]: string[][] = [[], []];
  for (let i = 0; i < 20_000; i++) {
    const [name, owner] = [`box/${random.integer(0, 10_000)}.tif`, `s3://${random.integer(0, 2)}`];
    fast.push(claims.claim(name, owner));
    slow.push(!owners.has(name) ? "new" : owners.get(name) === owner ? "repeated" : "taken");
    if (!owners.has(name)) owners.set(name, owner);
  }
  expect(fast).toEqual(slow);
});
