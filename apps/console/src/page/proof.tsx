/** A page's scan beside its text. */
import { isDoubtful } from "@galley/review/scale";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { PageName, Position } from "../server/collection.ts";
import type { ShownLine, ShownPage } from "../server/desk.ts";
import { Rate } from "../view/figures.tsx";
import { counted, whole } from "../view/format.ts";
import { address, type Parameters, useAnswer } from "./api.ts";
import { Details } from "./details.tsx";
import { Editor, Words } from "./editor.tsx";
import { Notice } from "./notice.tsx";
import { linkTo, type Route } from "./route.ts";
import { type SheetState, useSheet } from "./use-sheet.ts";
import { Viewer } from "./viewer.tsx";

/** Handles keys that no control has a use for. */
function useKeys(actions: Record<string, (event: KeyboardEvent) => void>): void {
  useLayoutEffect(() => {
    const handle = (event: KeyboardEvent): void => {
      const isTaken = event.key === "Enter" && (event.target as Element).matches("a, button");
      if (!actions[event.key] || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      actions[event.key](event);
    };
    addEventListener("keydown", handle);
    return () => removeEventListener("keydown", handle);
  });
}

function Spread({ page, scan, state }: { page: ShownPage; scan: Parameters; state: SheetState }): VNode {
  const { lines } = page;
  // `left` is the line that Esc closed, from which the keys go on.
  const [{ chosen, entry, left }, setChosen] = useState<{ chosen?: number; entry?: 1 | -1; left?: number }>({});
  const move = (step: 1 | -1, toDoubt = false): void => {
    const fits = (line: ShownLine, i: number): boolean =>
      step * (i - (chosen ?? (left ?? 0) - step)) > 0 && (!toDoubt || line.words.some(isDoubtful));
    const next = step > 0 ? lines.findIndex(fits) : lines.findLastIndex(fits);
    if (next >= 0) setChosen({ chosen: next, entry: toDoubt ? step : undefined });
  };
  useKeys({ ArrowDown: () => move(1), ArrowUp: () => move(-1), Enter: () => move(1, true) });
  const cancel = (line: number): void => {
    state.discard(line);
    setChosen({ left: line });
  };
  const kindOf = (line: ShownLine, i: number): string =>
    [
      i === chosen && "chosen",
      line.block !== lines[i - 1]?.block && "opening",
      state.unsaved.has(i) ? "unsaved" : line.was !== undefined && "corrected",
    ]
      .filter(Boolean)
      .join(" ");
  return (
    <main class="spread">
      <Viewer page={page} scan={scan} chosen={chosen} choose={(line) => setChosen({ chosen: line })} />
      <section class="text">
        <ol lang={page.language ?? undefined}>
          {lines.map((line, i) => (
            <li key={i} class={kindOf(line, i)}>
              {i === chosen ? (
                <Editor
                  line={line}
                  text={state.unsaved.get(i) ?? line.text}
                  picture={address("line", { ...scan, line: i, box: String(line.box) })}
                  entry={entry}
                  save={(text) => state.save(i, text)}
                  move={move}
                  cancel={() => cancel(i)}
                />
              ) : (
                <button type="button" class="words" tabIndex={-1} onClick={() => setChosen({ chosen: i })}>
                  {state.unsaved.get(i) ?? <Words line={line} />}
                </button>
              )}
            </li>
          ))}
        </ol>
        {lines.length === 0 && <p class="empty">No text was found on this page.</p>}
        <Details page={page} line={lines[chosen ?? -1]} />
      </section>
    </main>
  );
}

export function Proof({ named, route }: { named: PageName; route: Route }): VNode {
  const state = useSheet(named);
  const { sheet, error, unsaved } = state;
  const { value: position } = useAnswer<Position>(address("position", route));
  const pageLink = (to?: PageName): string | undefined => to && linkTo(route, { name: to.name, page: to.page });
  const leave = async (event: Event, link?: string): Promise<void> => {
    event.preventDefault();
    // Leaving the field saves it.
    if (link) (document.activeElement as HTMLElement).blur();
    if (link && (await state.settled())) location.assign(link);
  };
  const step = (label: string, text: string, link?: string): VNode => (
    <a class="button" aria-label={label} title={label} href={link} onClick={(event) => leave(event, link)}>
      {text}
    </a>
  );
  useKeys({
    PageUp: (event) => leave(event, pageLink(position?.previous)),
    PageDown: (event) => leave(event, pageLink(position?.next)),
  });
  const page = sheet?.page.status === "failed" ? undefined : sheet?.page;
  const corrected = page?.lines.filter((line) => line.was !== undefined).length;
  return (
    <div class="proof">
      <header class="top">
        {step("Back to the list", "‹ Pages", linkTo(route, { name: undefined, page: undefined, tab: "pages" }))}
        <h2 class="title" title={sheet?.source.uri}>
          {named.name}{" "}
          {sheet && sheet.pageCount > 1 && (
            <span class="quiet">
              page {named.page} of {sheet.pageCount}
            </span>
          )}
        </h2>
        <output class={unsaved.size ? "quiet" : "saved"}>
          {unsaved.size
            ? `${counted(unsaved.size, "line")} to save`
            : corrected
              ? `${counted(corrected, "line")} saved`
              : ""}
        </output>
        {page?.status === "ok" && (
          <span>
            <span class="quiet">Estimated error</span> <Rate cer={page.estimatedCer} />
          </span>
        )}
        <div class="pager">
          <span class="quiet">{position?.number ? `${whole(position.number)} of ${whole(position.total)}` : ""}</span>
          {step("Previous page", "‹", pageLink(position?.previous))}
          {step("Next page", "›", pageLink(position?.next))}
        </div>
      </header>
      <Notice text={sheet?.page.status === "failed" ? `This page was not read: ${sheet.page.error.message}` : error} />
      <Notice
        text={
          sheet?.stale
            ? `The scan has changed, and ${counted(sheet.stale, "earlier correction")} could not be placed on it.`
            : undefined
        }
      />
      {page && <Spread page={page} scan={{ ...named, scan: sheet?.source.sha256.slice(0, 16) }} state={state} />}
    </div>
  );
}
