/** What a volume holds, in order: the results in one folder, and a place for each source that has none. */
import { dirname } from "node:path/posix";
import {
  hasSourceExtension,
  LanguageTally,
  pageCountOf,
  type ResultHead,
  sourceName,
  withoutExtension,
} from "@galley/formats";
import {
  type Failure,
  failureOf,
  inFolder,
  isSourceFault,
  lastSegment,
  pathBelow,
  type Source,
  SourceFailure,
  type Store,
  safeName,
} from "@galley/storage";
import pMap from "p-map";
import { fileNameOf } from "../results/output-record.ts";
import type { JobContext } from "../results/read-pages.ts";
import { isWithinReach, type StoredSource, sourceState } from "../results/stale.ts";
import { type PageFaults, resultLocation, withResult } from "../results/stored.ts";
import { paced } from "../results/write-formats.ts";

/** A source that should have a result. */
export type Expected = Pick<Source, "name" | "origin"> & { error?: Failure };

export interface Member extends StoredSource {
  origin?: Source["origin"];
  /** Absent when no page of it can be used. */
  stored?: { head: ResultHead; digest: string; corrections?: string };
  faults: PageFaults;
  /** Of its first page, from 1. */
  position: number;
}

export interface VolumeFolder {
  /** The folder or prefix that holds the results, and the volume's folder below it, with a closing slash or empty. */
  results: string;
  folder: string;
  /** Where the scans are now, if they have moved. */
  sources?: string;
  expected: Expected[];
  /** Whether the user chose the sources, so that another scan beside them is no missing page. */
  isSelection: boolean;
}

/** 2 before 10, whatever the machine's language. */
export const naturalOrder = (a: string, b: string): number => {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(withoutExtension(a), withoutExtension(b)) || (a < b ? -1 : Number(a > b));
};
let collator: Intl.Collator | undefined;

async function namesIn(store: Store, folder: string): Promise<string[]> {
  const names: string[] = [];
  for await (const { uri } of store.list(folder)) {
    const name = pathBelow(folder, uri) ?? "/";
    if (!name.includes("/")) names.push(name);
  }
  return names;
}

function absent({ results }: VolumeFolder, { name, origin, error }: Expected): Member {
  const fault = error ?? { code: "missing", message: "it has no result" };
  return { name, origin, resultUri: resultLocation(results, name), faults: new Map([[1, fault]]), position: 0 };
}

async function present(
  context: JobContext,
  place: VolumeFolder,
  name: string,
  languages: LanguageTally,
): Promise<Member | undefined> {
  const [resultUri, moved] = [resultLocation(place.results, name), place.sources && inFolder(place.sources, name)];
  let origin: Source["origin"];
  try {
    return await withResult(context.store, resultUri, async ({ result, digest }) => {
      const { pages, ...head } = result;
      origin = head.source.origin;
      if ((await sourceState(context.store, resultUri, head, moved)) === "changed") {
        throw new SourceFailure("changed", "its scan has changed since it was read");
      }
      if (pages.length < pageCountOf(result))
        context.onNotice?.(`${resultUri} holds only ${pages.length} of ${pageCountOf(result)} pages`);
      const faults: PageFaults = new Map();
      for await (const page of paced(pages)) {
        faults.set(page.number, page.status === "failed" ? page.error : undefined);
        if (page.status !== "failed") languages.add(page);
      }
      const corrections = (await context.correctorOf(resultUri, head.source.sha256))?.digest;
      const stored = [...faults.values()].includes(undefined) ? { head, digest, corrections } : undefined;
      return { name, resultUri, moved, origin, faults, stored, position: 0 };
    });
  } catch (error) {
    if (!isSourceFault(error)) throw error;
    // A folder may hold other JSON, such as a scanner's log.
    if (error.code === "not-a-result" && !hasSourceExtension(name)) return undefined;
    return absent(place, { name, origin, error: failureOf(error) });
  }
}

