import { folderStore } from "./folder.ts";
import { isS3 } from "./location.ts";
import type { Store } from "./store.ts";

export const STALL_SECONDS = 20;

/** One store for paths and s3:// locations alike. The AWS SDK is loaded only when a bucket is first named. */
export function openStore(stallSeconds: number = STALL_SECONDS): Store {
  let s3: Promise<Store> | undefined;
  const at = async (uri: string): Promise<Store> => {
    if (!isS3(uri)) return folderStore;
    s3 ??= import("./s3.ts").then(({ s3Store }) => s3Store(stallSeconds));
    return s3;
  };
  return {
    check: async (folder) => (await at(folder)).check(folder),
    stat: async (uri) => (await at(uri)).stat(uri),
    read: async (uri, lastBytes) => (await at(uri)).read(uri, lastBytes),
    localCopy: async (uri) => (await at(uri)).localCopy(uri),
    write: async (uri, body, contentType) => (await at(uri)).write(uri, body, contentType),
    upload: async (uri, file, contentType) => (await at(uri)).upload(uri, file, contentType),
    remove: async (uri) => (await at(uri)).remove(uri),
    async *list(folder) {
      yield* (await at(folder)).list(folder);
    },
  };
}
