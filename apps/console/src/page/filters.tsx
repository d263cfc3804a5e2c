/** What narrows the list of pages. */
import type { Filter } from "@galley/review";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { bandName } from "../view/format.ts";
import { linkTo, type Route } from "./route.ts";

/** How long after the last key a search begins. */
const TYPING_MS = 200;
const KINDS: Record<NonNullable<Filter["show"]>, string> = {
  all: "All pages",
  read: "With text",
  uncorrected: "Not yet corrected",
  corrected: "Corrected",
  uncovered: "With uncovered ink",
  unread: "With unread writing",
  blank: "Blank",
  failed: "Failed",
  pending: "Pending",
  unfinished: "Failed, unread or pending",
  skipped: "Skipped files",
};
const ORDERS: Record<Exclude<Filter["order"], "volume" | undefined>, string> = {
  worst: "Worst first",
  errors: "Most errors first",
  uncovered: "Most uncovered ink first",
  slowest: "Slowest first",
  name: "By name",
};

const narrow = (route: Route, changes: Route): void =>
  location.replace(linkTo(route, { ...changes, offset: undefined }));

function SearchBox({ route }: { route: Route }): VNode {
  const { search = "" } = route;
  const [typed, setTyped] = useState(search);
  // The address that this box set itself must not undo what has been typed since.
  const sent = useRef(search);
  useLayoutEffect(() => {
    if (search !== sent.current) setTyped(search);
    sent.current = search;
  }, [search]);
  useEffect(() => {
    if (typed === sent.current) return;
    const timer = setTimeout(() => {
      sent.current = typed;
      narrow(route, { search: typed });
    }, TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed, route]);
  return (
    <input
      type="search"
      aria-label="Search"
      placeholder={`Find words, a "whole phrase", or a file's name`}
      value={typed}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
    />
  );
}

/** The search and the folder, which the totals follow too. */
export function ScopeControls({ route, folders }: { route: Route; folders: string[] }): VNode {
  const path = route.folder?.split("/").filter(Boolean) ?? [];
  const upTo = (depth: number): string =>
    path
      .slice(0, depth)
      .map((name) => `${name}/`)
      .join("");
  const linkToFolder = (folder: string): string => linkTo(route, { folder, offset: undefined });
  return (
    <div class="controls scope">
      <SearchBox route={route} />
      <label>
        <input
          type="checkbox"
          checked={Boolean(route.near)}
          onChange={() => narrow(route, { near: route.near ? undefined : "1" })}
        />{" "}
        Near misses
      </label>
      <nav aria-label="Folders" class="pager">
        {path.length > 0 &&
          ["All folders", ...path].map((name, depth) => (
            <a key={depth} href={depth < path.length ? linkToFolder(upTo(depth)) : undefined}>
              {name}
            </a>
          ))}
        {folders.length > 0 && (
          <select
            aria-label="Folder"
            value=""
            onChange={({ currentTarget }) =>
              location.assign(linkToFolder(`${upTo(path.length)}${currentTarget.value}/`))
            }
          >
            <option value="">{path.length ? "All below" : "All folders"}</option>
            {folders.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        )}
      </nav>
    </div>
  );
}

export function ListControls({ route }: { route: Route }): VNode {
  const choice = (name: "show" | "order", labels: Record<string, string>, usual: string): VNode => (
    <select
      aria-label={name}
      value={Object.hasOwn(labels, route[name] ?? "") ? route[name] : usual}
      onChange={(event) => narrow(route, { [name]: event.currentTarget.value })}
    >
      {Object.entries(labels).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
  return (
    <>
      {choice("show", KINDS, "all")}
      {choice("order", ORDERS, route.search?.trim() ? "name" : "worst")}
      {/^\d$/.test(route.band ?? "") && (
        <button type="button" class="chosen" onClick={() => narrow(route, { band: undefined })}>
          Error {bandName(Number(route.band))} ×
        </button>
      )}
    </>
  );
}
