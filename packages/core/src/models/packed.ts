/** Optional parts of a model are compressed JSON, since every start reads and checks every part. */
import { gunzipSync, gzipSync } from "node:zlib";

export function pack(value: unknown): Uint8Array {
  const short = (_: string, item: unknown): unknown =>
    typeof item === "number" && !Number.isInteger(item) ? Number(item.toPrecision(3)) : item;
  return gzipSync(JSON.stringify(value, short), { level: 9 });
}

export function unpack<T>(bytes: Uint8Array): T {
  return JSON.parse(gunzipSync(bytes).toString());
}
