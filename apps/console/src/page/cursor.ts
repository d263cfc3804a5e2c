/** Typing on one page: what is open, where the caret is, and how it moves on. */
import type { PageName } from "@galley/review";
import type { Sheet, ShownPage } from "../server/sheet.ts";
import { type Draft, idOf, isSamePage, isUnsaved } from "./draft.ts";
import { bearsText, doubtsIn, type Item, itemsOf, type Span, wordsIn } from "./items.ts";
import { Observable } from "./observable.ts";
import { outbox } from "./outbox.ts";

const RETRY_MS = 2000;

export type Step = 1 | -1;

export class Cursor extends Observable {
  sheet?: Sheet;
  items: Item[] = [];
  chosen?: Item;
  /** A new pair each time that the session moves the caret, which the editor then follows. */
  caret: Span = [0, 0];
  /** Why the page could not be loaded, or the last change could not be made. */
  error?: string;
  hint?: string;
  /** What was done while a change to the page's lines was on its way. It is carried out when that is through. */
  held?: (() => void)[];
  /** The item that Esc closed, from which the keys go on. */
  left?: Item;
  /** Whether the caret is still where opening the line put it. */
  private isFresh = false;
  protected isOver = false;

  constructor(readonly named: PageName) {
    super();
  }

  get page(): ShownPage | undefined {
    return this.sheet?.page.status === "failed" ? undefined : this.sheet?.page;
  }

  get draft(): Draft | undefined {
    return this.chosen && outbox.open;
  }

  get unsaved(): Map<string, Draft> {
    return new Map(outbox.unsaved.filter(({ named }) => isSamePage(named, this.named)).map((one) => [idOf(one), one]));
  }

  /** Gives the way to end it. */
  start(): () => void {
    outbox.onSheet = (named, sheet) => isSamePage(named, this.named) && this.show(sheet);
    const stop = outbox.observe(() => this.changed());
    // Keys that are pressed while the page loads count too.
    this.hold(() => this.load());
    return () => {
      this.isOver = true;
      stop();
      outbox.close();
    };
  }

  /** Runs an action now, or in its turn. */
  act(action: () => void): void {
    if (this.held) return void this.held.push(action);
    this.hint = undefined;
    action();
    this.changed();
  }

  /** Fetches what others have saved. A line that is open and untouched follows it. */
  async refresh(): Promise<void> {
    await outbox.load(this.named).catch(() => {});
    const { chosen, draft } = this;
    if (!this.isOver && chosen?.field && draft && !isUnsaved(draft) && draft.base !== chosen.field.text)
      this.open(chosen);
  }

  /** @param word The index of a word to select. */
  choose(id: string, word?: number | "all"): void {
    const item = this.items.find((one) => one.id === id) ?? this.unplaced().find((one) => one.id === id);
    if (!item) return;
    if (id !== this.chosen?.id) this.open(item);
    const [text, words] = [this.draft?.text ?? "", item.field?.words ?? []];
    const typed = typeof word === "number" && wordsIn(text, words).find((one) => one.word === words[word]);
    if (word === "all") this.select([0, text.length]);
    else if (typed) this.select(typed.span);
  }

  /** Drafts of lines that the page does not have: new ones, and those whose line has gone. */
  unplaced(): Item[] {
    const drafts = [...this.unsaved].filter(([id]) => !this.items.some((item) => item.id === id));
    return drafts.map(([id, { box, label }]) => ({ id, box, label }));
  }

  type(text: string, caret: Span): void {
    this.moveCaret(caret);
    this.isFresh = false;
    if (this.draft) outbox.type(this.draft, text);
  }

  /** Follows the editor's own caret. */
  moveCaret([start, end]: Span): void {
    if (start !== this.caret[0] || end !== this.caret[1]) this.isFresh = false;
    [this.caret[0], this.caret[1]] = [start, end];
  }

  /** Types for the user, after a key had to wait. No text at all rubs out the character before the caret. */
  insert(typed?: string): void {
    const [start, end] = this.caret;
    const text = this.draft?.text ?? "";
    const from = typed === undefined && start === end ? Math.max(0, start - 1) : start;
    const after = from + (typed?.length ?? 0);
    this.type(text.slice(0, from) + (typed ?? "") + text.slice(end), [after, after]);
    this.select([after, after]);
  }

