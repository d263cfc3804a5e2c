import { UsageError } from "../errors.ts";
import type { HostGate } from "../web/gate.ts";
import { folderStore } from "./folder.ts";
import { isS3, isWeb, splitMember } from "./location.ts";
import type { Sources, Store } from "./store.ts";

export const STALL_SECONDS = 20;

/** One store for every kind of location. The code for each kind is loaded only when one is first named. */
export function openStore(stallSeconds: number = STALL_SECONDS, gate?: HostGate): Store {
  let s3: Promise<Store> | undefined;
  let web: Promise<Sources> | undefined;
  let archives: Promise<Sources & Pick<Store, "list">> | undefined;
  const at = async (uri: string): Promise<Store> => {
    if (isWeb(uri)) throw new UsageError(`${uri} can only be read as a source: give a path or s3://bucket/prefix`);
    if (!isS3(uri)) return folderStore;
    s3 ??= import("./s3.ts").then(({ s3Store }) => s3Store(stallSeconds));
    return s3;
  };
  const members = (): NonNullable<typeof archives> =>
    (archives ??= import("../archives/store.ts").then(({ archiveSources }) => archiveSources(store)));
  const from = (uri: string): Promise<Sources> => {
    if (splitMember(uri)) return members();
    if (!isWeb(uri)) return at(uri);
    web ??= import("../web/store.ts").then(({ webSources }) => webSources(stallSeconds, gate));
    return web;
  };
  const store: Store = {
    check: async (folder) => (await at(folder)).check(folder),
    stat: async (uri, known) => (await from(uri)).stat(uri, known),
    read: async (uri, lastBytes) => (await from(uri)).read(uri, lastBytes),
    range: async (uri, start, length) => (await from(uri)).range?.(uri, start, length),
    localCopy: async (uri) => (await from(uri)).localCopy(uri),
    write: async (uri, body, contentType) => (await at(uri)).write(uri, body, contentType),
    upload: async (uri, file, contentType) => (await at(uri)).upload(uri, file, contentType),
    remove: async (uri) => (await at(uri)).remove(uri),
    async *list(folder) {
      yield* (await (splitMember(folder) ? members() : at(folder))).list(folder);
    },
  };
  return store;
}