/** The scans that lie among the members' own, are of their kind, and have no result. */
async function unreadScans({ store }: JobContext, place: VolumeFolder, members: Member[]): Promise<string[]> {
  const first = members.find(({ stored }) => stored);
  const scan = first?.moved ?? first?.stored?.head.source.uri;
  if (!first || !scan || !(first.moved || isWithinReach(scan, first.resultUri))) return [];
  const kindOf = (name: string): string => name.slice(withoutExtension(name).length).toLowerCase();
  const [kinds, stems] = [kindOf, withoutExtension].map(
    (part) => new Set(members.map(({ name }) => part(fileNameOf(name)))),
  );
  const names = await namesIn(store, scan.slice(0, -lastSegment(scan).length)).catch(() => []);
  // Galley's own outputs begin with a source's whole name, and a volume's with its folder's.
  const isOutput = (name: string): boolean =>
    stems.has(withoutExtension(name.replace(/(\.p\d{4,})?(\.overlay)?\.\w+$/, ""))) ||
    withoutExtension(name) === lastSegment(dirname(scan));
  const isScan = (name: string): boolean => kinds.has(kindOf(name)) && !name.startsWith("._") && !isOutput(name);
  return names
    .map(safeName)
    .filter((name) => isScan(name) && !stems.has(withoutExtension(name)))
    .map((name) => place.folder + name);
}

/** The pages that a manifest lists and that no member answers for. */
function unlisted(place: VolumeFolder, members: Member[]): Member[] {
  const origins = members.flatMap(({ origin }) => origin ?? []);
  return [...new Map(origins.map((origin) => [origin.manifest, origin])).values()].flatMap(
    ({ manifest, count, title }) => {
      const found = new Set(origins.flatMap((origin) => (origin.manifest === manifest ? [origin.order] : [])));
      const orders = Array.from({ length: count }, (_, i) => i + 1).filter((order) => !found.has(order));
      return orders.map((order) =>
        absent(place, {
          name: `${place.folder}item ${order} of the manifest`,
          origin: { manifest, title, count, order },
        }),
      );
    },
  );
}

/** Names that count up by one almost everywhere have probably lost a page where they do not. */
function noteSkippedNumbers(context: JobContext, members: Member[]): void {
  const parts = members.map(({ name }) => /^(.*?)(\d+)(\D*)$/.exec(withoutExtension(name)) ?? []);
  const steps = parts
    .slice(1)
    .map(([, start, number, end], i) =>
      start === parts[i][1] && end === parts[i][3] ? Number(number) - Number(parts[i][2]) : 0,
    );
  if (2 * steps.filter((step) => step === 1).length < steps.length) return;
  for (const [i, step] of steps.entries()) {
    if (step > 1)
      context.onNotice?.(
        `the numbering skips from ${members[i].name} to ${members[i + 1].name}: a page may be missing`,
      );
  }
}

function byPlace(a: Member, b: Member): number {
  if (!a.origin || !b.origin) return Number(!a.origin) - Number(!b.origin) || naturalOrder(a.name, b.name);
  return naturalOrder(a.origin.manifest, b.origin.manifest) || a.origin.order - b.origin.order;
}

export async function contentsOf(
  context: JobContext,
  place: VolumeFolder,
): Promise<{ members: Member[]; languages: string[] }> {
  const languages = new LanguageTally();
  const files = await namesIn(context.store, inFolder(place.results, place.folder));
  const names = files.flatMap((file) => sourceName(place.folder + file) ?? []);
  const found = await pMap(names, (name) => present(context, place, name, languages), { concurrency: 8 });
  const members = found.filter((member) => member !== undefined);
  const isListed = members.some(({ origin }) => origin);
  const known = new Set(members.map(({ name }) => name));
  const add = (expected: Expected): void => {
    if (!known.has(expected.name)) members.push(absent(place, expected));
    known.add(expected.name);
  };
  const unread = isListed ? [] : await unreadScans(context, place, members);
  for (const expected of place.expected) if (expected.error && (expected.origin || !isListed)) add(expected);
  for (const name of unread) {
    if (!place.isSelection) add({ name });
    else if (!known.has(name)) context.onNotice?.(`${name} was not asked for, so its volume is without it`);
  }
  for (const member of unlisted(place, members)) members.push(member);
  members.sort(byPlace);
  if (!isListed) noteSkippedNumbers(context, members);
  let position = 1;
  for (const member of members) {
    member.position = position;
    position += member.faults.size;
  }
  return { members, languages: languages.codes };
}
