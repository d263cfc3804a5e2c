/** Every draft of this tab, whichever page is on show. Saves go one after another, and typing never waits for them. */
import type { PageName } from "@galley/review";
import type { Edit } from "@galley/review/corrections";
import type { Sheet } from "../server/sheet.ts";
import { address, ask, type RequestError } from "./api.ts";
import type { Draft, TextRequest } from "./draft.ts";
import { fieldId, idOf, inheritDrafts, isSamePage, isUnsaved, keepDrafts, randomId } from "./draft.ts";
import { Observable } from "./observable.ts";

const RETRY_MS = 2000;

const pageAddress = ({ name, page }: PageName): string => address("page", { name, page });

function requestFor({ kind, box, base, sha256 }: Draft, text: string): TextRequest {
  return {
    id: randomId(),
    sha256,
    edit: kind === "add" ? { kind, box, text } : { kind, seen: { box, text: base }, text },
  };
}

function textIn({ page }: Sheet, draft: Draft): string | undefined {
  const fields = page.status === "failed" ? [] : page.blocks.flatMap((block) => block.fields);
  return fields.find(({ box, cell }) => fieldId(box, Boolean(cell)) === idOf(draft))?.text;
}

class Outbox extends Observable {
  /** The draft that the editor shows. */
  open?: Draft;
  /** Is given a page each time that the server has said how it stands. */
  onSheet?: (named: PageName, sheet: Sheet) => void;
  private drafts: Draft[] = [];
  /** Requests for pages go in turn too, so that an older answer cannot replace a newer one. */
  private queue: Promise<unknown> = Promise.resolve();
  private retry?: ReturnType<typeof setTimeout>;

  get unsaved(): Draft[] {
    return this.drafts.filter(isUnsaved);
  }

  /** Begins on a line, or goes on with the draft that it has. The draft that was open is saved. */
  begin(fresh: Draft): Draft {
    this.close();
    this.open =
      this.drafts.find((draft) => isSamePage(draft.named, fresh.named) && idOf(draft) === idOf(fresh)) ?? fresh;
    if (this.open === fresh) this.drafts.push(fresh);
    this.note();
    return this.open;
  }

  type(draft: Draft, text: string): void {
    draft.text = text;
    this.note();
  }

  /** @param confirms Whether to save even text that has not changed. */
  commit(draft: Draft, confirms = false): void {
    const { text, base, due, request, problem } = draft;
    if (problem?.kind === "conflict" || (problem?.kind === "refused" && !confirms)) return;
    const isNew = text !== (due ?? request?.edit.text ?? base);
    if (problem?.kind === "refused") draft.problem = undefined;
    if (isNew || (confirms && text.trim() !== "" && due === undefined && !request)) draft.due = text;
    this.note();
    if (draft.due !== undefined) void this.flush();
  }

  close(): void {
    const draft = this.open;
    this.open = undefined;
    if (draft) this.commit(draft);
    this.note();
  }

  /** Drops what was typed since the draft was last handed in. One that needs a decision goes altogether. */
  revert(draft: Draft): void {
    if (draft.problem && draft.problem.kind !== "waiting") this.discard(draft);
    else this.type(draft, draft.due ?? draft.request?.edit.text ?? draft.base);
  }

  discard(draft: Draft): void {
    const { problem } = draft;
    if (problem?.kind === "conflict") Object.assign(draft, { base: problem.theirs ?? "", sha256: problem.sha256 });
    Object.assign(draft, { text: draft.base, due: undefined, request: undefined, problem: undefined });
    this.note();
  }

  /** Saves over someone else's text, which the user has now seen. Where the line has gone, adds it anew. */
  insist(draft: Draft): void {
    if (draft.problem?.kind !== "conflict") return;
    const { theirs, sha256 } = draft.problem;
    const kind = theirs === undefined ? "add" : draft.kind === "add" ? "type" : draft.kind;
    Object.assign(draft, { kind, sha256, base: theirs ?? "", problem: undefined });
    this.commit(draft);
  }

  /** Tries once to save all that is due. */
  flush(): Promise<void> {
    return this.inTurn(async () => {
      for (const draft of this.drafts) while (await this.send(draft));
      clearTimeout(this.retry);
      if (this.drafts.some((draft) => draft.request)) this.retry = setTimeout(() => this.flush(), RETRY_MS);
    });
  }

  /** @throws RequestError */
  load(named: PageName): Promise<void> {
    return this.inTurn(async () => {
      const sheet = await ask<Sheet>(pageAddress(named));
      this.onSheet?.(named, sheet);
    });
  }

  /** Makes a change that holds no typed text, after the drafts. @throws RequestError */
  edit(named: PageName, sha256: string, edit: Edit): Promise<void> {
    return this.inTurn(async () => {
      const sheet = await ask<Sheet>(pageAddress(named), { id: randomId(), sha256, edit });
      this.onSheet?.(named, sheet);
    });
  }

  start(): void {
    inheritDrafts((drafts) => {
      this.drafts.push(...drafts);
      for (const draft of drafts) this.commit(draft);
      this.note();
      void this.flush();
    });
    addEventListener("beforeunload", (event) => this.unsaved.length > 0 && event.preventDefault());
    // A tablet may end a hidden page without warning.
    document.addEventListener("visibilitychange", () => document.hidden && this.open && this.commit(this.open));
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }

  private note(): void {
    this.drafts = this.drafts.filter((draft) => draft === this.open || isUnsaved(draft));
    keepDrafts(this.unsaved);
    this.changed();
  }

  /** Gives whether it saved something. */
  private async send(draft: Draft): Promise<boolean> {
    if (!draft.request && draft.due === undefined) return false;
    if (!draft.request) [draft.request, draft.due] = [requestFor(draft, draft.due as string), undefined];
    const { request, named } = draft;
    this.note();
    try {
      const sheet = await ask<Sheet>(pageAddress(named), request).catch((error: RequestError) => {
        if (error.status !== 409) throw error;
        return this.clash(draft, request);
      });
      this.onSheet?.(named, sheet);
      if (draft.request !== request) return false;
      Object.assign(draft, { base: request.edit.text, request: undefined, problem: undefined });
      if (draft.kind !== "cell") draft.kind = textIn(sheet, draft) === undefined && !draft.base.trim() ? "add" : "type";
      return true;
    } catch (error) {
      const { status, message } = error as RequestError;
      if (draft.request !== request) return false;
      draft.problem = { kind: status === 400 ? "refused" : "waiting", message };
      if (status === 400) [draft.request, draft.due] = [undefined, undefined];
      return false;
    } finally {
      this.note();
    }
  }

  /** Someone else was first. That is no matter if they saved the same. */
  private async clash(draft: Draft, request: TextRequest): Promise<Sheet> {
    const sheet = await ask<Sheet>(pageAddress(draft.named));
    const [theirs, { sha256 }] = [textIn(sheet, draft), sheet.source];
    if (draft.request === request && theirs !== request.edit.text)
      Object.assign(draft, { request: undefined, due: undefined, problem: { kind: "conflict", theirs, sha256 } });
    return sheet;
  }
}

export const outbox = new Outbox();
