import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Listing, Overview, Query } from "../server/collection.ts";
import { Causes, causesOf, errorColumns, Figures, Histogram, PageTable } from "../view/figures.tsx";
import { bandName, whole } from "../view/format.ts";
import { address, useAnswer } from "./api.ts";
import { Notice } from "./notice.tsx";
import { linkTo, type Route } from "./route.ts";

const KINDS: Record<Query["show"], string> = {
  all: "All pages",
  read: "With text",
  uncorrected: "Not yet corrected",
  corrected: "Corrected",
  uncovered: "With uncovered ink",
  blank: "Blank",
  failed: "Failed",
};
const ORDERS: Record<Query["order"], string> = {
  worst: "Worst first",
  errors: "Most errors first",
  uncovered: "Most uncovered ink first",
  slowest: "Slowest first",
  name: "By name",
};

function Filters({ route }: { route: Route }): VNode {
  const [search, setSearch] = useState(route.search ?? "");
  const narrow = (changes: Route): void => location.replace(linkTo(route, { ...changes, offset: undefined }));
  const choice = (name: "show" | "order", labels: Record<string, string>): VNode => (
    <select
      aria-label={name}
      value={route[name] ?? Object.keys(labels)[0]}
      onChange={(event) => narrow({ [name]: event.currentTarget.value })}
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
      <input
        type="search"
        placeholder="Find by name or folder"
        value={search}
        onInput={({ currentTarget: { value } }) => {
          setSearch(value);
          narrow({ search: value });
        }}
      />
      {choice("show", KINDS)}
      {choice("order", ORDERS)}
      {route.band && (
        <button type="button" class="chosen" onClick={() => narrow({ band: undefined })}>
          Error {bandName(Number(route.band))} ×
        </button>
      )}
    </>
  );
}

function Pager({ listing: { total, offset, length, rows }, route }: { listing: Listing; route: Route }): VNode {
  const at = (start: number): string => linkTo(route, { offset: Math.max(0, start) || undefined });
  return (
    <div class="pager">
      <span class="quiet">
        {rows.length > 0 && `${whole(offset + 1)}–${whole(offset + rows.length)} of ${whole(total)}`}
      </span>
      <a class="button" aria-label="Earlier rows" href={offset > 0 ? at(offset - length) : undefined}>
        ‹
      </a>
      <a class="button" aria-label="Later rows" href={offset + length < total ? at(offset + length) : undefined}>
        ›
      </a>
    </div>
  );
}

export function PagesTab({ overview, route }: { overview: Overview; route: Route }): VNode {
  const { summary, version, indexing } = overview;
  const { value: listing, error } = useAnswer<Listing>(address("pages", route), { version });
  const columns = errorColumns(summary).map((column, band) => {
    const isChosen = route.band === String(band);
    const href = linkTo(route, { band: isChosen ? undefined : band, offset: undefined });
    return { ...column, href, class: `${column.class} ${isChosen ? "chosen" : ""}` };
  });
  const isEmpty = !Object.values(summary.counts).some(Boolean);
  return (
    <>
      <div class="pair">
        <section class="card">
          <Figures summary={summary} />
        </section>
        <section class="card">
          <h2>Pages by estimated character error</h2>
          <Histogram columns={columns} />
        </section>
      </div>
      {route.show === "failed" && summary.failures.length > 0 && (
        <section class="card">
          <Causes causes={causesOf(summary)} />
          <p class="quiet">
            Retry a batch's failures under <a href="#tab=batches">Batches</a>. After <code>galley ocr</code>, run the
            same command again: it reads only what failed.
          </p>
        </section>
      )}
      <section class="card pages">
        <div class="controls">
          <Filters route={route} />
          {listing && <Pager listing={listing} route={route} />}
        </div>
        <Notice text={error} />
        {listing?.rows.length ? (
          <PageTable rows={listing.rows} linkTo={({ name, page }) => linkTo(route, { name, page })} />
        ) : (
          <p class="empty">
            {!listing || indexing ? "Looking…" : isEmpty ? "There are no results here yet." : "No page fits."}
          </p>
        )}
        {listing && listing.rows.length > 20 && <Pager listing={listing} route={route} />}
      </section>
    </>
  );
}
