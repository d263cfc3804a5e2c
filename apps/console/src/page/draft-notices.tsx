import type { VNode } from "preact";
import { type Draft, idOf } from "./draft.ts";
import { useObserved } from "./observable.ts";
import { outbox } from "./outbox.ts";
import { linkTo, type Route } from "./route.ts";

const LONGEST_QUOTE = 200;

const quoted = (text: string): string => `“${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}”`;

function explanation({ problem, text }: Draft): string {
  const yours = `Your text is ${quoted(text)}.`;
  if (problem?.kind === "waiting") return `is not saved yet: ${problem.message}. ${yours} It is kept, and tried again.`;
  if (problem?.kind !== "conflict") return `was not saved: ${problem?.message}. ${yours}`;
  if (problem.theirs === undefined) return `was split, joined or read again while you typed. ${yours}`;
  return `was changed by someone else to ${quoted(problem.theirs)}. ${yours}`;
}

function DraftNotice({ draft, route }: { draft: Draft; route: Route }): VNode {
  const { label, named, problem } = draft;
  const theirs = problem?.kind === "conflict" ? problem.theirs : undefined;
  return (
    <p class="notice" role="alert">
      <span>
        {label} of{" "}
        <a href={linkTo(route, named)}>
          {named.name}, page {named.page}
        </a>
        , {explanation(draft)}
      </span>
      {problem?.kind === "conflict" && (
        <button type="button" onClick={() => outbox.insist(draft)}>
          {theirs === undefined ? "Add mine as a new line" : "Keep mine"}
        </button>
      )}
      <button type="button" onClick={() => outbox.discard(draft)}>
        {theirs === undefined ? "Discard mine" : "Keep theirs"}
      </button>
    </p>
  );
}

/** Typed text that could not be saved, on whichever screen is on show. */
export function DraftNotices({ route }: { route: Route }): VNode {
  useObserved(outbox);
  const troubled = outbox.unsaved.filter((draft) => draft.problem);
  return (
    <div class="draft-notices">
      {troubled.map((draft) => (
        <DraftNotice key={`${idOf(draft)} ${draft.named.page} ${draft.named.name}`} draft={draft} route={route} />
      ))}
    </div>
  );
}
