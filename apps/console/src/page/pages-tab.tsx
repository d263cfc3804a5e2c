import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Listing, Overview } from "../server/collection.ts";
import { Causes, errorColumns, Figures, Histogram, PageTable } from "../view/figures.tsx";
import { whole } from "../view/format.ts";
import { address, useAnswer } from "./api.ts";
import { ListControls, ScopeControls } from "./filters.tsx";
import { Notice } from "./notice.tsx";
import { linkTo, type Route, useKeptPlace } from "./route.ts";

function Pager({ listing: { total, offset, length, rows }, route }: { listing: Listing; route: Route }): VNode {
  const at = (start: number): string => linkTo(route, { offset: Math.max(0, start) || undefined });
  const toTop = (): unknown => setTimeout(() => document.querySelector(".pages")?.scrollIntoView());
  return (
    <div class="pager">
      <span class="quiet">
        {rows.length > 0 && `${whole(offset + 1)}–${whole(offset + rows.length)} of ${whole(total)}`}
      </span>
      <a class="button" aria-label="Earlier rows" onClick={toTop} href={offset > 0 ? at(offset - length) : undefined}>
        ‹
      </a>
      <a
        class="button"
        aria-label="Later rows"
        onClick={toTop}
        href={offset + length < total ? at(offset + length) : undefined}
      >
        ›
      </a>
    </div>
  );
}

export function PagesTab({ overview, route, problem }: { overview: Overview; route: Route; problem?: string }): VNode {
  const { summary, version, indexing } = overview;
  const { value: listing, error, isCurrent } = useAnswer<Listing>(address("pages", route), { version });
  const list = useRef<HTMLElement>(null);
  // A total or a batch's link narrows a list that may lie below the screen's edge.
  useLayoutEffect(() => {
    if (route.show || route.band) list.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }, [route.show, route.band]);
  useKeptPlace(route, isCurrent);
  const columns = errorColumns(summary).map((column, band) => {
    const isChosen = route.band === String(band);
    const href = linkTo(route, { band: isChosen ? undefined : band, offset: undefined });
    return { ...column, href, class: `${column.class} ${isChosen ? "chosen" : ""}` };
  });
  const isEmpty = !route.search && !route.folder && !Object.values(summary.counts).some(Boolean);
  const nothing = route.search && !route.near ? "No page fits. Near misses also finds misread words." : "No page fits.";
  return (
    <>
      <ScopeControls route={route} folders={overview.folders} />
      <div class={route.search?.trim() ? "pair after-hits" : "pair"}>
        <section class="card">
          <Figures summary={summary} linkTo={(show) => linkTo(route, { show, band: undefined, offset: undefined })} />
        </section>
        <section class="card">
          <h2>
            Pages by estimated character error{" "}
            <span class="quiet">
              {route.search?.trim() ? "among those found" : route.folder && `in ${route.folder}`}
            </span>
          </h2>
          <Histogram columns={columns} />
        </section>
      </div>
      {route.show === "failed" && summary.failures.length > 0 && (
        <section class="card">
          <Causes causes={summary.failures} />
          <p class="quiet">
            Retry a batch's failures under <a href="#tab=batches">Batches</a>. After <code>galley ocr</code>, run the
            same command again: it reads only what failed.
          </p>
        </section>
      )}
      <section ref={list} class="card pages" aria-busy={!isCurrent}>
        <div class="controls">
          <ListControls route={route} />
          {listing && <Pager listing={listing} route={route} />}
        </div>
        <Notice text={error === problem ? undefined : error} />
        {listing?.rows.length ? (
          <PageTable rows={listing.rows} linkTo={({ name, page }) => linkTo(route, { name, page })} />
        ) : (
          <p class="empty">
            {!listing || indexing ? "Looking…" : isEmpty ? "There are no results here yet." : nothing}
          </p>
        )}
        {listing && listing.rows.length > 20 && <Pager listing={listing} route={route} />}
      </section>
    </>
  );
}
