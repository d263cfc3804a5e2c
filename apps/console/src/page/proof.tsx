/** A page's scan beside its text. */
import type { Box } from "@galley/core/result";
import type { PageName, Position } from "@galley/review";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import type { Positions } from "../server/collection.ts";
import { Rate } from "../view/figures.tsx";
import { counted, whole } from "../view/format.ts";
import { address, ask, useAnswer } from "./api.ts";
import { Dock } from "./dock.tsx";
import { DraftNotices } from "./draft-notices.tsx";
import { useKeys } from "./keys.ts";
import { Notice } from "./notice.tsx";
import { useObserved } from "./observable.ts";
import { outbox } from "./outbox.ts";
import { linkTo, listOf, type Route } from "./route.ts";
import { Session } from "./session.ts";
import { TextList } from "./text-list.tsx";
import { Viewer } from "./viewer.tsx";

const NO_HITS: Box[] = [];

function SaveState({ session }: { session: Session }): VNode {
  const [unsaved, corrected] = [outbox.unsaved.length, session.page?.corrected];
  if (unsaved) return <output class="unsaved">{counted(unsaved, "line")} to save</output>;
  if (session.held && session.sheet) return <output class="unsaved">Saving…</output>;
  const saved = [corrected && counted(corrected, "line"), session.page?.isRearranged && "blocks"].filter(Boolean);
  return <output class="saved">{saved.length ? `${saved.join(" and ")} saved` : ""}</output>;
}

function Pager({
  position,
  noun,
  go,
  children,
}: {
  position?: Position;
  noun: string;
  go(to?: PageName): void;
  children: VNode;
}): VNode {
  const step = (label: string, text: string, to?: PageName): VNode => (
    <button type="button" aria-label={label} title={label} disabled={!to} onClick={() => go(to)}>
      {text}
    </button>
  );
  return (
    <div class="pager">
      {children}
      {step(`Previous ${noun}`, "‹", position?.previous)}
      {step(`Next ${noun}`, "›", position?.next)}
    </div>
  );
}

export function Proof({ named, route }: { named: PageName; route: Route }): VNode {
  const session = useMemo(() => new Session(named), []);
  useObserved(session);
  useLayoutEffect(() => session.start(), []);
  useEffect(() => {
    const refresh = (): void => void session.refresh();
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, []);
  const { sheet, page } = session;
  const positionAt = address("position", route);
  const { value: positions } = useAnswer<Positions>(positionAt, { version: Boolean(sheet) });
  const hitsAt = route.search && page ? address("hits", route) : undefined;
  const { value: hits = NO_HITS } = useAnswer<Box[]>(hitsAt, { version: sheet });
  const hitSet = useMemo(() => new Set(hits.map(String)), [hits]);

  // In place of this page in the history, so that Back leads to the list.
  const go = (to?: PageName | null): void => void (to && location.replace(linkTo(route, to)));
  const turn = (within: keyof Positions, way: "previous" | "next") => async (): Promise<void> => {
    const to = (positions ?? (await ask<Positions>(positionAt).catch(() => undefined)))?.[within][way];
    const end = `This is the ${way === "next" ? "last" : "first"} page of ${within === "list" ? "the list" : "its folder"}.`;
    if (to) go(to);
    else session.stay(end);
  };
  useKeys(session, {
    PageUp: turn("volume", "previous"),
    PageDown: turn("volume", "next"),
    "Shift+PageUp": turn("list", "previous"),
    "Shift+PageDown": turn("list", "next"),
  });
  const jump = ({ value }: HTMLInputElement): void =>
    void ask<PageName | null>(address("volume", { name: named.name, page: value })).then(go, () => {});

  const { list, volume } = positions ?? {};
  const scan = { ...named, scan: sheet?.source.sha256.slice(0, 16) };
  const stale =
    page?.stale && `The scan has changed, and ${counted(page.stale, "earlier correction")} could not be placed on it.`;
  return (
    <div class="proof">
      <header class="top">
        <a class="button" aria-label="Back to the list" href={linkTo(listOf(route), {})}>
          ‹ Pages
        </a>
        <h2 class="title" title={sheet?.source.uri}>
          {named.name}{" "}
          {sheet && sheet.pageCount > 1 && (
            <span class="quiet">
              page {named.page} of {sheet.pageCount}
            </span>
          )}
        </h2>
        <SaveState session={session} />
        {page?.status === "ok" && (
          <span title="Estimated error">
            <Rate cer={page.estimatedCer} />
          </span>
        )}
        <Pager position={volume} noun="page" go={go}>
          <label class="quiet">
            In folder{" "}
            <input
              inputMode="numeric"
              aria-label="Page of the folder"
              key={volume?.number}
              defaultValue={volume?.number || ""}
              onChange={({ currentTarget }) => jump(currentTarget)}
            />{" "}
            of {whole(volume?.total ?? 0)}
          </label>
        </Pager>
        <Pager position={list} noun="in the list" go={go}>
          <span class="quiet">In list {list?.number ? `${whole(list.number)} of ${whole(list.total)}` : ""}</span>
        </Pager>
      </header>
      <Notice
        text={sheet?.page.status === "failed" ? `This page was not read: ${sheet.page.error.message}` : undefined}
      />
      <Notice text={stale || undefined} />
      {page && (
        <main class="spread">
          <Viewer key={`${scan.scan} ${page.rotation}`} session={session} page={page} scan={scan} hits={hits} />
          <section class="text">
            <TextList session={session} hits={hitSet} />
            <Dock session={session} scan={scan} />
          </section>
        </main>
      )}
      <Notice text={session.error} />
      <DraftNotices route={route} />
    </div>
  );
}