  /** Saves or confirms the open line, and goes on. */
  accept(): void {
    const { draft, chosen } = this;
    if (draft?.problem?.kind === "conflict") outbox.insist(draft);
    else if (draft) outbox.commit(draft, true);
    if (!chosen) this.toDoubt(1);
    else if (chosen.block) this.move(1);
  }

  cancel(): void {
    if (this.draft) outbox.revert(this.draft);
    outbox.close();
    [this.left, this.chosen] = [this.chosen ?? this.left, undefined];
  }

  /** @param inColumn Whether to keep to a table's column. */
  move(step: Step, inColumn = false): void {
    const { block, field } = this.chosen ?? {};
    const column = inColumn ? field?.cell?.column : undefined;
    const isInLine = (item: Item): boolean =>
      column === undefined || item.block !== block || item.field?.cell?.column === column;
    const next = this.next(step, (item) => Boolean(item.field) && bearsText(item.block) && isInLine(item));
    if (next) this.open(next);
    else if (this.draft) outbox.commit(this.draft);
  }

  toDoubt(step: Step): void {
    const { draft, chosen } = this;
    const own = draft ? doubtsIn(draft.text, chosen?.field) : [];
    // A line opens with the caret at its end, and its own doubtful words must not be passed over for that.
    const from = this.isFresh ? 0 : this.caret[1];
    const near = step > 0 ? own.find(([start]) => start >= from) : own.findLast(([, end]) => end < this.caret[0]);
    const { unsaved } = this;
    const doubts = ({ id, field, block }: Item): Span[] =>
      field && bearsText(block) ? doubtsIn(unsaved.get(id)?.text ?? field.text, field) : [];
    const next = this.next(step, (item) => doubts(item).length > 0);
    if (near) this.select(near);
    else if (next) {
      this.open(next);
      this.select(doubts(next).at(step > 0 ? 0 : -1) as Span);
    } else this.stay(`There is no doubtful word ${step > 0 ? "after" : "before"} this.`);
  }

  /** Where a key has nowhere to go, it still saves. */
  stay(hint: string): void {
    if (this.draft) outbox.commit(this.draft);
    this.hint = hint;
    this.changed();
  }

  protected indexOf(item?: Item): number {
    return this.items.findIndex(({ id }) => id === item?.id);
  }

  protected next(step: Step, fits: (item: Item) => boolean): Item | undefined {
    const at = this.chosen ? this.indexOf(this.chosen) : Math.max(0, this.indexOf(this.left)) - step;
    const isNext = (item: Item, i: number): boolean => step * (i - at) > 0 && fits(item);
    return step > 0 ? this.items.find(isNext) : this.items.findLast(isNext);
  }

  protected select([start, end]: Span): void {
    [this.caret, this.isFresh] = [[start, end], false];
  }

  protected open(item: Item): void {
    const { box, label, field, block } = item;
    const [{ named }, text, sha256] = [this, field?.text ?? "", this.sheet?.source.sha256 as string];
    const kind = field?.cell ? "cell" : field ? "type" : "add";
    this.chosen = item;
    if (field || !block) outbox.begin({ named, sha256, kind, box, label, base: text, text });
    else outbox.close();
    const end = this.draft?.text.length ?? 0;
    [this.caret, this.isFresh] = [[end, end], true];
  }

  private show(sheet: Sheet): void {
    this.sheet = sheet;
    this.items = this.page ? itemsOf(this.page) : [];
    const { chosen } = this;
    if (chosen)
      this.chosen = this.items[this.indexOf(chosen)] ?? { id: chosen.id, box: chosen.box, label: chosen.label };
    this.changed();
  }

  private async load(): Promise<void> {
    try {
      await outbox.load(this.named);
      this.error = undefined;
    } catch (error) {
      this.error = `This page cannot be opened: ${(error as Error).message}.`;
      setTimeout(() => this.isOver || this.hold(() => this.load()), RETRY_MS);
    }
  }

  protected hold(work: () => Promise<void>): void {
    this.held ??= [];
    void work().finally(() => {
      const actions = this.held ?? [];
      this.held = undefined;
      // A page that was left meanwhile still takes what was typed, unless another line has been opened since.
      if (this.isOver && outbox.open) return;
      if (this.isOver && this.chosen && actions.length) this.open(this.chosen);
      for (const action of actions) this.act(action);
      if (this.isOver) outbox.close();
      this.changed();
    });
  }
}
