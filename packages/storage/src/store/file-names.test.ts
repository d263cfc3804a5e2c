import fc from "fast-check";
import { expect, test } from "vitest";
import { nameFromBytes, nativePath } from "./file-names.ts";

test("any bytes make a name that gives them back, even after a trip through JSON", () => {
  const piece = fc.oneof(fc.uint8Array({ maxLength: 4 }), fc.string({ unit: "binary" }).map(Buffer.from));
  const check = (pieces: Uint8Array[]) => {
    const bytes = Buffer.concat(pieces);
    expect(Buffer.from(nativePath(JSON.parse(JSON.stringify(nameFromBytes(bytes)))))).toEqual(bytes);
  };
  fc.assert(fc.property(fc.array(piece), check), { seed: 1 });
});
